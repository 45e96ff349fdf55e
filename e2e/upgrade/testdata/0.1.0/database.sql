CREATE FUNCTION public.ticket_of(salt bytea, activity_id bigint, ref text) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN substr(sha256((salt || convert_to((((activity_id)::text || ':'::text) || ref), 'UTF8'::name))), 1, 16);
CREATE TABLE public.activity (
    id bigint NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    status text DEFAULT 'DRAFT'::text NOT NULL,
    method text NOT NULL,
    rehearsal boolean NOT NULL,
    wins_per_person integer NOT NULL,
    mask_names boolean NOT NULL,
    label_column text,
    presence_required boolean NOT NULL,
    columns text[] DEFAULT '{}'::text[] NOT NULL,
    theme text NOT NULL,
    logo_id text,
    background_id text,
    board_key text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    published_at timestamp with time zone,
    closed_at timestamp with time zone,
    participant_count integer DEFAULT 0 NOT NULL,
    head_count integer DEFAULT 0 NOT NULL,
    pool_version bigint DEFAULT 1 NOT NULL,
    winners_version bigint DEFAULT 1 NOT NULL,
    ticket_salt bytea NOT NULL,
    seed bytea,
    seed_epoch text,
    chain_length integer DEFAULT 0 NOT NULL,
    chain_head text NOT NULL,
    last_draw_id bigint,
    seq integer DEFAULT 0 NOT NULL,
    burst_at timestamp with time zone,
    event_due_at timestamp with time zone,
    stage_tier_id bigint,
    stage_count integer,
    stage_rolling boolean DEFAULT false NOT NULL
);
ALTER TABLE public.activity ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.activity_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.api_key (
    id bigint NOT NULL,
    name text NOT NULL,
    secret_hash bytea NOT NULL,
    scopes text[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone
);
ALTER TABLE public.api_key ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.api_key_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.audit_entry (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    admin_id text,
    api_key_id bigint,
    mutation text NOT NULL,
    member_id text,
    arguments jsonb NOT NULL,
    outcome text NOT NULL,
    request_id text NOT NULL
);
ALTER TABLE public.audit_entry ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.board_event (
    activity_id bigint NOT NULL,
    seq integer NOT NULL,
    kind text NOT NULL,
    draw_id bigint,
    winner_id bigint
);
CREATE TABLE public.campaign (
    id bigint NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    starts_on integer NOT NULL,
    ends_on integer NOT NULL,
    condition text NOT NULL,
    days integer NOT NULL,
    make_ups_count boolean NOT NULL,
    gift_points bigint NOT NULL,
    gift_freezes integer NOT NULL,
    gift_prize_id bigint,
    cancelled boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT campaign_check CHECK (((days >= 1) AND (days <= ((ends_on - starts_on) + 1))))
);
CREATE TABLE public.campaign_gift (
    campaign_id bigint NOT NULL,
    member bigint NOT NULL,
    date integer NOT NULL,
    granted_at timestamp with time zone NOT NULL
);
ALTER TABLE public.campaign ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.campaign_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.claim (
    winner_id bigint NOT NULL,
    delivery jsonb,
    claimed_at timestamp with time zone NOT NULL,
    handed_over_at timestamp with time zone
);
CREATE TABLE public.claim_deadline (
    activity_id bigint NOT NULL,
    within_minutes integer NOT NULL,
    set_at timestamp with time zone NOT NULL
);
CREATE TABLE public.day_chunk (
    day integer NOT NULL,
    chunk integer NOT NULL,
    version bigint NOT NULL,
    size integer NOT NULL,
    bits bytea NOT NULL
)
WITH (fillfactor='80');
ALTER TABLE ONLY public.day_chunk ALTER COLUMN bits SET STORAGE EXTERNAL;
CREATE TABLE public.dead_letter (
    id bigint NOT NULL,
    queue text NOT NULL,
    kind text,
    key text NOT NULL,
    payload text NOT NULL,
    reason text NOT NULL,
    attempts integer NOT NULL,
    origin text NOT NULL,
    announced boolean DEFAULT false NOT NULL,
    failed_at timestamp with time zone DEFAULT now() NOT NULL,
    replayed_at timestamp with time zone
);
ALTER TABLE public.dead_letter ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.dead_letter_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.draw (
    id bigint NOT NULL,
    activity_id bigint NOT NULL,
    tier_id bigint NOT NULL,
    status text NOT NULL,
    reason text,
    count integer NOT NULL,
    method text NOT NULL,
    participant_ids bigint[],
    replaces_id bigint,
    turn integer,
    manifest_hash text,
    pool_size integer,
    beacon_round bigint,
    beacon_due_at timestamp with time zone,
    requested_at timestamp with time zone NOT NULL,
    scheduled_for timestamp with time zone,
    completed_at timestamp with time zone
);
ALTER TABLE public.draw ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.draw_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.draw_pool (
    activity_id bigint NOT NULL,
    hash text NOT NULL,
    entries bytea NOT NULL
);
ALTER TABLE ONLY public.draw_pool ALTER COLUMN entries SET STORAGE EXTERNAL;
CREATE TABLE public.draw_record (
    activity_id bigint NOT NULL,
    "position" integer NOT NULL,
    hash text NOT NULL,
    kind text NOT NULL,
    body jsonb NOT NULL,
    winner_id bigint,
    excluded bytea[],
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE public.entry_offer (
    activity_id bigint NOT NULL,
    price bigint NOT NULL,
    max_per_member integer NOT NULL,
    CONSTRAINT entry_offer_price_check CHECK ((price > 0))
);
CREATE TABLE public.entry_purchase (
    member_number bigint NOT NULL,
    ledger_seq bigint NOT NULL,
    activity_id bigint NOT NULL,
    ticket bytea NOT NULL,
    count integer NOT NULL,
    chain_length integer NOT NULL,
    CONSTRAINT entry_purchase_count_check CHECK ((count > 0))
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.guest (
    participant_id bigint NOT NULL,
    activity_id bigint NOT NULL,
    device_hash bytea,
    member_number bigint,
    joined_at timestamp with time zone
);
CREATE TABLE public.idempotency_key (
    scope text NOT NULL,
    key text NOT NULL,
    input_hash bytea NOT NULL,
    result jsonb,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.inbox_message (
    id bigint NOT NULL,
    member bigint NOT NULL,
    occasion text NOT NULL,
    title text NOT NULL,
    body text NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    read_at timestamp with time zone
);
CREATE TABLE public.joining (
    activity_id bigint NOT NULL,
    key text NOT NULL,
    mode text NOT NULL,
    capacity integer NOT NULL,
    allow_guests boolean NOT NULL,
    asks text[] NOT NULL,
    locked boolean NOT NULL,
    joins integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.journal (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    events bytea NOT NULL
);
ALTER TABLE ONLY public.journal ALTER COLUMN events SET STORAGE EXTERNAL;
ALTER TABLE public.journal ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.journal_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ledger_entry (
    member bigint NOT NULL,
    seq bigint NOT NULL,
    amount bigint NOT NULL,
    balance_after bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    date integer,
    made_on integer NOT NULL,
    kind text NOT NULL,
    time_zone text NOT NULL,
    note text NOT NULL
);
CREATE TABLE public.member (
    number bigint NOT NULL,
    balance bigint DEFAULT 0 NOT NULL,
    lifetime bigint DEFAULT 0 NOT NULL,
    week_points bigint DEFAULT 0 NOT NULL,
    month_points bigint DEFAULT 0 NOT NULL,
    ledger_length bigint DEFAULT 0 NOT NULL,
    streak_ends_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    earned_on integer DEFAULT 0 NOT NULL,
    streak integer DEFAULT 0 NOT NULL,
    longest integer DEFAULT 0 NOT NULL,
    total integer DEFAULT 0 NOT NULL,
    last_marked integer NOT NULL,
    settled_through integer NOT NULL,
    era integer NOT NULL,
    freezes integer DEFAULT 0 NOT NULL,
    days_from integer NOT NULL,
    carried integer DEFAULT 0 NOT NULL,
    reminders boolean DEFAULT false NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    time_zone text DEFAULT ''::text NOT NULL,
    display_name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    phone text DEFAULT ''::text NOT NULL,
    language text DEFAULT ''::text NOT NULL,
    days bytea DEFAULT '\x'::bytea NOT NULL,
    tally bytea DEFAULT '\x'::bytea NOT NULL,
    lots bytea,
    plans jsonb,
    CONSTRAINT member_balance_check CHECK ((balance >= 0))
)
WITH (fillfactor='70');
CREATE TABLE public.member_note (
    member bigint NOT NULL,
    ledger_length bigint NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    date integer NOT NULL,
    kind text NOT NULL,
    time_zone text NOT NULL,
    detail text NOT NULL
);
ALTER TABLE public.member_note ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.member_note_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE public.member ALTER COLUMN number ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.member_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.member_year (
    member bigint NOT NULL,
    year integer NOT NULL,
    days bytea NOT NULL
);
CREATE TABLE public.message_template (
    id text NOT NULL,
    subject text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.notification (
    id bigint NOT NULL,
    occasion text NOT NULL,
    channel text NOT NULL,
    winner_id bigint,
    member bigint,
    date integer,
    streak_ends_at timestamp with time zone,
    requested boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    sent_at timestamp with time zone
);
ALTER TABLE public.notification ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.notification_settings (
    only_row boolean DEFAULT true NOT NULL,
    language text NOT NULL,
    reminder_hours integer NOT NULL,
    send_from_sandbox boolean NOT NULL,
    send_for_rehearsals boolean NOT NULL,
    CONSTRAINT notification_settings_only_row_check CHECK (only_row)
);
CREATE TABLE public.outbox (
    id bigint NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    payload jsonb NOT NULL,
    traceparent text DEFAULT ''::text NOT NULL,
    state text DEFAULT 'ready'::text NOT NULL,
    due_at timestamp with time zone NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    claims integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['ready'::text, 'relayed'::text, 'running'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.participant (
    id bigint NOT NULL,
    activity_id bigint NOT NULL,
    weight integer NOT NULL,
    bought integer DEFAULT 0 NOT NULL,
    seats integer DEFAULT 0 NOT NULL,
    excluded boolean DEFAULT false NOT NULL,
    present boolean DEFAULT false NOT NULL,
    forfeited boolean DEFAULT false NOT NULL,
    ticket bytea NOT NULL,
    ref text NOT NULL,
    name text NOT NULL,
    email text,
    phone text,
    member_number bigint,
    person_id bigint,
    attributes jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT participant_seats_check CHECK ((seats >= 0))
);
ALTER TABLE public.participant ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.participant_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.person (
    id bigint NOT NULL,
    name text NOT NULL,
    email text,
    phone text
);
ALTER TABLE public.person ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.person_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.picture (
    id text NOT NULL,
    content_type text NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.picture ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.prize (
    id bigint NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    price jsonb,
    picture_id text
);
ALTER TABLE public.prize ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.prize_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.rules_era (
    number integer NOT NULL,
    began_at timestamp with time zone NOT NULL,
    rules jsonb NOT NULL
);
CREATE TABLE public.score_change (
    seq bigint NOT NULL,
    members bytea NOT NULL
);
ALTER TABLE ONLY public.score_change ALTER COLUMN members SET STORAGE EXTERNAL;
CREATE TABLE public.site (
    only_row boolean DEFAULT true NOT NULL,
    epoch text NOT NULL,
    sandbox boolean NOT NULL,
    jwt_secret text NOT NULL,
    settings_version bigint DEFAULT 1 NOT NULL,
    clock_stopped_at timestamp with time zone,
    CONSTRAINT site_check CHECK ((sandbox OR (clock_stopped_at IS NULL))),
    CONSTRAINT site_only_row_check CHECK (only_row)
);
CREATE TABLE public.spend (
    member bigint NOT NULL,
    seq bigint NOT NULL,
    lots bytea NOT NULL,
    refunded boolean DEFAULT false NOT NULL
);
CREATE TABLE public.task (
    id bigint NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    kind text NOT NULL,
    target integer NOT NULL,
    points bigint NOT NULL,
    payout text NOT NULL,
    self_reported boolean NOT NULL,
    starts_on integer,
    ends_on integer,
    archived boolean NOT NULL,
    CONSTRAINT task_points_check CHECK ((points > 0)),
    CONSTRAINT task_target_check CHECK ((target > 0))
);
ALTER TABLE public.task ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.task_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.task_progress (
    member bigint NOT NULL,
    task_id bigint NOT NULL,
    day integer NOT NULL,
    count integer NOT NULL,
    rewarded boolean NOT NULL
);
CREATE TABLE public.tier (
    id bigint NOT NULL,
    activity_id bigint NOT NULL,
    name text NOT NULL,
    prize_id bigint NOT NULL,
    quantity integer NOT NULL,
    restriction jsonb,
    held integer DEFAULT 0 NOT NULL,
    reserved integer DEFAULT 0 NOT NULL,
    pool_hash text,
    pool_version bigint DEFAULT 0 NOT NULL,
    CONSTRAINT tier_held_check CHECK ((held >= 0)),
    CONSTRAINT tier_not_overdrawn CHECK (((held + reserved) <= quantity)),
    CONSTRAINT tier_reserved_check CHECK ((reserved >= 0))
);
ALTER TABLE public.tier ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tier_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.webhook (
    id bigint NOT NULL,
    url text NOT NULL,
    description text NOT NULL,
    events text[] NOT NULL,
    enabled boolean NOT NULL,
    secret text NOT NULL,
    old_secret text DEFAULT ''::text NOT NULL,
    old_secret_until timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.webhook_delivery (
    id bigint NOT NULL,
    webhook_id bigint NOT NULL,
    occurred_at timestamp with time zone NOT NULL,
    member bigint NOT NULL,
    value bigint NOT NULL,
    subject bigint NOT NULL,
    attempted_at timestamp with time zone,
    date integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    response_status integer,
    type text NOT NULL,
    state text DEFAULT 'PENDING'::text NOT NULL,
    detail text DEFAULT ''::text NOT NULL
);
ALTER TABLE public.webhook_delivery ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhook_delivery_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE public.webhook ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhook_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.winner (
    id bigint NOT NULL,
    activity_id bigint NOT NULL,
    tier_id bigint NOT NULL,
    draw_id bigint NOT NULL,
    participant_id bigint NOT NULL,
    replaces_id bigint,
    status text DEFAULT 'WON'::text NOT NULL,
    reason text,
    won_seq integer NOT NULL,
    lost_seq integer,
    won_at timestamp with time zone NOT NULL,
    ticket bytea NOT NULL,
    name text NOT NULL,
    activity_name text NOT NULL,
    tier_name text NOT NULL,
    prize_name text NOT NULL,
    claim_token text DEFAULT replace((gen_random_uuid())::text, '-'::text, ''::text) NOT NULL
);
ALTER TABLE public.winner ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.winner_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO public.activity OVERRIDING SYSTEM VALUE VALUES (2, 'Awards', '', 'RUNNING', 'MANUAL', false, 1, false, NULL, false, '{}', 'MIDNIGHT', NULL, NULL, 'MFRGO5UYM3O2AYPQ4W5BU5GDB4', '2030-03-01 10:00:00+00', '2030-03-01 10:00:00+00', NULL, 3, 3, 2, 4, '\xb9e592c534375e5080d03c3e1c47810f52aac5a4e68872631dbeac53a8d479ac', NULL, NULL, 4, '9e83e3e5c6c0af28cdedf73ebf2fd41eb7ac6f220fab6c9956b6ee59e484b185', 5, 3, NULL, NULL, 2, NULL, false);
INSERT INTO public.activity OVERRIDING SYSTEM VALUE VALUES (3, 'Gala', '', 'RUNNING', 'SERVER_SEED', false, 1, false, NULL, false, '{}', 'MIDNIGHT', NULL, NULL, 'MDRGLTSXXHYJV5RQWGGRUYUXPC', '2030-03-01 10:00:00+00', '2030-03-01 10:00:00+00', NULL, 1, 1, 2, 2, '\xf9934ab6bd0875a54ee9d9160de8ceb970f3278c06068c5b7e6a165098ba7eb4', '\xdab3da3a741f5f052d39e50e0f4c83dc2e98a6ce37547cec31df1909eddafcef', 'JO4WVALGJLAPff8a3c', 2, '356edd7a531742ad37658a3bdaacff1cbfa77b6756f66aeff2f43ff3e47d3985', 6, 1, NULL, NULL, 3, NULL, false);
INSERT INTO public.activity OVERRIDING SYSTEM VALUE VALUES (1, 'Raffle', '', 'RUNNING', 'SERVER_SEED', false, 1, false, NULL, false, '{}', 'MIDNIGHT', NULL, NULL, 'VNYX3GM4EBBW7P4MIIXCSUWGLB', '2030-03-01 10:00:00+00', '2030-03-01 10:00:00+00', NULL, 7, 7, 4, 4, '\xcf3da82dda0c13448359f88cb74836e18531717935810164f6907a9cce5bebcd', '\xe7e95ba3a517f51ada1ca99b2505fd32b7a7801ac3b4e1a25ac43b831a139d81', 'JO4WVALGJLAPff8a3c', 4, '29721bfe594c958698d17a15ae89b8283a449b53237a1c021a127909dfd0c049', 2, 5, '2027-01-08 02:42:42.016305+00', '2027-01-08 02:42:47.175904+00', 1, NULL, false);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-08 02:42:41.851516+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-01T10:00:00Z"}}', 'OK', '3l1paeiil58p6');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-08 02:42:41.858194+00', 'admin', NULL, 'grantPoints', 'ada', '{"input": {"amount": 900, "reason": "…", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '2hqb9wn0r2jie');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-08 02:42:41.873942+00', 'admin', NULL, 'grantPoints', 'ada', '{"input": {"amount": 50, "reason": "…", "memberId": "…", "expiresOn": "2031-01-01", "idempotencyKey": "…"}}', 'OK', '18swek32n0j85');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-08 02:42:41.878737+00', 'admin', NULL, 'grantPoints', 'ada', '{"input": {"amount": 60, "reason": "…", "memberId": "…", "neverExpires": true, "idempotencyKey": "…"}}', 'OK', 'elipbmuxvfpi');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-08 02:42:41.882524+00', 'admin', NULL, 'adjustPoints', 'ada', '{"input": {"amount": -5, "reason": "…", "memberId": "…", "idempotencyKey": "…"}}', 'OK', 'q1xvujog8ft5');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-08 02:42:41.885778+00', 'admin', NULL, 'spendPoints', 'ada', '{"input": {"amount": 30, "reason": "…", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '2xbogont79tpd');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-08 02:42:41.890224+00', 'admin', NULL, 'refundPoints', NULL, '{"input": {"reason": "…", "entryId": "1-5", "idempotencyKey": "…"}}', 'OK', '1uelmvlxvpesi');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-08 02:42:41.895905+00', 'admin', NULL, 'grantFreezes', 'ada', '{"input": {"count": 1, "memberId": "…", "idempotencyKey": "…"}}', 'OK', '1k4hckr6mmcgo');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-08 02:42:41.900076+00', 'admin', NULL, 'buyFreeze', 'ada', '{"input": {"memberId": "…", "idempotencyKey": "…"}}', 'OK', '3emxeqwkk53c0');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-08 02:42:41.903044+00', 'admin', NULL, 'createTask', NULL, '{"input": {"kind": "DAILY", "title": "…", "points": 15, "target": 3}}', 'OK', '1ro6c3exis3ch');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-08 02:42:41.906049+00', 'admin', NULL, 'reportTaskProgress', 'ada', '{"input": {"taskId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '2czb88kq791e8');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-08 02:42:41.91233+00', 'admin', NULL, 'reportTaskProgress', 'ada', '{"input": {"count": 2, "taskId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '28a4cff5h7wbv');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-08 02:42:41.916026+00', 'admin', NULL, 'createPrize', NULL, '{"input": {"name": "…"}}', 'OK', '2ub4z26fv2po9');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-08 02:42:41.918515+00', 'admin', NULL, 'createActivity', NULL, '{"input": {"name": "…", "tiers": [{"name": "…", "prizeId": "1", "quantity": 5}], "method": "SERVER_SEED"}}', 'OK', '2k31pyyfs9ecb');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-08 02:42:41.926932+00', 'admin', NULL, 'addParticipants', NULL, '{"input": {"activityId": "1", "participants": [{"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}]}}', 'OK', 'alt7uz5rb7gz');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-08 02:42:41.936457+00', 'admin', NULL, 'publishActivity', NULL, '{"input": {"activityId": "1"}}', 'OK', '3g9jbl1yckgk6');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-08 02:42:42.006278+00', 'admin', NULL, 'setEntryPrice', NULL, '{"input": {"price": 20, "activityId": "1", "maxPerMember": 5}}', 'OK', '111v7plpwy3qc');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-08 02:42:42.010509+00', 'admin', NULL, 'buyEntries', 'ada', '{"input": {"memberId": "…", "activityId": "1", "idempotencyKey": "…"}}', 'OK', '3oztryjbp6ena');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-08 02:42:42.022137+00', 'admin', NULL, 'buyEntries', 'ada', '{"input": {"count": 2, "price": 20, "memberId": "…", "activityId": "1", "idempotencyKey": "…"}}', 'OK', 'qwlrnqeprh0f');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-08 02:42:42.029664+00', 'admin', NULL, 'drawPrize', NULL, '{"input": {"count": 1, "tierId": "1", "idempotencyKey": "…"}}', 'OK', '4aa1q0spnevb');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-08 02:42:42.281003+00', 'admin', NULL, 'redrawWin', NULL, '{"input": {"reason": "…", "winnerId": "1", "idempotencyKey": "…"}}', 'OK', '1jhvambwmkwkh');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-08 02:42:42.692262+00', 'admin', NULL, 'drawPrize', NULL, '{"input": {"count": 1, "tierId": "1", "scheduledFor": "2030-06-01T20:00:00.5+08:00", "idempotencyKey": "…"}}', 'OK', '345xtg3opa9le');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-08 02:42:42.697439+00', 'admin', NULL, 'createActivity', NULL, '{"input": {"name": "…", "tiers": [{"name": "…", "prizeId": "1", "quantity": 5}], "method": "MANUAL"}}', 'OK', '2qdsm7mfsmf02');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-08 02:42:42.702485+00', 'admin', NULL, 'addParticipants', NULL, '{"input": {"activityId": "2", "participants": [{"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}, {"ref": "…", "name": "…"}]}}', 'OK', '2ogidoqkkms9i');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-08 02:42:42.707451+00', 'admin', NULL, 'publishActivity', NULL, '{"input": {"activityId": "2"}}', 'OK', '3ndb78dmod75p');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-08 02:42:42.772398+00', 'admin', NULL, 'drawPrize', NULL, '{"input": {"tierId": "2", "idempotencyKey": "…", "participantIds": ["8"]}}', 'OK', '5nfpnsl2u6b3');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-08 02:42:43.146431+00', 'admin', NULL, 'redrawWin', NULL, '{"input": {"reason": "…", "winnerId": "3", "participantId": "9", "idempotencyKey": "…"}}', 'OK', '22n46k7j8tmhl');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-08 02:42:43.546024+00', 'admin', NULL, 'updateProfile', 'bo', '{"input": {"email": "…", "memberId": "…", "reminders": true}}', 'OK', '1dbja6s0eciad');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-08 02:42:43.556814+00', 'admin', NULL, 'updateProfile', 'cy', '{"input": {"phone": "…", "memberId": "…", "reminders": true}}', 'OK', '3hc2eewpgjkuo');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-08 02:42:43.562628+00', 'admin', NULL, 'createActivity', NULL, '{"input": {"name": "…", "tiers": [{"name": "…", "prizeId": "1", "quantity": 5}], "method": "SERVER_SEED"}}', 'OK', '2ikb2jn6kfqy9');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (31, '2027-01-08 02:42:43.569321+00', 'admin', NULL, 'addParticipants', 'ada', '{"input": {"activityId": "3", "participants": [{"ref": "…", "name": "…", "email": "…", "phone": "…", "memberId": "…"}]}}', 'OK', '11k8cq4et4seq');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (32, '2027-01-08 02:42:43.577014+00', 'admin', NULL, 'publishActivity', NULL, '{"input": {"activityId": "3"}}', 'OK', '1iaiprjsrjbcd');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (33, '2027-01-08 02:42:44.072676+00', 'admin', NULL, 'updateNotificationSettings', NULL, '{"input": {"sendFromSandbox": true}}', 'OK', '2t85o0for7q5h');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (34, '2027-01-08 02:42:44.078155+00', 'admin', NULL, 'createWebhook', NULL, '{"input": {"url": "…", "events": ["SIGNED_IN", "PRIZE_WON"]}}', 'OK', 'dm8i3qj610a6');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (35, '2027-01-08 02:42:44.081471+00', 'admin', NULL, 'drawPrize', NULL, '{"input": {"count": 1, "tierId": "3", "idempotencyKey": "…"}}', 'OK', '2dj6vfdntfd9s');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (36, '2027-01-08 02:42:44.091157+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-02T22:00:00Z"}}', 'OK', 'xpry9dqfnt08');
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (37, '2027-01-08 02:42:45.163865+00', 'admin', NULL, 'drawPrize', NULL, '{"input": {"count": 2, "tierId": "1", "idempotencyKey": "…"}}', 'OK', '3qstgqwky4y63');
INSERT INTO public.board_event VALUES (1, 1, 'BOARD_CHANGED', NULL, NULL);
INSERT INTO public.board_event VALUES (1, 2, 'DRAW_COMPLETED', 1, NULL);
INSERT INTO public.board_event VALUES (1, 3, 'WIN_FORFEITED', 1, 1);
INSERT INTO public.board_event VALUES (1, 4, 'DRAW_COMPLETED', 2, NULL);
INSERT INTO public.board_event VALUES (1, 5, 'BOARD_CHANGED', NULL, NULL);
INSERT INTO public.board_event VALUES (2, 1, 'DRAW_COMPLETED', 4, NULL);
INSERT INTO public.board_event VALUES (2, 2, 'WIN_FORFEITED', 4, 3);
INSERT INTO public.board_event VALUES (2, 3, 'DRAW_COMPLETED', 5, NULL);
INSERT INTO public.board_event VALUES (3, 1, 'DRAW_COMPLETED', 6, NULL);
INSERT INTO public.day_chunk VALUES (21974, 0, 899383950122143403, 2, '\x3a30000001000000000001001000000002000300');
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 'COMPLETED', NULL, 1, 'SERVER_SEED', NULL, NULL, 0, '8c7a4aa994e12fc12ec2dbd7655fc14aa2306aa4f331d0af20d47a6de4d3db61', 7, NULL, NULL, '2030-03-01 10:00:00+00', NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 'COMPLETED', NULL, 1, 'SERVER_SEED', NULL, 1, 0, '29721bfe594c958698d17a15ae89b8283a449b53237a1c021a127909dfd0c049', 6, NULL, NULL, '2030-03-01 10:00:00+00', NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, 'SCHEDULED', NULL, 1, 'SERVER_SEED', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2030-03-01 10:00:00+00', '2030-06-01 12:00:00.5+00', NULL);
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (4, 2, 2, 'COMPLETED', NULL, 1, 'MANUAL', '{8}', NULL, 0, '01fce026c4dc57599a471ec473aa08fd6fc26259e656c2ea8191ced163a9d0c5', 3, NULL, NULL, '2030-03-01 10:00:00+00', NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (5, 2, 2, 'COMPLETED', NULL, 1, 'MANUAL', '{9}', 3, 0, '9e83e3e5c6c0af28cdedf73ebf2fd41eb7ac6f220fab6c9956b6ee59e484b185', 2, NULL, NULL, '2030-03-01 10:00:00+00', NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (6, 3, 3, 'COMPLETED', NULL, 1, 'SERVER_SEED', NULL, NULL, 0, '356edd7a531742ad37658a3bdaacff1cbfa77b6756f66aeff2f43ff3e47d3985', 1, NULL, NULL, '2030-03-01 10:00:00+00', NULL, '2030-03-02 22:00:00+00');
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (7, 1, 1, 'QUEUED', NULL, 2, 'SERVER_SEED', NULL, NULL, 0, NULL, NULL, NULL, NULL, '2030-03-02 22:00:00+00', NULL, NULL);
INSERT INTO public.draw_pool VALUES (1, '273bac5b07e239747fda6b406c97cbfc0070df326b398a4a5d1798a08ff62f81', '\x257f128cff10e87a1df37d92f3b60a1f0000000352ab9c72bed5a2b2a97a03778fdaff5f000000017ac84e0a33fd949718ec4b0714a29b470000000190aefe12b0417c90faeb7d4502834eef00000001a32da973f38e9a724377e0cbfa5d770d00000001abaf2356ce4e0feca8603e6de5b9c7dd00000001d2c0385cef00d264b3f9df93d89f24f500000001');
INSERT INTO public.draw_pool VALUES (2, '68eef606065c01da9bf6f15426c2eb21d6c0f8e4c440511f512c80900a813066', '\x783858c932f9aa5c5ffd717f65028331000000018867cddf285d16d7c781fe5484f1881100000001a288e63cf404f051ccba57a7840d8d5e00000001');
INSERT INTO public.draw_pool VALUES (3, '732bb10367b8c1abb3ba58b3c6db277f30f7b5313d6b92de4b0c9df7bdf11fa7', '\x698ddb8a706fd276873b3aefb017174a00000001');
INSERT INTO public.draw_record VALUES (1, 1, '705445d3299fc4455bb61b10f5f69100783428be10370e437029317417266665', 'RULES', '{"kind": "RULES", "method": "SERVER_SEED", "previous": "0000000000000000000000000000000000000000000000000000000000000000", "winsPerPerson": 1, "nextCommitment": "e1f6da75056366d3dcf9692446b1621d08c6173f7383f658c6c9b0da8f69a2ce"}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (1, 2, '8c7a4aa994e12fc12ec2dbd7655fc14aa2306aa4f331d0af20d47a6de4d3db61', 'DRAW', '{"draw": "1", "kind": "DRAW", "pool": "273bac5b07e239747fda6b406c97cbfc0070df326b398a4a5d1798a08ff62f81", "seed": "85df3c6334d46a166c14c4da594d7f8ccb8c809e91231e54817f1c8522e55443", "tier": "1", "count": 1, "method": "SERVER_SEED", "winners": ["a32da973f38e9a724377e0cbfa5d770d"], "excluded": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "previous": "705445d3299fc4455bb61b10f5f69100783428be10370e437029317417266665", "commitment": "e1f6da75056366d3dcf9692446b1621d08c6173f7383f658c6c9b0da8f69a2ce", "nextCommitment": "9612247d196276c62a3f250eb8fb35428789842c22cc8b03a7e6e1b4050cf29e"}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (1, 3, '8dfb3ad936a31da1c8e2b95c470033989acfed6a6cf35b54ddd616494a0d3b61', 'FORFEIT', '{"draw": "1", "kind": "FORFEIT", "reason": "Absent", "ticket": "a32da973f38e9a724377e0cbfa5d770d", "previous": "8c7a4aa994e12fc12ec2dbd7655fc14aa2306aa4f331d0af20d47a6de4d3db61", "reasonHash": "84fd36f7cbff12b9a0482c8f3ee782fbc60a87e2f08913509f71d71726f81cc1"}', 1, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (1, 4, '29721bfe594c958698d17a15ae89b8283a449b53237a1c021a127909dfd0c049', 'DRAW', '{"draw": "2", "kind": "DRAW", "pool": "273bac5b07e239747fda6b406c97cbfc0070df326b398a4a5d1798a08ff62f81", "seed": "79152a6c880b3173dd7d5575d733adc5294a82cbb6f0ba1bdce14f17177db902", "tier": "1", "count": 1, "method": "SERVER_SEED", "winners": ["257f128cff10e87a1df37d92f3b60a1f"], "excluded": "841e39b3d0a8ba08707e88a4cb49dfe0daf5f3ce0d407c0360b25177ed90ab70", "previous": "8dfb3ad936a31da1c8e2b95c470033989acfed6a6cf35b54ddd616494a0d3b61", "commitment": "9612247d196276c62a3f250eb8fb35428789842c22cc8b03a7e6e1b4050cf29e", "nextCommitment": "78c6a5174f1517e7298083c113a0da132a80c2851fb6f95a053787b962e9ca6b"}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (2, 1, 'e475b5136a524e77d68e1977d56981682320138e77e90eec64805ee204801a6b', 'RULES', '{"kind": "RULES", "method": "MANUAL", "previous": "0000000000000000000000000000000000000000000000000000000000000000", "winsPerPerson": 1}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (2, 2, '01fce026c4dc57599a471ec473aa08fd6fc26259e656c2ea8191ced163a9d0c5', 'DRAW', '{"draw": "4", "kind": "DRAW", "pool": "68eef606065c01da9bf6f15426c2eb21d6c0f8e4c440511f512c80900a813066", "tier": "2", "count": 1, "named": ["783858c932f9aa5c5ffd717f65028331"], "method": "MANUAL", "winners": ["783858c932f9aa5c5ffd717f65028331"], "excluded": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "previous": "e475b5136a524e77d68e1977d56981682320138e77e90eec64805ee204801a6b"}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (2, 3, '9318989bfd3a6bd7f9da4471cb60dc3431d0d1be65bb420abf183d48aa0af0e5', 'FORFEIT', '{"draw": "4", "kind": "FORFEIT", "reason": "Absent", "ticket": "783858c932f9aa5c5ffd717f65028331", "previous": "01fce026c4dc57599a471ec473aa08fd6fc26259e656c2ea8191ced163a9d0c5", "reasonHash": "84fd36f7cbff12b9a0482c8f3ee782fbc60a87e2f08913509f71d71726f81cc1"}', 3, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (2, 4, '9e83e3e5c6c0af28cdedf73ebf2fd41eb7ac6f220fab6c9956b6ee59e484b185', 'DRAW', '{"draw": "5", "kind": "DRAW", "pool": "68eef606065c01da9bf6f15426c2eb21d6c0f8e4c440511f512c80900a813066", "tier": "2", "count": 1, "named": ["a288e63cf404f051ccba57a7840d8d5e"], "method": "MANUAL", "winners": ["a288e63cf404f051ccba57a7840d8d5e"], "excluded": "285f7e64a73ab0304a746a56ade70f6f9789ec62489c4775f15ae78b809c007e", "previous": "9318989bfd3a6bd7f9da4471cb60dc3431d0d1be65bb420abf183d48aa0af0e5"}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (3, 1, '1a034e37e266c72e661c66715ad4a9e5dd768fc1609e1ee2a73b0ca9f2284719', 'RULES', '{"kind": "RULES", "method": "SERVER_SEED", "previous": "0000000000000000000000000000000000000000000000000000000000000000", "winsPerPerson": 1, "nextCommitment": "e4895ba673103b26ec15cc5e82a8b31cd9eaceb2317d7c08d3e4943ba3459401"}', NULL, NULL, '2030-03-01 10:00:00+00');
INSERT INTO public.draw_record VALUES (3, 2, '356edd7a531742ad37658a3bdaacff1cbfa77b6756f66aeff2f43ff3e47d3985', 'DRAW', '{"draw": "6", "kind": "DRAW", "pool": "732bb10367b8c1abb3ba58b3c6db277f30f7b5313d6b92de4b0c9df7bdf11fa7", "seed": "7a1d1fd1835468404c4ca419d66fca3763babf635db8a422e610450feeb8900c", "tier": "3", "count": 1, "method": "SERVER_SEED", "winners": ["698ddb8a706fd276873b3aefb017174a"], "excluded": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "previous": "1a034e37e266c72e661c66715ad4a9e5dd768fc1609e1ee2a73b0ca9f2284719", "commitment": "e4895ba673103b26ec15cc5e82a8b31cd9eaceb2317d7c08d3e4943ba3459401", "nextCommitment": "b693784a522ad55f8ba3d861ed55cd80c58357a43bbf3cf113d498ad0e97880f"}', NULL, NULL, '2030-03-02 22:00:00+00');
INSERT INTO public.entry_offer VALUES (1, 20, 5);
INSERT INTO public.entry_purchase VALUES (1, 9, 1, '\x257f128cff10e87a1df37d92f3b60a1f', 1, 1);
INSERT INTO public.entry_purchase VALUES (1, 10, 1, '\x257f128cff10e87a1df37d92f3b60a1f', 2, 1);
INSERT INTO public.goose_db_version VALUES (1, 0, true, '2027-01-08 02:42:41.639145');
INSERT INTO public.goose_db_version VALUES (2, 1, true, '2027-01-08 02:42:41.646456');
INSERT INTO public.goose_db_version VALUES (3, 2, true, '2027-01-08 02:42:41.654994');
INSERT INTO public.goose_db_version VALUES (4, 3, true, '2027-01-08 02:42:41.6636');
INSERT INTO public.goose_db_version VALUES (5, 4, true, '2027-01-08 02:42:41.672499');
INSERT INTO public.goose_db_version VALUES (6, 5, true, '2027-01-08 02:42:41.68393');
INSERT INTO public.goose_db_version VALUES (7, 6, true, '2027-01-08 02:42:41.689375');
INSERT INTO public.goose_db_version VALUES (8, 7, true, '2027-01-08 02:42:41.697669');
INSERT INTO public.goose_db_version VALUES (9, 8, true, '2027-01-08 02:42:41.710464');
INSERT INTO public.goose_db_version VALUES (10, 9, true, '2027-01-08 02:42:41.750823');
INSERT INTO public.goose_db_version VALUES (11, 10, true, '2027-01-08 02:42:41.769464');
INSERT INTO public.idempotency_key VALUES ('GRANT', '3492ad65d05a973fef8c825521eeb41ae64625a672a8aeeeabc696e16d62a020', '\x71256902ef6c5d1ad32a29558a727791b3449cbcd50fecbae51e93a1701bd7bc', '{"Seq": 1, "Member": 1}', '2027-01-08 02:42:41.861343+00');
INSERT INTO public.idempotency_key VALUES ('GRANT', 'da8056eaa38d88ce7f9dc3735672c0a9cfd39c6e3588dc3dabd000e4cceafe6c', '\x9a78a44876c800eb8c85a8512c805e7d53964d4df972b3ded333176f2376ea8d', '{"Seq": 2, "Member": 1}', '2027-01-08 02:42:41.874653+00');
INSERT INTO public.idempotency_key VALUES ('GRANT', 'ba763de51b6ca7c25242530eaffc5d540cd987a85c1e33ccab71b85f7da828ea', '\xe4689d454424af227407de8591af58a28de3107d28489f4315bb9333f61e3994', '{"Seq": 3, "Member": 1}', '2027-01-08 02:42:41.878977+00');
INSERT INTO public.idempotency_key VALUES ('ADJUSTMENT', '2549c096fc692b123129bd12e6536ce3e34017bebcf81bdccd4bce705cc16e6a', '\x31a5dc2dd130410a27c0fddd0c8ea3e5fa903910065621b8aee4343644c0bd3a', '{"Seq": 4, "Member": 1}', '2027-01-08 02:42:41.882843+00');
INSERT INTO public.idempotency_key VALUES ('SPEND', 'f64a33ff88c38111769d86b2679168f7cdabcaa7c9c20cbb51aa0a3a506a8717', '\x81c8920b0d381ec8763208751285a3818d2cbeb72dbd4744d4052d0d1659c7e0', '{"Seq": 5, "Member": 1}', '2027-01-08 02:42:41.886089+00');
INSERT INTO public.idempotency_key VALUES ('REFUND', '1d630127108f1feaf1f7beee59b66dd679daf712a441f3d0a39ee9ea0f2b7a95', '\xcec40d08b350769a4ea4d2308e44bd6296e20eae560a114d5f1d35dbfcb6b2cf', '{"Seq": 6, "Member": 1}', '2027-01-08 02:42:41.890699+00');
INSERT INTO public.idempotency_key VALUES ('grantFreezes', '54606e60224515dbdf31dd1b819dd5a5eac7f690b0c2f76b1661265a4dfb227a', '\x2316b0efde1654b70a38748f60bc55eb1661f82f91d47ba899008a2a3d77c223', '1', '2027-01-08 02:42:41.896218+00');
INSERT INTO public.idempotency_key VALUES ('buyFreeze:1', '0fd2c2d8fbd35662c092b270f8e90cdfad293ada46aa6ee4edfc45d0b64c8718', '\x74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', '100', '2027-01-08 02:42:41.900374+00');
INSERT INTO public.idempotency_key VALUES ('task 1 of member 1', 'b1e8945904a2aded285989dd99cb869d93d571f41905d89ddf38dbf196daf710', '\x6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b', 'null', '2027-01-08 02:42:41.906447+00');
INSERT INTO public.idempotency_key VALUES ('task 1 of member 1', 'fee2741c4bf1dbd1857100f45e7a5be95dcdd1b70842334862f57f22ae8a613b', '\xd4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35', '{"Seq": 8, "Member": 1}', '2027-01-08 02:42:41.912634+00');
INSERT INTO public.idempotency_key VALUES ('DRAW_ENTRY:1', '923fe53966c6cd9343e11af776cd4b05be315ea4b200b02e4d5dfb0f929b73bf', '\x4ef5fb65e5ba9c3ec86903a475fc50975792240b24ad6e9358b4ca180a7cc911', '7', '2027-01-08 02:42:42.010899+00');
INSERT INTO public.idempotency_key VALUES ('DRAW_ENTRY:1', '87d05cd08817497883161da4d8a323c8986b6aa1c1fdff34d53fc824dec598b2', '\x94e21a759883721db275d75ccdb77c685a7fffccf7083b96a3a27a02eb9a0000', '7', '2027-01-08 02:42:42.022555+00');
INSERT INTO public.idempotency_key VALUES ('draw', '50f7becde477bb509c7704de62c349247fb3499c03a95e4bce20151cd552dea5', '\x9feb058ade93d8aa68c06f6956860e6d8be5274b87b26ecace588a5b6d1578a8', '1', '2027-01-08 02:42:42.030419+00');
INSERT INTO public.idempotency_key VALUES ('draw', '8dc5786b39d4474dc1ebd45cc30caaf7a0bebecd14db3a8fcfd353ac1a6dbc97', '\x74b61d6a9328c35e586f1179c06340c299a76b5f24245d7d4cfe49206f42d414', '2', '2027-01-08 02:42:42.282035+00');
INSERT INTO public.idempotency_key VALUES ('draw', '4fd05836d3e77e43fe81cded957bb6390528aa9c0389f060b4d76e0c1279f6f4', '\xfc27e73832e3be9b38d16fdea2bc2720c2461057b24d1f38354a08876b2efa26', '3', '2027-01-08 02:42:42.693025+00');
INSERT INTO public.idempotency_key VALUES ('draw', '9ebdae69f1cc5595f8e956d42ada2fd5ffc96adce245686de7ebf3ce916defb2', '\xc908737f48b3af7d54784a861212fe585c762fc191cf124a57041ecb973c9320', '4', '2027-01-08 02:42:42.772826+00');
INSERT INTO public.idempotency_key VALUES ('draw', '341e010609fca99af3a5bf9778ea4a6cf276f06cae3ad327b190450734065f82', '\x4f6b39b40dfbe865605042b7f3383bd8d18df8294728a9bc9828c302291a97cd', '5', '2027-01-08 02:42:43.147233+00');
INSERT INTO public.idempotency_key VALUES ('draw', '2a431f021a224c4572e5722cd7b1049cc2db1bde5c45516151e45fb7dff5f8f6', '\x5b9ee306199508b4dab8a08d6e72fe2eca2cd178785367ebebc4b72d0beb8509', '6', '2027-01-08 02:42:44.081807+00');
INSERT INTO public.idempotency_key VALUES ('draw', '9a5f10424b38cd3b98ed285b063763593f75cf5525c57d7380dc01e6d49a2282', '\x61900bb7fd1e831ba0c3918254b5d5db4d8011c632c1f1b92b2611fcbec2f54d', '7', '2027-01-08 02:42:45.165975+00');
INSERT INTO public.inbox_message VALUES (6, 1, 'WIN', 'You won Kettle', 'You won Kettle (First) in Raffle. Congratulations!', 'http://127.0.0.1:18111/claim/9eec8bc4367c42629e5be0361cada67c', '2027-01-08 02:42:42.655917+00', NULL);
INSERT INTO public.journal OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-08 02:42:45.181142+00', '\x010000000000000004000055d700000000000000010000000000000000');
INSERT INTO public.ledger_entry VALUES (1, 1, 900, 900, '2030-03-01 10:00:00+00', NULL, 21974, 'GRANT', 'UTC', 'Order <1> & 李');
INSERT INTO public.ledger_entry VALUES (1, 2, 50, 950, '2030-03-01 10:00:00+00', NULL, 21974, 'GRANT', 'UTC', 'Order 2');
INSERT INTO public.ledger_entry VALUES (1, 3, 60, 1010, '2030-03-01 10:00:00+00', NULL, 21974, 'GRANT', 'UTC', 'Order 3');
INSERT INTO public.ledger_entry VALUES (1, 4, -5, 1005, '2030-03-01 10:00:00+00', NULL, 21974, 'ADJUSTMENT', 'UTC', 'Correction');
INSERT INTO public.ledger_entry VALUES (1, 5, -30, 975, '2030-03-01 10:00:00+00', NULL, 21974, 'SPEND', 'UTC', 'Mug');
INSERT INTO public.ledger_entry VALUES (1, 6, 30, 1005, '2030-03-01 10:00:00+00', NULL, 21974, 'REFUND', 'UTC', 'Broken');
INSERT INTO public.ledger_entry VALUES (1, 7, -100, 905, '2030-03-01 10:00:00+00', NULL, 21974, 'FREEZE_PURCHASE', 'UTC', '');
INSERT INTO public.ledger_entry VALUES (1, 8, 15, 920, '2030-03-01 10:00:00+00', 21974, 21974, 'DAILY_TASK', 'UTC', 'Read');
INSERT INTO public.ledger_entry VALUES (1, 9, -20, 900, '2030-03-01 10:00:00+00', NULL, 21974, 'DRAW_ENTRY', 'UTC', 'Raffle');
INSERT INTO public.ledger_entry VALUES (1, 10, -40, 860, '2030-03-01 10:00:00+00', NULL, 21974, 'DRAW_ENTRY', 'UTC', 'Raffle');
INSERT INTO public.ledger_entry VALUES (2, 1, 10, 10, '2030-03-01 10:00:00+00', 21974, 21974, 'SIGN_IN', 'UTC', '');
INSERT INTO public.ledger_entry VALUES (3, 1, 10, 10, '2030-03-01 10:00:00+00', 21974, 21974, 'SIGN_IN', 'UTC', '');
INSERT INTO public.ledger_entry VALUES (4, 1, 10, 10, '2030-03-02 22:00:00+00', 21975, 21975, 'SIGN_IN', 'UTC', '');
INSERT INTO public.member VALUES (1, 860, 1025, 1025, 1025, 10, '0001-01-01 00:00:00+00', 21974, 0, 0, 0, -536870912, 21973, 0, 2, -536870912, 0, false, 'ada', '', '', '', '', '', '\x', '\x', '\x8080808004be0befa3fdff0364f0a3fdff039601', NULL);
INSERT INTO public.member VALUES (2, 10, 10, 10, 10, 1, '2030-03-03 00:00:00+00', 21974, 1, 1, 1, 21974, 21973, 0, 0, 21550, 0, true, 'bo', '', '', 'bo@example.com', '', '', '\x000055d601', '\x', NULL, NULL);
INSERT INTO public.member VALUES (3, 10, 10, 10, 10, 1, '2030-03-03 00:00:00+00', 21974, 1, 1, 1, 21974, 21973, 0, 0, 21550, 0, true, 'cy', '', '', '', '+12025550191', '', '\x000055d601', '\x', NULL, NULL);
INSERT INTO public.member VALUES (4, 10, 10, 10, 10, 1, '2030-03-04 00:00:00+00', 21975, 1, 1, 1, 21975, 21974, 0, 0, 21550, 0, false, 'di', '', '', '', '', '', '\x000055d610', '\x', NULL, NULL);
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 6, 1, '2030-03-01 10:00:00+00', 21974, 'FREEZES_GAINED', 'UTC', 'Granted by an admin: 1 more, 1 held.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 6, 2, '2030-03-01 10:00:00+00', 21974, 'FREEZES_GAINED', 'UTC', 'Bought: 1 more, 2 held.');
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (1, 'WIN', 'EMAIL', 1, NULL, NULL, NULL, false, 'SKIPPED', 'They have no email address.', 0, '2027-01-08 02:42:42.23479+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (2, 'WIN', 'SMS', 1, NULL, NULL, NULL, false, 'SKIPPED', 'They have no phone number.', 0, '2027-01-08 02:42:42.23479+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (3, 'WIN', 'INBOX', 1, NULL, NULL, NULL, false, 'SKIPPED', 'They are not a member, so they have no inbox.', 0, '2027-01-08 02:42:42.23479+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (4, 'WIN', 'EMAIL', 2, NULL, NULL, NULL, false, 'SKIPPED', 'They have no email address.', 0, '2027-01-08 02:42:42.648514+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (5, 'WIN', 'SMS', 2, NULL, NULL, NULL, false, 'SKIPPED', 'They have no phone number.', 0, '2027-01-08 02:42:42.648514+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (6, 'WIN', 'INBOX', 2, NULL, NULL, NULL, false, 'SENT', '', 1, '2027-01-08 02:42:42.648514+00', '2027-01-08 02:42:42.655917+00');
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (7, 'WIN', 'EMAIL', 3, NULL, NULL, NULL, false, 'SKIPPED', 'They have no email address.', 0, '2027-01-08 02:42:43.05485+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (8, 'WIN', 'SMS', 3, NULL, NULL, NULL, false, 'SKIPPED', 'They have no phone number.', 0, '2027-01-08 02:42:43.05485+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (9, 'WIN', 'INBOX', 3, NULL, NULL, NULL, false, 'SKIPPED', 'They are not a member, so they have no inbox.', 0, '2027-01-08 02:42:43.05485+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (10, 'WIN', 'EMAIL', 4, NULL, NULL, NULL, false, 'SKIPPED', 'They have no email address.', 0, '2027-01-08 02:42:43.466625+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (11, 'WIN', 'SMS', 4, NULL, NULL, NULL, false, 'SKIPPED', 'They have no phone number.', 0, '2027-01-08 02:42:43.466625+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (12, 'WIN', 'INBOX', 4, NULL, NULL, NULL, false, 'SKIPPED', 'They are not a member, so they have no inbox.', 0, '2027-01-08 02:42:43.466625+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (13, 'WIN', 'EMAIL', 5, NULL, NULL, NULL, false, 'PENDING', '', 0, '2027-01-08 02:42:44.288571+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (14, 'WIN', 'SMS', 5, NULL, NULL, NULL, false, 'PENDING', '', 0, '2027-01-08 02:42:44.288571+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (15, 'WIN', 'INBOX', 5, NULL, NULL, NULL, false, 'PENDING', '', 0, '2027-01-08 02:42:44.288571+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (16, 'STREAK_REMINDER', 'INBOX', NULL, 2, 21975, '2030-03-03 00:00:00+00', false, 'PENDING', '', 0, '2027-01-08 02:42:44.829685+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (17, 'STREAK_REMINDER', 'EMAIL', NULL, 2, 21975, '2030-03-03 00:00:00+00', false, 'PENDING', '', 0, '2027-01-08 02:42:44.829685+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (18, 'STREAK_REMINDER', 'INBOX', NULL, 3, 21975, '2030-03-03 00:00:00+00', false, 'PENDING', '', 0, '2027-01-08 02:42:44.829685+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (19, 'STREAK_REMINDER', 'SMS', NULL, 3, 21975, '2030-03-03 00:00:00+00', false, 'PENDING', '', 0, '2027-01-08 02:42:44.829685+00', NULL);
INSERT INTO public.notification_settings VALUES (true, 'EN', 3, true, false);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (7, 'win.email', '13', '{"notification": 13}', '', 'ready', '2027-01-08 02:42:44.288571+00', 0, 0, '2027-01-08 02:42:44.288571+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (8, 'win.sms', '14', '{"notification": 14}', '', 'ready', '2027-01-08 02:42:44.288571+00', 0, 0, '2027-01-08 02:42:44.288571+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (9, 'win.inbox', '15', '{"notification": 15}', '', 'ready', '2027-01-08 02:42:44.288571+00', 0, 0, '2027-01-08 02:42:44.288571+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (10, 'webhook', '1', '{"webhook": 1, "deliveries": [1]}', '', 'ready', '2027-01-08 02:42:44.288571+00', 0, 0, '2027-01-08 02:42:44.288571+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (11, 'streak_reminder.inbox', '16', '{"notification": 16}', '', 'ready', '2027-01-08 02:42:44.829685+00', 0, 0, '2027-01-08 02:42:44.829685+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (12, 'streak_reminder.inbox', '18', '{"notification": 18}', '', 'ready', '2027-01-08 02:42:44.829685+00', 0, 0, '2027-01-08 02:42:44.829685+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (13, 'streak_reminder.email', '17', '{"notification": 17}', '', 'ready', '2027-01-08 02:42:44.829685+00', 0, 0, '2027-01-08 02:42:44.829685+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (14, 'streak_reminder.sms', '19', '{"notification": 19}', '', 'ready', '2027-01-08 02:42:44.829685+00', 0, 0, '2027-01-08 02:42:44.829685+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (15, 'draw', '1', '{"draw": "7"}', '', 'ready', '2027-01-08 02:42:45.165975+00', 0, 0, '2027-01-08 02:42:45.165975+00');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 0, 0, false, false, false, '\xabaf2356ce4e0feca8603e6de5b9c7dd', 'E0', 'Guest 0', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 0, 0, false, false, false, '\x90aefe12b0417c90faeb7d4502834eef', 'E1', 'Guest 1', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, 0, 0, false, false, false, '\xd2c0385cef00d264b3f9df93d89f24f5', 'E2', 'Guest 2', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, 0, 0, false, false, false, '\x7ac84e0a33fd949718ec4b0714a29b47', 'E3', 'Guest 3', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (5, 1, 1, 0, 0, false, false, false, '\x52ab9c72bed5a2b2a97a03778fdaff5f', 'E4', 'Guest 4', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (6, 1, 1, 0, 0, false, false, true, '\xa32da973f38e9a724377e0cbfa5d770d', 'E5', 'Guest 5', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (7, 1, 3, 3, 1, false, false, false, '\x257f128cff10e87a1df37d92f3b60a1f', 'member:1', 'Member 1', NULL, NULL, 1, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (10, 2, 1, 0, 0, false, false, false, '\x8867cddf285d16d7c781fe5484f18811', 'E2', 'Guest 2', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (8, 2, 1, 0, 0, false, false, true, '\x783858c932f9aa5c5ffd717f65028331', 'E0', 'Guest 0', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (9, 2, 1, 0, 1, false, false, false, '\xa288e63cf404f051ccba57a7840d8d5e', 'E1', 'Guest 1', NULL, NULL, NULL, NULL, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (11, 3, 1, 0, 1, false, false, false, '\x698ddb8a706fd276873b3aefb017174a', 'E1', 'Ada', 'ada@example.com', '+12025550190', 1, NULL, '{}');
INSERT INTO public.prize OVERRIDING SYSTEM VALUE VALUES (1, 'Kettle', '', NULL, NULL);
INSERT INTO public.score_change VALUES (1, '\x3a3000000100000000000000100000000100');
INSERT INTO public.score_change VALUES (2, '\x3a3000000100000000000000100000000100');
INSERT INTO public.score_change VALUES (3, '\x3a30000001000000000001001000000002000300');
INSERT INTO public.score_change VALUES (4, '\x3a3000000100000000000000100000000100');
INSERT INTO public.site VALUES (true, 'JO4WVALGJLAP', true, '5NIWKJTC5DGC2GKYT7USDEKRBIGKZVRDDMRD3CL7VMK3BPX4DEJ2', 6, '2030-03-02 22:00:00+00');
INSERT INTO public.spend VALUES (1, 5, '\x', true);
INSERT INTO public.spend VALUES (1, 9, '\x', false);
INSERT INTO public.spend VALUES (1, 10, '\x', false);
INSERT INTO public.task OVERRIDING SYSTEM VALUE VALUES (1, 'Read', '', 'DAILY', 3, 15, 'AUTOMATIC', false, NULL, NULL, false);
INSERT INTO public.task_progress VALUES (1, 1, 21974, 3, true);
INSERT INTO public.tier OVERRIDING SYSTEM VALUE VALUES (2, 2, 'First', 1, 5, NULL, 1, 0, '68eef606065c01da9bf6f15426c2eb21d6c0f8e4c440511f512c80900a813066', 2);
INSERT INTO public.tier OVERRIDING SYSTEM VALUE VALUES (3, 3, 'First', 1, 5, NULL, 1, 0, '732bb10367b8c1abb3ba58b3c6db277f30f7b5313d6b92de4b0c9df7bdf11fa7', 2);
INSERT INTO public.tier OVERRIDING SYSTEM VALUE VALUES (1, 1, 'First', 1, 5, NULL, 1, 3, '273bac5b07e239747fda6b406c97cbfc0070df326b398a4a5d1798a08ff62f81', 4);
INSERT INTO public.webhook OVERRIDING SYSTEM VALUE VALUES (1, 'http://127.0.0.1:18111/hook', '', '{PRIZE_WON,SIGNED_IN}', true, 'whsec_WnQGLrbRPpqHis8hnXajbYlvzlM7QP4SixHU+RUiZ2k=', '', '0001-01-01 00:00:00+00', '2027-01-08 02:42:44.078384+00');
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (1, 1, '2027-01-08 02:42:44.091155+00', 1, 0, 5, NULL, 0, 0, NULL, 'PRIZE_WON', 'PENDING', '');
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1, 6, NULL, 'FORFEITED', 'Absent', 2, 3, '2030-03-01 10:00:00+00', '\xa32da973f38e9a724377e0cbfa5d770d', 'Guest 5', 'Raffle', 'First', 'Kettle', '2e12e3d415e1438c9399abf213139cc3');
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 2, 7, 1, 'WON', NULL, 4, NULL, '2030-03-01 10:00:00+00', '\x257f128cff10e87a1df37d92f3b60a1f', 'Member 1', 'Raffle', 'First', 'Kettle', '9eec8bc4367c42629e5be0361cada67c');
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (3, 2, 2, 4, 8, NULL, 'FORFEITED', 'Absent', 1, 2, '2030-03-01 10:00:00+00', '\x783858c932f9aa5c5ffd717f65028331', 'Guest 0', 'Awards', 'First', 'Kettle', 'f4a2f537736940f887a089905c70dd3c');
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (4, 2, 2, 5, 9, 3, 'WON', NULL, 3, NULL, '2030-03-01 10:00:00+00', '\xa288e63cf404f051ccba57a7840d8d5e', 'Guest 1', 'Awards', 'First', 'Kettle', '748f9c4897094d109fce4da44af382d8');
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (5, 3, 3, 6, 11, NULL, 'WON', NULL, 1, NULL, '2030-03-02 22:00:00+00', '\x698ddb8a706fd276873b3aefb017174a', 'Ada', 'Gala', 'First', 'Kettle', 'ec78668330524734b5ad991ca3550b4c');
SELECT pg_catalog.setval('public.activity_id_seq', 3, true);
SELECT pg_catalog.setval('public.api_key_id_seq', 1, false);
SELECT pg_catalog.setval('public.audit_entry_id_seq', 37, true);
SELECT pg_catalog.setval('public.campaign_id_seq', 1, false);
SELECT pg_catalog.setval('public.dead_letter_id_seq', 1, false);
SELECT pg_catalog.setval('public.draw_id_seq', 7, true);
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 11, true);
SELECT pg_catalog.setval('public.journal_id_seq', 18, true);
SELECT pg_catalog.setval('public.member_note_id_seq', 2, true);
SELECT pg_catalog.setval('public.member_number_seq', 4, true);
SELECT pg_catalog.setval('public.notification_id_seq', 19, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 15, true);
SELECT pg_catalog.setval('public.participant_id_seq', 11, true);
SELECT pg_catalog.setval('public.person_id_seq', 1, false);
SELECT pg_catalog.setval('public.prize_id_seq', 1, true);
SELECT pg_catalog.setval('public.task_id_seq', 1, true);
SELECT pg_catalog.setval('public.tier_id_seq', 3, true);
SELECT pg_catalog.setval('public.webhook_delivery_id_seq', 1, true);
SELECT pg_catalog.setval('public.webhook_id_seq', 1, true);
SELECT pg_catalog.setval('public.winner_id_seq', 5, true);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_board_key_key UNIQUE (board_key);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_key
    ADD CONSTRAINT api_key_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_key
    ADD CONSTRAINT api_key_secret_hash_key UNIQUE (secret_hash);
ALTER TABLE ONLY public.audit_entry
    ADD CONSTRAINT audit_entry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.board_event
    ADD CONSTRAINT board_event_pkey PRIMARY KEY (activity_id, seq);
ALTER TABLE ONLY public.campaign_gift
    ADD CONSTRAINT campaign_gift_pkey PRIMARY KEY (campaign_id, member);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.claim_deadline
    ADD CONSTRAINT claim_deadline_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.claim
    ADD CONSTRAINT claim_pkey PRIMARY KEY (winner_id);
ALTER TABLE ONLY public.day_chunk
    ADD CONSTRAINT day_chunk_pkey PRIMARY KEY (day, chunk);
ALTER TABLE ONLY public.dead_letter
    ADD CONSTRAINT dead_letter_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.draw
    ADD CONSTRAINT draw_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.draw_pool
    ADD CONSTRAINT draw_pool_pkey PRIMARY KEY (activity_id, hash);
ALTER TABLE ONLY public.draw_record
    ADD CONSTRAINT draw_record_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.draw_record
    ADD CONSTRAINT draw_record_pkey PRIMARY KEY (activity_id, "position");
ALTER TABLE ONLY public.entry_offer
    ADD CONSTRAINT entry_offer_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.entry_purchase
    ADD CONSTRAINT entry_purchase_pkey PRIMARY KEY (member_number, ledger_seq);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_activity_id_device_hash_key UNIQUE (activity_id, device_hash);
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_pkey PRIMARY KEY (participant_id);
ALTER TABLE ONLY public.idempotency_key
    ADD CONSTRAINT idempotency_key_pkey PRIMARY KEY (scope, key);
ALTER TABLE ONLY public.inbox_message
    ADD CONSTRAINT inbox_message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.joining
    ADD CONSTRAINT joining_key_key UNIQUE (key);
ALTER TABLE ONLY public.joining
    ADD CONSTRAINT joining_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_entry
    ADD CONSTRAINT ledger_entry_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.member
    ADD CONSTRAINT member_id_key UNIQUE (id);
ALTER TABLE ONLY public.member_note
    ADD CONSTRAINT member_note_pkey PRIMARY KEY (member, ledger_length, id);
ALTER TABLE ONLY public.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.member_year
    ADD CONSTRAINT member_year_pkey PRIMARY KEY (member, year);
ALTER TABLE ONLY public.message_template
    ADD CONSTRAINT message_template_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.notification
    ADD CONSTRAINT notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.notification_settings
    ADD CONSTRAINT notification_settings_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_ticket_key UNIQUE (ticket);
ALTER TABLE ONLY public.person
    ADD CONSTRAINT person_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.picture
    ADD CONSTRAINT picture_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.prize
    ADD CONSTRAINT prize_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rules_era
    ADD CONSTRAINT rules_era_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.score_change
    ADD CONSTRAINT score_change_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.spend
    ADD CONSTRAINT spend_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.task_progress
    ADD CONSTRAINT task_progress_pkey PRIMARY KEY (member, task_id);
ALTER TABLE ONLY public.tier
    ADD CONSTRAINT tier_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_delivery
    ADD CONSTRAINT webhook_delivery_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_claim_token_key UNIQUE (claim_token);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_draw_id_participant_id_key UNIQUE (draw_id, participant_id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_pkey PRIMARY KEY (id);
CREATE INDEX activity_event_due ON public.activity USING btree (event_due_at) WHERE (event_due_at IS NOT NULL);
CREATE INDEX audit_entry_admin_id_idx ON public.audit_entry USING btree (admin_id) WHERE (admin_id IS NOT NULL);
CREATE INDEX audit_entry_member_id_idx ON public.audit_entry USING btree (member_id) WHERE (member_id IS NOT NULL);
CREATE INDEX audit_entry_mutation_id_idx ON public.audit_entry USING btree (mutation, id);
CREATE INDEX dead_letter_id_idx ON public.dead_letter USING btree (id) WHERE (NOT announced);
CREATE INDEX dead_letter_id_idx1 ON public.dead_letter USING btree (id) WHERE (replayed_at IS NULL);
CREATE UNIQUE INDEX dead_letter_origin_md5_idx ON public.dead_letter USING btree (origin, md5(payload)) WHERE (kind IS NULL);
CREATE INDEX draw_activity ON public.draw USING btree (activity_id, id);
CREATE INDEX draw_scheduled ON public.draw USING btree (scheduled_for) WHERE (status = 'SCHEDULED'::text);
CREATE INDEX draw_unfinished ON public.draw USING btree (activity_id) WHERE (status = ANY (ARRAY['SCHEDULED'::text, 'QUEUED'::text, 'COMMITTED'::text, 'FAILED'::text]));
CREATE INDEX entry_purchase_activity ON public.entry_purchase USING btree (activity_id, member_number);
CREATE UNIQUE INDEX guest_member ON public.guest USING btree (member_number, activity_id) WHERE (member_number IS NOT NULL);
CREATE INDEX inbox_message_member_id_idx ON public.inbox_message USING btree (member, id);
CREATE INDEX member_number_idx ON public.member USING btree (number) WHERE reminders;
CREATE UNIQUE INDEX notification_member_date_channel_idx ON public.notification USING btree (member, date, channel) WHERE (member IS NOT NULL);
CREATE INDEX notification_winner_id_idx ON public.notification USING btree (winner_id) WHERE (winner_id IS NOT NULL);
CREATE INDEX outbox_kind_due_at_idx ON public.outbox USING btree (kind, due_at);
CREATE INDEX participant_activity ON public.participant USING btree (activity_id, id);
CREATE INDEX participant_drawn ON public.participant USING btree (activity_id) WHERE ((seats > 0) OR forfeited);
CREATE UNIQUE INDEX participant_member ON public.participant USING btree (member_number, activity_id) WHERE (member_number IS NOT NULL);
CREATE INDEX participant_person ON public.participant USING btree (person_id) WHERE (person_id IS NOT NULL);
CREATE UNIQUE INDEX person_email ON public.person USING btree (lower(email));
CREATE INDEX person_name ON public.person USING btree (lower(name), id);
CREATE INDEX tier_activity ON public.tier USING btree (activity_id, id);
CREATE INDEX webhook_delivery_occurred_at_idx ON public.webhook_delivery USING brin (occurred_at);
CREATE INDEX webhook_delivery_webhook_id_id_idx ON public.webhook_delivery USING btree (webhook_id, id);
CREATE INDEX webhook_delivery_webhook_id_id_idx1 ON public.webhook_delivery USING btree (webhook_id, id) WHERE (state <> 'SENT'::text);
CREATE INDEX winner_activity ON public.winner USING btree (activity_id, id);
CREATE INDEX winner_forfeited ON public.winner USING btree (tier_id) WHERE (status = 'FORFEITED'::text);
CREATE INDEX winner_participant ON public.winner USING btree (participant_id);
CREATE INDEX winner_replaces ON public.winner USING btree (replaces_id) WHERE (replaces_id IS NOT NULL);
CREATE INDEX winner_tier ON public.winner USING btree (tier_id, id);
CREATE INDEX winner_unclaimed ON public.winner USING btree (activity_id, won_at) WHERE (status = 'WON'::text);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_background_id_fkey FOREIGN KEY (background_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_logo_id_fkey FOREIGN KEY (logo_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.audit_entry
    ADD CONSTRAINT audit_entry_api_key_id_fkey FOREIGN KEY (api_key_id) REFERENCES public.api_key(id);
ALTER TABLE ONLY public.board_event
    ADD CONSTRAINT board_event_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_gift_prize_id_fkey FOREIGN KEY (gift_prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.claim_deadline
    ADD CONSTRAINT claim_deadline_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.claim
    ADD CONSTRAINT claim_winner_id_fkey FOREIGN KEY (winner_id) REFERENCES public.winner(id);
ALTER TABLE ONLY public.draw
    ADD CONSTRAINT draw_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_pool
    ADD CONSTRAINT draw_pool_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_record
    ADD CONSTRAINT draw_record_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_record
    ADD CONSTRAINT draw_record_winner_id_fkey FOREIGN KEY (winner_id) REFERENCES public.winner(id);
ALTER TABLE ONLY public.draw
    ADD CONSTRAINT draw_tier_id_fkey FOREIGN KEY (tier_id) REFERENCES public.tier(id);
ALTER TABLE ONLY public.entry_offer
    ADD CONSTRAINT entry_offer_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.entry_purchase
    ADD CONSTRAINT entry_purchase_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.entry_purchase
    ADD CONSTRAINT entry_purchase_member_number_fkey FOREIGN KEY (member_number) REFERENCES public.member(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_member_number_fkey FOREIGN KEY (member_number) REFERENCES public.member(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_participant_id_fkey FOREIGN KEY (participant_id) REFERENCES public.participant(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.inbox_message
    ADD CONSTRAINT inbox_message_id_fkey FOREIGN KEY (id) REFERENCES public.notification(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.joining
    ADD CONSTRAINT joining_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_member_number_fkey FOREIGN KEY (member_number) REFERENCES public.member(number);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.person(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.prize
    ADD CONSTRAINT prize_picture_id_fkey FOREIGN KEY (picture_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.task_progress
    ADD CONSTRAINT task_progress_member_fkey FOREIGN KEY (member) REFERENCES public.member(number);
ALTER TABLE ONLY public.task_progress
    ADD CONSTRAINT task_progress_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.task(id);
ALTER TABLE ONLY public.tier
    ADD CONSTRAINT tier_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.tier
    ADD CONSTRAINT tier_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_draw_id_fkey FOREIGN KEY (draw_id) REFERENCES public.draw(id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_participant_id_fkey FOREIGN KEY (participant_id) REFERENCES public.participant(id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_replaces_id_fkey FOREIGN KEY (replaces_id) REFERENCES public.winner(id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_tier_id_fkey FOREIGN KEY (tier_id) REFERENCES public.tier(id);
