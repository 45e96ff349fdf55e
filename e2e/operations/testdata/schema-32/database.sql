CREATE FUNCTION public.lock_award_references() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    PERFORM lock_referenced_members(ARRAY (SELECT DISTINCT member FROM inserted ORDER BY member));
    PERFORM FROM (SELECT DISTINCT prize_id FROM inserted) AS referenced
    WHERE NOT EXISTS (SELECT FROM prize WHERE id = referenced.prize_id FOR KEY SHARE);
    IF FOUND THEN
        RAISE foreign_key_violation USING MESSAGE = 'award references a prize that does not exist';
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.lock_participant_references() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    activity_ids   bigint[];
    member_numbers bigint[];
BEGIN
    IF TG_LEVEL = 'ROW' THEN
        activity_ids := ARRAY[NEW.activity_id];
        member_numbers := array_remove(ARRAY[NEW.member_number], NULL);
    ELSE
        SELECT array_agg(DISTINCT activity_id), array_agg(DISTINCT member_number ORDER BY member_number) FILTER (WHERE member_number IS NOT NULL)
        INTO activity_ids, member_numbers FROM inserted;
    END IF;
    IF cardinality(activity_ids) > (SELECT count(*) FROM (SELECT FROM activity WHERE id = ANY (activity_ids) ORDER BY id FOR KEY SHARE) AS locked) THEN
        RAISE foreign_key_violation USING MESSAGE = 'participant.activity_id references an activity that does not exist';
    END IF;
    PERFORM lock_referenced_members(member_numbers);
    RETURN NULL;
END $$;
CREATE FUNCTION public.lock_referenced_members(member_numbers bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $_$
DECLARE
    member_count bigint;
BEGIN
    -- A row lock is a write, so many members are locked through one advisory lock, which a deletion takes too.
    IF cardinality(member_numbers) >= 1000 THEN
        PERFORM pg_advisory_xact_lock_shared('member'::regclass::oid::bigint);
        -- Planned for its range, which is scanned once if the numbers are dense.
        EXECUTE 'SELECT count(*) FROM unnest($1) AS number JOIN member USING (number) WHERE member.number BETWEEN $2 AND $3'
        INTO member_count USING member_numbers, member_numbers[1], member_numbers[cardinality(member_numbers)];
    ELSE
        SELECT count(*) INTO member_count FROM (SELECT FROM member WHERE number = ANY (member_numbers) ORDER BY number FOR KEY SHARE) AS locked;
    END IF;
    IF cardinality(member_numbers) > member_count THEN
        RAISE foreign_key_violation USING MESSAGE = 'a row references a member that does not exist';
    END IF;
END $_$;
CREATE FUNCTION public.lock_shop_order_references() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    PERFORM FROM (SELECT DISTINCT item_id FROM inserted) AS referenced
    WHERE NOT EXISTS (SELECT FROM shop_item WHERE id = referenced.item_id FOR KEY SHARE);
    IF FOUND THEN
        RAISE foreign_key_violation USING MESSAGE = 'shop_order references an item that does not exist';
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.lock_wheel_spin_references() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    PERFORM lock_referenced_members(ARRAY (SELECT DISTINCT member FROM inserted ORDER BY member));
    PERFORM FROM (SELECT DISTINCT wheel_id, period FROM inserted) AS referenced
    WHERE NOT EXISTS (SELECT FROM wheel_period WHERE wheel_id = referenced.wheel_id AND number = referenced.period FOR KEY SHARE);
    IF FOUND THEN
        RAISE foreign_key_violation USING MESSAGE = 'wheel_spin references a period that does not exist';
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.reject_if_referenced() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $_$
DECLARE
    is_referenced boolean;
BEGIN
    IF TG_TABLE_NAME = 'member' THEN
        PERFORM pg_advisory_xact_lock(TG_RELID::bigint);
    END IF;
    EXECUTE format('SELECT EXISTS (SELECT FROM %I WHERE %I = ($1).%I)', TG_ARGV[1], TG_ARGV[2], TG_ARGV[0]) INTO is_referenced USING OLD;
    IF is_referenced THEN
        RAISE foreign_key_violation USING MESSAGE = format('%s.%s still references this %s', TG_ARGV[1], TG_ARGV[2], TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END $_$;
CREATE FUNCTION public.reject_reference_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE foreign_key_violation USING MESSAGE = format('the references of a row of %s cannot change', TG_TABLE_NAME);
END $$;
CREATE FUNCTION public.ticket_of(salt bytea, activity_id bigint, ref text) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN substr(sha256((salt || convert_to((((activity_id)::text || ':'::text) || ref), 'UTF8'::name))), 1, 16);
CREATE FUNCTION public.tombstone_digest(site_secret text, row_id bigint, identity text) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN sha256(convert_to(((((site_secret || ':'::text) || (row_id)::text) || ':'::text) || identity), pg_client_encoding()));
CREATE FUNCTION public.trigrams_of(content text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE COST 1000 PARALLEL SAFE
    RETURN array_to_tsvector(ARRAY(SELECT substr(trigrams_of.content, start.start, 3) AS substr FROM generate_series(1, length(trigrams_of.content)) start(start)));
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
    stage_rolling boolean DEFAULT false NOT NULL,
    stage_roll_id bigint DEFAULT 0 NOT NULL,
    names_version integer DEFAULT 0 NOT NULL,
    original_id bigint,
    show jsonb DEFAULT '{"look": "WALL", "sound": true, "oneByOneMaxSeats": 3}'::jsonb NOT NULL,
    photos_version bigint DEFAULT 0 NOT NULL,
    second_label_column text,
    ref_in_label boolean DEFAULT false NOT NULL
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
    revoked_at timestamp with time zone,
    retry_secret_hashes bytea[],
    pairing jsonb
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
    request_id text NOT NULL,
    target_key_id bigint
);
ALTER TABLE public.audit_entry ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.award (
    id bigint NOT NULL,
    member bigint NOT NULL,
    seq bigint NOT NULL,
    prize_id bigint NOT NULL,
    prize_name text NOT NULL,
    source_kind text NOT NULL,
    source_id bigint NOT NULL,
    source_title text NOT NULL,
    date integer,
    awarded_at timestamp with time zone NOT NULL,
    is_code boolean DEFAULT false NOT NULL,
    code_number integer,
    is_unrecorded boolean DEFAULT false NOT NULL,
    cancelled_at timestamp with time zone,
    delivery jsonb,
    claimed_at timestamp with time zone,
    handed_over_at timestamp with time zone,
    claimed_by_hand_over boolean DEFAULT false NOT NULL
);
ALTER TABLE public.award ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.award_id_seq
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
CREATE TABLE public.board_music (
    activity_id bigint NOT NULL,
    id text NOT NULL,
    content_type text NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.board_music ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.branding (
    only_row boolean DEFAULT true NOT NULL,
    name text,
    logo_id text,
    color text,
    CONSTRAINT branding_color_check CHECK ((color ~ '^#[0-9a-f]{6}$'::text)),
    CONSTRAINT branding_name_check CHECK ((name <> ''::text)),
    CONSTRAINT branding_only_row_check CHECK (only_row)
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
    backfill_due_at timestamp with time zone DEFAULT now(),
    backfill_after bigint DEFAULT 0 NOT NULL,
    backfill_pass smallint DEFAULT 1 NOT NULL,
    gift_spins integer DEFAULT 0 NOT NULL,
    gift_wheel_id bigint,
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
CREATE TABLE public.campaign_step (
    campaign_id bigint NOT NULL,
    days integer NOT NULL,
    gift_points bigint NOT NULL,
    gift_freezes integer NOT NULL,
    gift_prize_id bigint,
    gift_spins integer NOT NULL,
    gift_wheel_id bigint,
    CONSTRAINT campaign_step_days_check CHECK ((days > 0))
);
CREATE TABLE public.campaign_step_gift (
    campaign_id bigint NOT NULL,
    member bigint NOT NULL,
    days integer NOT NULL,
    date integer NOT NULL,
    granted_at timestamp with time zone NOT NULL
);
CREATE TABLE public.channel_pause (
    channel text NOT NULL,
    retry_at timestamp with time zone NOT NULL,
    duration interval NOT NULL,
    detail text NOT NULL,
    cause jsonb NOT NULL
);
CREATE TABLE public.claim (
    winner_id bigint NOT NULL,
    delivery jsonb,
    claimed_at timestamp with time zone NOT NULL,
    handed_over_at timestamp with time zone,
    claimed_by_hand_over boolean DEFAULT false NOT NULL,
    paid boolean DEFAULT false NOT NULL
);
CREATE TABLE public.claim_deadline (
    activity_id bigint NOT NULL,
    within_minutes integer NOT NULL,
    set_at timestamp with time zone NOT NULL
);
CREATE TABLE public.code_pool (
    prize_id bigint NOT NULL,
    added_count integer NOT NULL,
    issued_count integer NOT NULL,
    CONSTRAINT code_pool_check CHECK (((issued_count >= 0) AND (issued_count <= added_count)))
)
WITH (fillfactor='20');
CREATE TABLE public.cohort_gift (
    id bigint NOT NULL,
    title text NOT NULL,
    gift_points bigint NOT NULL,
    gift_freezes integer NOT NULL,
    gift_prize_id bigint,
    gift_spins integer NOT NULL,
    gift_wheel_id bigint,
    status text NOT NULL,
    member_count integer NOT NULL,
    after_member bigint NOT NULL,
    given_count integer NOT NULL,
    partial_count integer NOT NULL,
    skipped_count integer NOT NULL,
    created_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    members bytea,
    CONSTRAINT cohort_gift_check CHECK (((given_count + skipped_count) <= member_count))
);
ALTER TABLE ONLY public.cohort_gift ALTER COLUMN members SET STORAGE EXTERNAL;
ALTER TABLE public.cohort_gift ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.cohort_gift_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.cohort_gift_skip (
    cohort_gift_id bigint NOT NULL,
    member bigint NOT NULL,
    reason text NOT NULL,
    partial boolean NOT NULL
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
CREATE TABLE public.day_gift (
    member bigint NOT NULL,
    id bigint NOT NULL,
    date integer NOT NULL,
    source_kind text NOT NULL,
    source_title text NOT NULL,
    freezes integer NOT NULL,
    spins integer NOT NULL,
    wheel_id bigint
);
ALTER TABLE public.day_gift ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.day_gift_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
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
    replayed_at timestamp with time zone,
    cause jsonb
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
    completed_at timestamp with time zone,
    roll_id bigint,
    pool_source jsonb,
    is_pool_imported boolean DEFAULT false NOT NULL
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
    created_at timestamp with time zone NOT NULL,
    event_seq integer
);
CREATE TABLE public.draw_series (
    id bigint NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    period text NOT NULL,
    status text NOT NULL,
    method text NOT NULL,
    mask_names boolean NOT NULL,
    claim_within_hours integer NOT NULL,
    min_days integer NOT NULL,
    make_ups_count boolean NOT NULL,
    weight_by_days_signed boolean NOT NULL,
    sit_out_periods integer NOT NULL,
    draw_delay_hours integer NOT NULL,
    review_days integer NOT NULL,
    next_starts_on integer NOT NULL,
    created_at timestamp with time zone NOT NULL
);
ALTER TABLE public.draw_series ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.draw_series_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.draw_series_period (
    activity_id bigint NOT NULL,
    series_id bigint NOT NULL,
    starts_on integer NOT NULL,
    ends_on integer NOT NULL,
    min_days integer NOT NULL,
    make_ups_count boolean NOT NULL,
    weight_by_days_signed boolean NOT NULL,
    sit_out_periods integer NOT NULL,
    draw_delay_hours integer NOT NULL,
    review_days integer NOT NULL,
    pool_fixed_at timestamp with time zone,
    qualifier_count integer,
    processed_seq integer DEFAULT 0 NOT NULL,
    is_finished boolean DEFAULT false NOT NULL,
    closes_at timestamp with time zone,
    failure text,
    retry_at timestamp with time zone,
    CONSTRAINT draw_series_period_check CHECK (((min_days >= 1) AND (min_days <= ((ends_on - starts_on) + 1))))
);
CREATE TABLE public.draw_series_tier (
    series_id bigint NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    prize_id bigint NOT NULL,
    quantity integer NOT NULL,
    open_to_previous_winners boolean NOT NULL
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
CREATE TABLE public.free_spin (
    member bigint NOT NULL,
    wheel_id bigint NOT NULL,
    count integer NOT NULL,
    CONSTRAINT free_spin_count_check CHECK ((count >= 0))
);
CREATE TABLE public.guest (
    participant_id bigint NOT NULL,
    activity_id bigint NOT NULL,
    device_hash bytea,
    member_number bigint,
    joined_at timestamp with time zone,
    subscription_key text DEFAULT replace((gen_random_uuid())::text, '-'::text, ''::text) NOT NULL
);
CREATE TABLE public.idempotency_key (
    id uuid NOT NULL,
    input_hash bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    member bigint,
    result json
);
CREATE TABLE public.inbox_message (
    id bigint NOT NULL,
    member bigint NOT NULL,
    occasion text NOT NULL,
    title text NOT NULL,
    body text NOT NULL,
    url text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    read_at timestamp with time zone,
    notification_id bigint
);
ALTER TABLE public.inbox_message ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.inbox_message_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.joining (
    activity_id bigint NOT NULL,
    key text NOT NULL,
    mode text NOT NULL,
    capacity integer NOT NULL,
    allow_guests boolean NOT NULL,
    asks text[] NOT NULL,
    locked boolean NOT NULL,
    joins integer DEFAULT 0 NOT NULL,
    replaced_keys text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.journal (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    events bytea NOT NULL,
    first_day integer DEFAULT '-2147483648'::integer NOT NULL,
    last_day integer DEFAULT 2147483647 NOT NULL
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
CREATE TABLE public.ledger_block (
    day integer NOT NULL,
    block integer NOT NULL,
    members bigint[] NOT NULL,
    seqs bigint[] NOT NULL,
    kinds text[] NOT NULL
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
    note text NOT NULL,
    api_key_id bigint,
    expires_on integer,
    pending bigint,
    available_on integer,
    original_seq bigint,
    shortfall bigint,
    expired bigint,
    expired_lots bytea,
    multiplier_percent smallint,
    predates_reports boolean
);
CREATE TABLE public.ledger_total (
    day integer NOT NULL,
    kind text NOT NULL,
    entry_count bigint NOT NULL,
    added numeric NOT NULL,
    removed numeric NOT NULL,
    pending numeric NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE public.luckyday_schema_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.luckyday_schema_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.luckyday_schema_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
    is_search_indexed boolean DEFAULT false NOT NULL,
    pending_lots jsonb,
    suspended boolean DEFAULT false NOT NULL,
    edited_fields smallint DEFAULT 0 NOT NULL,
    claims_issued_at bigint DEFAULT 0 NOT NULL,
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
CREATE TABLE public.member_search (
    member bigint NOT NULL,
    trigrams tsvector NOT NULL
);
ALTER TABLE ONLY public.member_search ALTER COLUMN trigrams SET STATISTICS 0;
CREATE TABLE public.member_timer (
    member bigint NOT NULL,
    due_at timestamp with time zone,
    at_risk_date integer NOT NULL,
    ended_through integer NOT NULL,
    expiring_dates integer[]
);
CREATE TABLE public.member_timer_scan (
    only_row boolean DEFAULT true NOT NULL,
    fingerprint text NOT NULL,
    after_member bigint,
    CONSTRAINT member_timer_scan_only_row_check CHECK (only_row)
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
    sent_at timestamp with time zone,
    cause jsonb,
    ended_at timestamp with time zone,
    award_seq bigint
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
    expiry_notice_days integer DEFAULT 7 NOT NULL,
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
    crashes integer DEFAULT 0 NOT NULL,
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
CREATE TABLE public.partial_insert (
    activity_id bigint NOT NULL,
    after_id bigint NOT NULL,
    last_id bigint NOT NULL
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
    self_declared_ref boolean DEFAULT false NOT NULL,
    original_id bigint,
    erased_identities bytea[],
    suspended boolean DEFAULT false NOT NULL,
    bonus_tier_ids bigint[] DEFAULT '{}'::bigint[] NOT NULL,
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
CREATE TABLE public.participant_photo (
    participant_id bigint NOT NULL,
    id text DEFAULT encode(sha256(((gen_random_uuid())::text)::bytea), 'hex'::text) NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.participant_photo ALTER COLUMN content SET STORAGE EXTERNAL;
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
CREATE TABLE public.point_multiplier (
    id bigint NOT NULL,
    title text NOT NULL,
    percent smallint NOT NULL,
    starts_on integer NOT NULL,
    ends_on integer NOT NULL,
    applies_to_sign_ins boolean NOT NULL,
    applies_to_tasks boolean NOT NULL,
    cancelled boolean NOT NULL,
    revisions jsonb NOT NULL,
    CONSTRAINT point_multiplier_check CHECK ((ends_on >= starts_on)),
    CONSTRAINT point_multiplier_percent_check CHECK ((percent > 100))
);
ALTER TABLE public.point_multiplier ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.point_multiplier_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.prize (
    id bigint NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    price jsonb,
    picture_id text,
    points bigint DEFAULT 0 NOT NULL,
    CONSTRAINT prize_points_check CHECK ((points >= 0))
);
CREATE TABLE public.prize_code (
    prize_id bigint NOT NULL,
    number integer NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE public.prize ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.prize_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.replaced_rules (
    replaced_at timestamp with time zone NOT NULL,
    rules jsonb NOT NULL
);
CREATE TABLE public.report_state (
    only_row boolean DEFAULT true NOT NULL,
    backfill_member bigint,
    backfill_seq bigint DEFAULT 0 NOT NULL,
    backfill_tasks boolean DEFAULT true NOT NULL,
    settled_at timestamp with time zone,
    settled_version bigint DEFAULT 0 NOT NULL,
    CONSTRAINT report_state_only_row_check CHECK (only_row)
);
CREATE TABLE public.rules_era (
    number integer NOT NULL,
    began_at timestamp with time zone NOT NULL,
    rules jsonb NOT NULL
);
CREATE TABLE public.rules_prize (
    prize_id bigint NOT NULL
);
CREATE TABLE public.score_change (
    seq bigint NOT NULL,
    members bytea NOT NULL
);
ALTER TABLE ONLY public.score_change ALTER COLUMN members SET STORAGE EXTERNAL;
CREATE TABLE public.shop_item (
    id bigint NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    price bigint NOT NULL,
    gift_points bigint NOT NULL,
    gift_freezes integer NOT NULL,
    gift_prize_id bigint,
    gift_spins integer NOT NULL,
    gift_wheel_id bigint,
    stock integer,
    sold_count integer NOT NULL,
    limit_per_member integer,
    limit_period text NOT NULL,
    starts_on integer,
    ends_on integer,
    paused boolean NOT NULL,
    CONSTRAINT shop_item_check CHECK (((sold_count >= 0) AND (sold_count <= stock))),
    CONSTRAINT shop_item_limit_per_member_check CHECK ((limit_per_member > 0)),
    CONSTRAINT shop_item_price_check CHECK ((price >= 0))
)
WITH (fillfactor='20');
ALTER TABLE public.shop_item ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.shop_item_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.shop_order (
    id bigint NOT NULL,
    member bigint NOT NULL,
    seq bigint NOT NULL,
    item_id bigint NOT NULL,
    item_name text NOT NULL,
    price bigint NOT NULL,
    gift_points bigint NOT NULL,
    gift_freezes integer NOT NULL,
    gift_prize_id bigint,
    gift_spins integer NOT NULL,
    gift_wheel_id bigint,
    gift_entry_seq bigint,
    award_seq bigint,
    ordered_on integer NOT NULL,
    ordered_at timestamp with time zone NOT NULL,
    cancelled_at timestamp with time zone
);
ALTER TABLE public.shop_order ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.shop_order_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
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
CREATE UNLOGGED TABLE public.site_continuity (
    only_row boolean DEFAULT true NOT NULL,
    token text NOT NULL,
    CONSTRAINT site_continuity_only_row_check CHECK (only_row)
);
CREATE TABLE public.spend (
    member bigint NOT NULL,
    seq bigint NOT NULL,
    lots bytea NOT NULL
);
CREATE TABLE public.task (
    id bigint NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    kind text NOT NULL,
    target integer NOT NULL,
    gift_points bigint NOT NULL,
    payout text NOT NULL,
    self_reported boolean NOT NULL,
    starts_on integer,
    ends_on integer,
    archived boolean NOT NULL,
    gift_freezes integer DEFAULT 0 NOT NULL,
    gift_prize_id bigint,
    gift_spins integer DEFAULT 0 NOT NULL,
    gift_wheel_id bigint,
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
    rewarded boolean NOT NULL,
    multiplier_percent smallint
);
CREATE TABLE public.task_total (
    day integer NOT NULL,
    task_id bigint NOT NULL,
    completion_count bigint NOT NULL,
    unpaid_count bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='80');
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
    open_to_previous_winners boolean DEFAULT false NOT NULL,
    round_size integer,
    "position" integer,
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
CREATE TABLE public.tombstone (
    kind text NOT NULL,
    digest bytea NOT NULL,
    is_pending boolean DEFAULT false NOT NULL,
    CONSTRAINT tombstone_kind_check CHECK ((kind = ANY (ARRAY['member'::text, 'person'::text, 'participant'::text, 'api_key'::text])))
);
CREATE TABLE public.undone_entry (
    member bigint NOT NULL,
    seq bigint NOT NULL,
    amount bigint NOT NULL,
    CONSTRAINT undone_entry_amount_check CHECK ((amount > 0))
);
CREATE TABLE public.voided_entry (
    member bigint NOT NULL,
    seq bigint NOT NULL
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
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    gone_at timestamp with time zone,
    retry_at timestamp with time zone,
    subscriptions jsonb DEFAULT '{}'::jsonb NOT NULL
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
    detail text DEFAULT ''::text NOT NULL,
    cause jsonb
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
CREATE TABLE public.wheel (
    id bigint NOT NULL,
    name text NOT NULL,
    price bigint NOT NULL,
    free_spins_per_day integer NOT NULL,
    spins_per_day integer,
    starts_on integer,
    ends_on integer,
    paused boolean NOT NULL,
    archived boolean NOT NULL,
    revision integer NOT NULL,
    salt bytea NOT NULL,
    CONSTRAINT wheel_free_spins_per_day_check CHECK ((free_spins_per_day >= 0)),
    CONSTRAINT wheel_price_check CHECK ((price >= 0)),
    CONSTRAINT wheel_spins_per_day_check CHECK ((spins_per_day > 0))
);
ALTER TABLE public.wheel ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.wheel_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.wheel_member (
    member bigint NOT NULL,
    wheel_id bigint NOT NULL,
    spin_count integer NOT NULL,
    date integer NOT NULL,
    spins_on_date integer NOT NULL,
    free_on_date integer NOT NULL,
    wins jsonb NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE public.wheel_period (
    wheel_id bigint NOT NULL,
    number integer NOT NULL,
    revision integer NOT NULL,
    date integer NOT NULL,
    seed bytea NOT NULL,
    seed_epoch text NOT NULL,
    commitment bytea NOT NULL,
    slices jsonb NOT NULL,
    started_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    end_reason text,
    head bytea,
    spin_count integer NOT NULL,
    win_count integer NOT NULL,
    wins_hash bytea NOT NULL,
    sampled_counts integer[] NOT NULL,
    given_counts integer[] NOT NULL,
    total_spins bigint NOT NULL,
    total_paid_spins bigint NOT NULL,
    points_spent bigint NOT NULL,
    points_won bigint NOT NULL,
    CONSTRAINT wheel_period_check CHECK ((num_nulls(ended_at, end_reason, head) = ANY (ARRAY[0, 3])))
)
WITH (fillfactor='50');
CREATE TABLE public.wheel_slice (
    id bigint NOT NULL,
    wheel_id bigint NOT NULL,
    label text NOT NULL,
    prize_id bigint,
    sampled_count bigint DEFAULT 0 NOT NULL,
    given_count bigint DEFAULT 0 NOT NULL,
    date integer,
    given_on_date bigint DEFAULT 0 NOT NULL
);
ALTER TABLE public.wheel_slice ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.wheel_slice_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.wheel_spin (
    id bigint NOT NULL,
    wheel_id bigint NOT NULL,
    seq bigint NOT NULL,
    period integer NOT NULL,
    "position" integer NOT NULL,
    member bigint NOT NULL,
    number integer NOT NULL,
    key text NOT NULL,
    nonce bytea NOT NULL,
    sampled_index smallint NOT NULL,
    given_index smallint NOT NULL,
    fallback_reason text,
    prior_wins integer NOT NULL,
    payment text NOT NULL,
    price bigint NOT NULL,
    award_seq bigint,
    spun_at timestamp with time zone NOT NULL
);
ALTER TABLE public.wheel_spin ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.wheel_spin_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.wheel_win (
    wheel_id bigint NOT NULL,
    period integer NOT NULL,
    "position" integer NOT NULL,
    slice_id bigint NOT NULL,
    nonce bytea NOT NULL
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
    claim_token text DEFAULT replace((gen_random_uuid())::text, '-'::text, ''::text) NOT NULL,
    deadline_waived boolean DEFAULT false NOT NULL,
    is_payable boolean DEFAULT true NOT NULL
);
ALTER TABLE public.winner ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.winner_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO public.activity OVERRIDING SYSTEM VALUE VALUES (1, 'Party', '', 'RUNNING', 'SERVER_SEED', false, 1, false, 'Desk', false, '{Desk}', 'MIDNIGHT', NULL, NULL, 'PLOLE7YBCKU7UQDIHBZT5YCLY6', '2030-03-04 12:00:00+00', '2030-03-04 12:00:00+00', NULL, 5, 5, 5, 4, '\x5f75451123a8639a0713e13eb2a37daaf6151cbca58d6861673450734df6de88', '\x85b3e6b0353c799a7f55d21e76be3405ed7276f095dae2ad6107515d70f8d3c6', '5CIXMIDGHYS384a3638dc4cff472', 3, '9eab7166a21e1f416701eb02588617c286db463e817435822d4b43af6d08f882', 1, 3, '2027-01-08 20:38:39.763332+00', NULL, 1, NULL, false, 0, 0, NULL, '{"look": "WALL", "music": {"id": "041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771", "fileName": "waltz.mp3"}, "sound": true, "oneByOneMaxSeats": 3}', 1, NULL, false);
INSERT INTO public.activity OVERRIDING SYSTEM VALUE VALUES (2, 'Monthly · 2030-03', '', 'RUNNING', 'SERVER_SEED', false, 1, true, NULL, false, '{}', 'MIDNIGHT', NULL, NULL, 'MHA6DDXEDDZZENZVQVA2ZGSFG6', '2030-03-04 12:00:00+00', '2030-03-04 12:00:00+00', NULL, 0, 0, 1, 1, '\xd05974e9be284b500dfa5d3af64dfecf9dc357c89dedc5edb1e8803d1ef38d5f', '\x620364dce98f043683f475110eb4e16b1731a1d5d825682b4b4e64463a0936d5', '5CIXMIDGHYS384a3638dc4cff472', 1, 'ab43127ece0029f07a5054f5064b8fd297da07f4e211006bb2a21872fe469264', NULL, 0, NULL, NULL, NULL, NULL, false, 0, 0, NULL, '{"look": "WALL", "sound": true, "oneByOneMaxSeats": 3}', 0, NULL, false);
INSERT INTO public.api_key OVERRIDING SYSTEM VALUE VALUES (1, 'A test''s key', '\x2bc411c73261ede481a891301b2e6d97db1dc9fd20eb0d01040d6b95f76c3cf2', '{POINTS}', '2027-01-08 20:38:37.587379+00', NULL, NULL, NULL, NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-08 20:38:37.540156+00', 'admin', NULL, 'createWebhook', NULL, '{"input": {"url": "…", "events": ["SIGNED_IN", "PRIZE_WON", "POINTS_EXPIRING"]}}', 'OK', '3bf5fikyvjlnk', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-08 20:38:37.572087+00', 'admin', NULL, 'updateBranding', NULL, '{"input": {"name": "…", "color": "…"}}', 'OK', 'vu08bevimhu0', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-08 20:38:37.575126+00', 'admin', NULL, 'updateNotificationSettings', NULL, '{"input": {"sendFromSandbox": true}}', 'OK', '8ncfy076191t', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-08 20:38:37.581673+00', 'admin', NULL, 'updateMessageTemplate', NULL, '{"input": {"body": "…", "subject": "…", "templateId": "win.email.en"}}', 'OK', '2k2dwr1ey4pra', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-08 20:38:37.586794+00', 'admin', NULL, 'createApiKey', NULL, '{"input": {"name": "…", "scopes": ["POINTS"]}}', 'OK', '3ubrba6u09k6u', 1);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-08 20:38:37.58946+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-01T12:00:00Z"}}', 'OK', '27owyjcmq0j23', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-08 20:38:37.59112+00', 'admin', NULL, 'updateRules', NULL, '{"input": {"timeZone": "…"}}', 'OK', 'nnvk7iriq0n1', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-08 20:38:37.598498+00', 'admin', NULL, 'createCampaign', NULL, '{"input": {"gift": {"points": 70}, "title": "…", "endsOn": "2030-03-02", "startsOn": "2030-03-01"}}', 'OK', '1t2d1i3mv8lgu', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-08 20:38:37.605256+00', 'admin', NULL, 'createTask', NULL, '{"input": {"kind": "DAILY", "title": "…", "points": 15}}', 'OK', '9smog2u7rzxb', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-08 20:38:37.607683+00', 'admin', NULL, 'updateProfile', 'zelda-1', '{"input": {"email": "…", "phone": "…", "memberId": "…", "displayName": "…"}}', 'OK', 'kgjcffuoqyn6', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-08 20:38:37.617624+00', 'admin', NULL, 'updateProfile', 'bo', '{"input": {"memberId": "…", "displayName": "…"}}', 'OK', 'xdeazqd0boxl', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-08 20:38:37.619739+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-01T12:00:00Z"}}', 'OK', '283wr8ebea0kf', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-08 20:38:37.628909+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-02T12:00:00Z"}}', 'OK', '2f4n4enpsbvb6', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-08 20:38:37.638638+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-04T12:00:00Z"}}', 'OK', 'uy96ct8c5gbu', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-08 20:38:37.64692+00', 'admin', NULL, 'importSignIns', 'zelda-1', '{"input": {"members": [{"dates": ["2020-05-05"], "memberId": "…"}]}}', 'OK', '8x2iiitfhiiy', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-08 20:38:37.650776+00', 'admin', NULL, 'repairDay', 'zelda-1', '{"input": {"date": "2030-03-03", "reason": "…", "memberId": "…"}}', 'OK', '3rstpttvt65t7', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-08 20:38:37.652942+00', 'admin', NULL, 'reportTaskProgress', 'zelda-1', '{"input": {"taskId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '3v627wt1u1vd', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-08 20:38:37.657812+00', 'admin', NULL, 'grantPoints', 'zelda-1', '{"input": {"amount": 500, "reason": "…", "memberId": "…", "expiresOn": "2031-01-01", "idempotencyKey": "…"}}', 'OK', '297vxakq1g509', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-08 20:38:37.660179+00', 'admin', NULL, 'spendPoints', 'zelda-1', '{"input": {"amount": 30, "reason": "…", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '2j0ma87p2o1g3', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-08 20:38:37.66307+00', 'admin', NULL, 'refundPoints', NULL, '{"input": {"reason": "…", "entryId": "1-8", "idempotencyKey": "…"}}', 'OK', 'lqfu8oojivq4', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-08 20:38:37.669307+00', 'admin', NULL, 'importSignIns', 'bo', '{"input": {"members": [{"dates": ["2020-05-05"], "memberId": "…"}]}}', 'OK', '16dd66m27yx82', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-08 20:38:37.672062+00', 'admin', NULL, 'repairDay', 'bo', '{"input": {"date": "2030-03-03", "reason": "…", "memberId": "…"}}', 'OK', '16nllradt1olo', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-08 20:38:37.674142+00', 'admin', NULL, 'reportTaskProgress', 'bo', '{"input": {"taskId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '25xa7xuqpxvzf', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-08 20:38:37.67644+00', 'admin', NULL, 'grantPoints', 'bo', '{"input": {"amount": 500, "reason": "…", "memberId": "…", "expiresOn": "2031-01-01", "idempotencyKey": "…"}}', 'OK', '3giyca2qxbrv8', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-08 20:38:37.678516+00', 'admin', NULL, 'spendPoints', 'bo', '{"input": {"amount": 30, "reason": "…", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '2msuocnjbeyq4', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-08 20:38:37.680621+00', 'admin', NULL, 'refundPoints', NULL, '{"input": {"reason": "…", "entryId": "2-8", "idempotencyKey": "…"}}', 'OK', 'g7v8ba0ctyyo', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-08 20:38:37.683217+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-04-01T12:00:00Z"}}', 'OK', '3pxch95oien6m', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-08 20:38:37.688536+00', 'admin', NULL, 'setClock', NULL, '{"input": {"now": "2030-03-04T12:00:00Z"}}', 'OK', '17lm7rsh7kmok', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-08 20:38:37.691678+00', 'admin', NULL, 'undoFutureDates', NULL, '{"input": {}}', 'OK', 'vkwddrtc8h4d', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-08 20:38:37.705819+00', 'admin', NULL, 'createMultiplier', NULL, '{"input": {"title": "…", "endsOn": "2030-06-02", "percent": 200, "startsOn": "2030-06-01"}}', 'OK', '2cgm63be2t5aa', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (31, '2027-01-08 20:38:37.708499+00', 'admin', NULL, 'createCampaign', NULL, '{"input": {"steps": [{"days": 4, "gift": {"points": 4, "freezes": 1}}, {"days": 9, "gift": {"points": 9}}], "title": "…", "endsOn": "2030-03-10", "startsOn": "2030-02-20", "condition": "IN_TOTAL"}}', 'OK', '48y7che85s77', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (32, '2027-01-08 20:38:37.71517+00', 'admin', NULL, 'importSignIns', 'zelda-1', '{"input": {"members": [{"dates": ["2030-02-20"], "memberId": "…"}]}}', 'OK', '18yw9wqhezgy2', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (33, '2027-01-08 20:38:37.723763+00', 'admin', NULL, 'importSignIns', 'bo', '{"input": {"members": [{"dates": ["2030-02-20"], "memberId": "…"}]}}', 'OK', '2f0teoqsdmsgt', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (34, '2027-01-08 20:38:37.727734+00', 'admin', NULL, 'giveCohortGift', NULL, '{"input": {"gift": {"points": 3, "freezes": 9}, "title": "…", "filter": {"anyOf": ["2030-03-01"]}, "idempotencyKey": "…"}}', 'OK', '1vup9bjw3m1xm', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (35, '2027-01-08 20:38:39.688683+00', 'admin', NULL, 'uploadPicture', NULL, '{"input": {"file": "…"}}', 'OK', '3elghvjftpdvk', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (36, '2027-01-08 20:38:39.691959+00', 'admin', NULL, 'createPrize', NULL, '{"input": {"name": "…", "pictureId": "de4df758c711d1327d7a5c09c4fb1bd84b8f2fb82631186c1fdf6d6f4aadb3dc"}}', 'OK', '22pwe63vwk5jf', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (37, '2027-01-08 20:38:39.69548+00', 'admin', NULL, 'createPerson', NULL, '{"input": {"name": "…", "email": "…"}}', 'OK', '2d4enfffs91n0', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (38, '2027-01-08 20:38:39.698203+00', 'admin', NULL, 'createPerson', NULL, '{"input": {"name": "…"}}', 'OK', '364dcl29uh1la', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (39, '2027-01-08 20:38:39.700391+00', 'admin', NULL, 'createActivity', NULL, '{"input": {"name": "…", "tiers": [{"name": "…", "prizeId": "1", "quantity": 9}], "labelColumn": "…"}}', 'OK', '1h065byu5brpr', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (40, '2027-01-08 20:38:39.708042+00', 'admin', NULL, 'addParticipants', NULL, '{"input": {"activityId": "1", "participants": [{"ref": "…", "name": "…", "email": "…", "columns": [{"name": "…", "value": "…"}], "memberId": "…"}, {"ref": "…", "name": "…", "memberId": "…"}]}}', 'OK', '14lp45zmqpgf', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (41, '2027-01-08 20:38:39.724384+00', 'admin', NULL, 'addParticipantsFromDirectory', NULL, '{"input": {"personIds": ["1", "2"], "activityId": "1"}}', 'OK', 'z1i10flkv504', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (42, '2027-01-08 20:38:39.730076+00', 'admin', NULL, 'uploadPhotos', NULL, '{"input": {"files": ["…"], "activityId": "1"}}', 'OK', '1uckcl13q0dw1', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (43, '2027-01-08 20:38:39.736357+00', 'admin', NULL, 'setMusic', NULL, '{"input": {"file": "…", "activityId": "1"}}', 'OK', '1177exbu6qmo6', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (44, '2027-01-08 20:38:39.742055+00', 'admin', NULL, 'setEntryPrice', NULL, '{"input": {"price": 20, "activityId": "1", "maxPerMember": 3}}', 'OK', '37h7g6jy51c9k', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (45, '2027-01-08 20:38:39.745321+00', 'admin', NULL, 'setClaimDeadline', NULL, '{"input": {"activityId": "1", "claimWithinMinutes": 600}}', 'OK', 'thed318fl8wg', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (46, '2027-01-08 20:38:39.748106+00', 'admin', NULL, 'publishActivity', NULL, '{"input": {"activityId": "1"}}', 'OK', '2mtpgkvy6cp3u', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (47, '2027-01-08 20:38:39.751896+00', 'admin', NULL, 'configureJoining', NULL, '{"input": {"mode": "OPEN_LIST", "activityId": "1", "allowGuests": true}}', 'OK', '2fhoksd30ot9m', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (48, '2027-01-08 20:38:39.768535+00', 'admin', NULL, 'buyEntries', 'zelda-1', '{"input": {"memberId": "…", "activityId": "1", "idempotencyKey": "…"}}', 'OK', '1p89os0taeaf', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (49, '2027-01-08 20:38:39.779563+00', 'admin', NULL, 'drawPrize', NULL, '{"input": {"count": 5, "tierId": "1", "idempotencyKey": "…"}}', 'OK', 'n1xup4duf6n9', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (50, '2027-01-08 20:38:39.845127+00', 'admin', NULL, 'forfeitWin', NULL, '{"input": {"reason": "…", "winnerId": "4"}}', 'OK', '2dx849tpxdns7', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (51, '2027-01-08 20:38:39.854639+00', 'admin', NULL, 'createDrawSeries', NULL, '{"input": {"name": "…", "tiers": [{"name": "…", "prizeId": 1, "quantity": 1}], "period": "MONTH", "minDays": 20}}', 'OK', 't6pbu1mfjc4e', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (52, '2027-01-08 20:38:39.863812+00', 'admin', NULL, 'createShopItem', NULL, '{"input": {"gift": {"points": 2}, "name": "…", "price": 7, "stock": 5}}', 'OK', '2o3viin3h3i17', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (53, '2027-01-08 20:38:39.870463+00', 'admin', NULL, 'redeem', 'zelda-1', '{"input": {"itemId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', 'gx1ez9d2fjob', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (54, '2027-01-08 20:38:39.878322+00', 'admin', NULL, 'cancelShopOrder', NULL, '{"input": {"reason": "…", "orderId": "1-13"}}', 'OK', '1hfpj9ty4mua2', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (55, '2027-01-08 20:38:39.887678+00', 'admin', NULL, 'redeem', 'zelda-1', '{"input": {"itemId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '18mwld2irt595', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (56, '2027-01-08 20:38:39.890899+00', 'admin', NULL, 'createWheel', NULL, '{"input": {"name": "…", "price": 3, "slices": [{"label": "…", "stock": 5, "weight": 1000000}, {"label": "…", "weight": 1, "fallback": true}]}}', 'OK', '25rd43o5f5rs5', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (57, '2027-01-08 20:38:39.903901+00', 'admin', NULL, 'spin', 'zelda-1', '{"input": {"wheelId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', 'pn93ge4qr4qs', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (58, '2027-01-08 20:38:39.911879+00', 'admin', NULL, 'spin', 'bo', '{"input": {"wheelId": "1", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '12u9gf2wti066', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (59, '2027-01-08 20:38:39.915456+00', 'admin', NULL, 'giveCohortGift', NULL, '{"input": {"gift": {"spins": 2, "wheelId": "1"}, "title": "…", "filter": {"anyOf": ["2030-03-01"]}, "idempotencyKey": "…"}}', 'OK', '30rfbmjpmbifb', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (60, '2027-01-08 20:38:39.922784+00', 'admin', NULL, 'updateWheel', NULL, '{"input": {"slices": [{"label": "…", "stock": 6, "weight": 1000000}, {"label": "…", "weight": 1, "fallback": true}], "wheelId": "1"}}', 'OK', '1rgbnwyev16r7', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (61, '2027-01-08 20:38:39.93818+00', 'admin', NULL, 'createPrize', NULL, '{"input": {"name": "…"}}', 'OK', 'y9rj6mop8pmt', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (62, '2027-01-08 20:38:39.94026+00', 'admin', NULL, 'addPrizeCodes', NULL, '{"input": {"codes": ["…", "…"], "prizeId": "2"}}', 'OK', '1zqeqwypsp5ps', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (63, '2027-01-08 20:38:39.949445+00', 'admin', NULL, 'updateRules', NULL, '{"input": {"fullMonthGift": {"points": 300, "prizeId": "2"}}}', 'OK', '2mn69siokw2eh', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (64, '2027-01-08 20:38:39.955656+00', 'admin', NULL, 'createTask', NULL, '{"input": {"gift": {"prizeId": "2"}, "kind": "ONE_OFF", "title": "…"}}', 'OK', 'u5ln63hd4sc1', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (65, '2027-01-08 20:38:39.967922+00', 'admin', NULL, 'reportTaskProgress', 'zelda-1', '{"input": {"taskId": "2", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '179eoquccqbrf', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (66, '2027-01-08 20:38:39.991944+00', 'admin', NULL, 'createTask', NULL, '{"input": {"gift": {"prizeId": "1"}, "kind": "ONE_OFF", "title": "…"}}', 'OK', '1v7di84xon0w2', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (67, '2027-01-08 20:38:39.995104+00', 'admin', NULL, 'reportTaskProgress', 'zelda-1', '{"input": {"taskId": "3", "memberId": "…", "idempotencyKey": "…"}}', 'OK', '1ad6t0b3u2y2l', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (68, '2027-01-08 20:38:40.58785+00', 'admin', NULL, 'createPerson', NULL, '{"input": {"name": "…", "email": "…"}}', 'OK', '1od8buv06jfak', NULL);
INSERT INTO public.audit_entry OVERRIDING SYSTEM VALUE VALUES (69, '2027-01-08 20:38:40.590629+00', 'admin', NULL, 'erasePersonalData', NULL, '{"input": {"email": "…"}}', 'OK', '31q6e48hsqz0m', NULL);
INSERT INTO public.award OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 2, 'Coupon', 'TASK', 2, 'Review', 21977, '2030-03-04 12:00:00+00', true, 1, false, NULL, NULL, NULL, NULL, false);
INSERT INTO public.award OVERRIDING SYSTEM VALUE VALUES (2, 1, 2, 1, 'Mug', 'TASK', 3, 'Review', 21977, '2030-03-04 12:00:00+00', false, NULL, false, NULL, '{"note": "", "phone": "", "address": "2 Zelda Lane", "recipient": ""}', '2030-03-04 12:00:00+00', NULL, false);
INSERT INTO public.board_event VALUES (1, 1, 'BOARD_CHANGED', NULL, NULL);
INSERT INTO public.board_event VALUES (1, 2, 'DRAW_COMPLETED', 1, NULL);
INSERT INTO public.board_event VALUES (1, 3, 'WIN_FORFEITED', 1, 4);
INSERT INTO public.board_music VALUES (1, '041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771', 'audio/mpeg', '\x494433');
INSERT INTO public.branding VALUES (true, 'Coffee Club', NULL, '#0b7285');
INSERT INTO public.campaign OVERRIDING SYSTEM VALUE VALUES (2, 'Steps', '', 21965, 21983, 'IN_TOTAL', 9, false, 9, 0, NULL, false, '2030-03-04 12:00:00+00', NULL, 0, 3, 0, NULL);
INSERT INTO public.campaign OVERRIDING SYSTEM VALUE VALUES (1, 'Spring', '', 21974, 21975, 'EVERY_DAY', 2, false, 70, 0, NULL, false, '2030-03-01 12:00:00+00', NULL, 0, 3, 0, NULL);
INSERT INTO public.campaign_gift VALUES (1, 1, 21975, '2030-03-02 12:00:00+00');
INSERT INTO public.campaign_gift VALUES (1, 2, 21975, '2030-03-02 12:00:00+00');
INSERT INTO public.campaign_step VALUES (2, 4, 4, 1, NULL, 0, NULL);
INSERT INTO public.campaign_step_gift VALUES (2, 1, 4, 21977, '2030-03-04 12:00:00+00');
INSERT INTO public.campaign_step_gift VALUES (2, 2, 4, 21977, '2030-03-04 12:00:00+00');
INSERT INTO public.channel_pause VALUES ('SMS', '2027-01-08 20:38:40.585972+00', '00:00:01', 'Throttled', '{"reason": "SMS_ACCOUNT_REJECTED"}');
INSERT INTO public.claim VALUES (1, '{"note": "", "phone": "+12025550192", "address": "1 Zelda Lane", "recipient": "Zelda"}', '2030-03-04 12:00:00+00', NULL, false, false);
INSERT INTO public.claim_deadline VALUES (1, 600, '2030-03-04 12:00:00+00');
INSERT INTO public.claim_deadline VALUES (2, 10080, '2030-03-04 12:00:00+00');
INSERT INTO public.code_pool VALUES (2, 2, 1);
INSERT INTO public.cohort_gift OVERRIDING SYSTEM VALUE VALUES (1, 'Thanks', 3, 9, NULL, 0, NULL, 'COMPLETED', 2, 2, 2, 2, 0, '2030-03-04 12:00:00+00', '2030-03-04 12:00:00+00', NULL);
INSERT INTO public.cohort_gift OVERRIDING SYSTEM VALUE VALUES (2, 'Free spins', 0, 0, NULL, 2, 1, 'COMPLETED', 2, 2, 2, 0, 0, '2030-03-04 12:00:00+00', '2030-03-04 12:00:00+00', NULL);
INSERT INTO public.cohort_gift_skip VALUES (1, 1, 'FREEZE_LIMIT_REACHED', true);
INSERT INTO public.cohort_gift_skip VALUES (1, 2, 'FREEZE_LIMIT_REACHED', true);
INSERT INTO public.day_chunk VALUES (18387, 0, 2202114072929880235, 2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.day_chunk VALUES (21976, 0, 2202114072929880235, 2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.day_chunk VALUES (21965, 0, 2202114072929880235, 2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.day_chunk VALUES (21974, 0, 2202114072929880235, 2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.day_chunk VALUES (21975, 0, 2202114072929880235, 2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.day_chunk VALUES (21977, 0, 2202114072929880235, 2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.day_gift OVERRIDING SYSTEM VALUE VALUES (1, 1, 21977, 'CAMPAIGN', 'Steps', 1, 0, NULL);
INSERT INTO public.day_gift OVERRIDING SYSTEM VALUE VALUES (2, 2, 21977, 'CAMPAIGN', 'Steps', 1, 0, NULL);
INSERT INTO public.draw OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 'COMPLETED', NULL, 5, 'SERVER_SEED', NULL, NULL, 0, '8685a484064f0d0210a7f4dcf11f159e24cb6d7544aee5f4ef97b7d451d92c65', 5, NULL, NULL, '2030-03-04 12:00:00+00', NULL, '2030-03-04 12:00:00+00', NULL, NULL, false);
INSERT INTO public.draw_pool VALUES (1, '5f3522c9648b4df481ac55b228e90170ea4d52653729dbc3bc0251b7a19876d4', '\x0279bd0f8cea47a4b3383e9879472ef800000002372c4de5b92fbf308c2c54d475fee2a20000000147d3d3e0ee6f3b83964bd0449aaa7fe600000001c87c8e70f0c6cb399d3affb2a1f0d82200000001ca5f6d9d720f1319e9c83b7f3a6a75df00000001');
INSERT INTO public.draw_record VALUES (1, 1, '888b033938290c9680020d557e8f0883c0e563e7ed6daf0747f146778bebb83c', 'RULES', '{"kind": "RULES", "method": "SERVER_SEED", "previous": "0000000000000000000000000000000000000000000000000000000000000000", "winsPerPerson": 1, "nextCommitment": "015fda0efcee92dd30bf58369ba00faf8f69539e413dcbdab77ad051ff7a5483"}', NULL, NULL, '2030-03-04 12:00:00+00', 1);
INSERT INTO public.draw_record VALUES (1, 2, '8685a484064f0d0210a7f4dcf11f159e24cb6d7544aee5f4ef97b7d451d92c65', 'DRAW', '{"draw": "1", "kind": "DRAW", "pool": "5f3522c9648b4df481ac55b228e90170ea4d52653729dbc3bc0251b7a19876d4", "seed": "605c82ea5f960b350fbd819ac6580a7d496733c03b43ca057b8a7623e028974f", "tier": "1", "count": 5, "method": "SERVER_SEED", "winners": ["0279bd0f8cea47a4b3383e9879472ef8", "372c4de5b92fbf308c2c54d475fee2a2", "47d3d3e0ee6f3b83964bd0449aaa7fe6", "ca5f6d9d720f1319e9c83b7f3a6a75df", "c87c8e70f0c6cb399d3affb2a1f0d822"], "excluded": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "previous": "888b033938290c9680020d557e8f0883c0e563e7ed6daf0747f146778bebb83c", "commitment": "015fda0efcee92dd30bf58369ba00faf8f69539e413dcbdab77ad051ff7a5483", "nextCommitment": "ce8c4edf316adc1ee4737ed26e03001c89110c6a31d309ac4255ffb6a71727b7"}', NULL, NULL, '2030-03-04 12:00:00+00', 2);
INSERT INTO public.draw_record VALUES (1, 3, '9eab7166a21e1f416701eb02588617c286db463e817435822d4b43af6d08f882', 'FORFEIT', '{"draw": "1", "kind": "FORFEIT", "reason": "Yves has left", "ticket": "ca5f6d9d720f1319e9c83b7f3a6a75df", "previous": "8685a484064f0d0210a7f4dcf11f159e24cb6d7544aee5f4ef97b7d451d92c65", "reasonHash": "757e188698640776a9800b882109b3a2bb2ea012899283c6487af6de62248406"}', 4, NULL, '2030-03-04 12:00:00+00', 3);
INSERT INTO public.draw_record VALUES (2, 1, 'ab43127ece0029f07a5054f5064b8fd297da07f4e211006bb2a21872fe469264', 'RULES', '{"kind": "RULES", "method": "SERVER_SEED", "previous": "0000000000000000000000000000000000000000000000000000000000000000", "winsPerPerson": 1, "nextCommitment": "8e260c9bda0b3b9aebdd01c3b0d146aa8e995764f6c1587e3cb3e0349ac3bd6a"}', NULL, NULL, '2030-03-04 12:00:00+00', 1);
INSERT INTO public.draw_series OVERRIDING SYSTEM VALUE VALUES (1, 'Monthly', '', 'MONTH', 'ACTIVE', 'SERVER_SEED', true, 168, 20, true, false, 0, 1, 30, 22005, '2030-03-04 12:00:00+00');
INSERT INTO public.draw_series_period VALUES (2, 1, 21974, 22004, 20, true, false, 0, 1, 30, NULL, NULL, 0, false, NULL, NULL, NULL);
INSERT INTO public.draw_series_tier VALUES (1, 0, 'First', 1, 1, false);
INSERT INTO public.entry_offer VALUES (1, 20, 3);
INSERT INTO public.entry_purchase VALUES (1, 12, 1, '\x0279bd0f8cea47a4b3383e9879472ef8', 1, 1);
INSERT INTO public.free_spin VALUES (1, 1, 2);
INSERT INTO public.free_spin VALUES (2, 1, 2);
INSERT INTO public.guest VALUES (5, 1, '\x80eb3dfa3540d28681b7bf33285cedcf35179c396e23252797693c6ea4e698f4', NULL, '2030-03-04 12:00:00+00', '928aaeccbfd54b80b797be454cdb486e');
INSERT INTO public.idempotency_key VALUES ('168b99a7-091a-a4cc-5d98-808c343a4e6a', 7748076420210162913, '2027-01-08 20:38:37.65324+00', 1, '6');
INSERT INTO public.idempotency_key VALUES ('b8a0a2b0-cb5d-b446-218a-23004e61df32', 8291946725424506, '2027-01-08 20:38:37.658186+00', 1, '7');
INSERT INTO public.idempotency_key VALUES ('96efbe60-17b8-1478-1e06-a2fbd88af99f', -6854698372471477520, '2027-01-08 20:38:37.660508+00', 1, '8');
INSERT INTO public.idempotency_key VALUES ('9cab58a7-7752-6d36-f5a5-2d81b07bf146', 3891216544450456965, '2027-01-08 20:38:37.663862+00', 1, '9');
INSERT INTO public.idempotency_key VALUES ('d750a0a1-7518-1682-7de8-67c8110e3872', 7748076420210162913, '2027-01-08 20:38:37.67445+00', 2, '6');
INSERT INTO public.idempotency_key VALUES ('c6c5f5cb-57ae-44e7-ffe7-092e7576bdd6', -6280684470203763355, '2027-01-08 20:38:37.67673+00', 2, '7');
INSERT INTO public.idempotency_key VALUES ('66834684-8ae6-214d-b0d6-67866ef3b2d7', 8808123274349278097, '2027-01-08 20:38:37.678772+00', 2, '8');
INSERT INTO public.idempotency_key VALUES ('b5847ca4-63da-e7d5-96ac-d009b0c2bcb2', 4336569197384509731, '2027-01-08 20:38:37.680879+00', 2, '9');
INSERT INTO public.idempotency_key VALUES ('56de0529-49e6-1452-cb6d-4c637e45db7e', -7018498026442815639, '2027-01-08 20:38:37.731453+00', NULL, '1');
INSERT INTO public.idempotency_key VALUES ('d13fbff8-9a81-d49d-6fa8-12ac056c060b', -2324105009535481846, '2027-01-08 20:38:39.768923+00', NULL, '1');
INSERT INTO public.idempotency_key VALUES ('945b0082-1349-c03d-0168-5fcd5cc2046f', -8266707662309310314, '2027-01-08 20:38:39.780749+00', NULL, '1');
INSERT INTO public.idempotency_key VALUES ('4a496017-eb33-d441-f47e-19baec051a3d', 7748076420210162913, '2027-01-08 20:38:39.871428+00', 1, '13');
INSERT INTO public.idempotency_key VALUES ('752aad31-f84b-ed2a-b01f-c4be52b4adac', 7748076420210162913, '2027-01-08 20:38:39.888027+00', 1, '17');
INSERT INTO public.idempotency_key VALUES ('dc3ea0e5-bac7-63fc-87c2-3bee11bfb506', 7748076420210162913, '2027-01-08 20:38:39.904287+00', 1, '1');
INSERT INTO public.idempotency_key VALUES ('4852611a-4d2d-c84a-f7ca-b5b2a98fed7e', 7748076420210162913, '2027-01-08 20:38:39.912253+00', 2, '2');
INSERT INTO public.idempotency_key VALUES ('7a4818e3-f32e-b4ff-31f2-562aa1a840fe', 7774377802571820945, '2027-01-08 20:38:39.91968+00', NULL, '2');
INSERT INTO public.idempotency_key VALUES ('4412e871-8bc3-09bf-ad33-ee9d908dbde0', 7748076420210162913, '2027-01-08 20:38:39.969869+00', 1, 'null');
INSERT INTO public.idempotency_key VALUES ('fd040587-84fd-ae5d-e3d4-fb114acbb48b', 7748076420210162913, '2027-01-08 20:38:39.995515+00', 1, 'null');
INSERT INTO public.inbox_message OVERRIDING SYSTEM VALUE VALUES (2, 1, 'ORDER_CANCELLED', 'Your order was cancelled', 'Your order of Bonus was cancelled. Points returned: 7.', 'http://127.0.0.1:46285/me', '2027-01-08 20:38:39.927056+00', NULL, NULL);
INSERT INTO public.inbox_message OVERRIDING SYSTEM VALUE VALUES (3, 2, 'WIN', 'You won Mug', 'You won Mug (Tier 0) in Party. Congratulations!', 'http://127.0.0.1:46285/claim/2690766a4d3f4a6a8a57b429157e2b00', '2027-01-08 20:38:39.97613+00', NULL, 3);
INSERT INTO public.inbox_message OVERRIDING SYSTEM VALUE VALUES (4, 1, 'WIN', 'You won Mug', 'You won Mug (Tier 0) in Party. Congratulations!', 'http://127.0.0.1:46285/claim/e9338c44f5254addac2ffceba1bafb16', '2027-01-08 20:38:39.978248+00', NULL, 2);
INSERT INTO public.inbox_message OVERRIDING SYSTEM VALUE VALUES (5, 1, 'AWARD', 'You received Coupon', 'You received Coupon (Review). See it among your rewards.', 'http://127.0.0.1:46285/me', '2027-01-08 20:38:40.351894+00', NULL, NULL);
INSERT INTO public.inbox_message OVERRIDING SYSTEM VALUE VALUES (6, 1, 'AWARD', 'You received Mug', 'You received Mug (Review). See it among your rewards.', 'http://127.0.0.1:46285/me', '2027-01-08 20:38:40.351894+00', NULL, NULL);
INSERT INTO public.joining VALUES (1, '5MDX3V53SMLM6D2M75RXMZGJMH', 'OPEN_LIST', 1000, true, '{}', false, 1, '{}');
INSERT INTO public.ledger_block VALUES (21974, 0, '{1,2}', '{1,1}', '{SIGN_IN,SIGN_IN}');
INSERT INTO public.ledger_block VALUES (21975, 0, '{1,1,2,2}', '{2,3,2,3}', '{SIGN_IN,CAMPAIGN_GIFT,SIGN_IN,CAMPAIGN_GIFT}');
INSERT INTO public.ledger_block VALUES (22005, 0, '{2,2}', '{11,10}', '{CORRECTION,SIGN_IN}');
INSERT INTO public.ledger_block VALUES (21977, 0, '{1,1,1,1,1,1,1,2,2,2,2,2,2,2,1,2,1,1,1,1,1,1,1,1,2}', '{4,5,6,7,8,9,10,4,5,6,7,8,9,12,11,13,12,13,14,15,16,17,18,19,14}', '{SIGN_IN,STREAK_REWARD,DAILY_TASK,GRANT,SPEND,REFUND,CAMPAIGN_GIFT,SIGN_IN,STREAK_REWARD,DAILY_TASK,GRANT,SPEND,REFUND,CAMPAIGN_GIFT,COHORT_GIFT,COHORT_GIFT,DRAW_ENTRY,SHOP_ORDER,SHOP_GIFT,SHOP_REFUND,SHOP_GIFT,SHOP_ORDER,SHOP_GIFT,WHEEL_SPIN,WHEEL_SPIN}');
INSERT INTO public.ledger_entry VALUES (1, 1, 10, 10, '2030-03-01 12:00:00+00', 21974, 21974, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 1, 10, 10, '2030-03-01 12:00:00+00', 21974, 21974, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 2, 10, 20, '2030-03-02 12:00:00+00', 21975, 21975, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 3, 70, 90, '2030-03-02 12:00:00+00', 21975, 21975, 'CAMPAIGN_GIFT', 'Asia/Shanghai', 'Spring', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 2, 10, 20, '2030-03-02 12:00:00+00', 21975, 21975, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 3, 70, 90, '2030-03-02 12:00:00+00', 21975, 21975, 'CAMPAIGN_GIFT', 'Asia/Shanghai', 'Spring', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 4, 10, 100, '2030-03-04 12:00:00+00', 21977, 21977, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 4, 10, 100, '2030-03-04 12:00:00+00', 21977, 21977, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 5, 20, 120, '2030-03-04 12:00:00+00', 21976, 21977, 'STREAK_REWARD', 'Asia/Shanghai', '3-day streak', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 6, 15, 135, '2030-03-04 12:00:00+00', 21977, 21977, 'DAILY_TASK', 'Asia/Shanghai', 'Read', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 7, 500, 635, '2030-03-04 12:00:00+00', NULL, 21977, 'GRANT', 'Asia/Shanghai', 'For zelda-1	\N"', NULL, 22280, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 8, -30, 605, '2030-03-04 12:00:00+00', NULL, 21977, 'SPEND', 'Asia/Shanghai', 'Mug for zelda-1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 9, 30, 635, '2030-03-04 12:00:00+00', NULL, 21977, 'REFUND', 'Asia/Shanghai', 'Broken', NULL, NULL, NULL, NULL, 8, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 5, 20, 120, '2030-03-04 12:00:00+00', 21976, 21977, 'STREAK_REWARD', 'Asia/Shanghai', '3-day streak', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 6, 15, 135, '2030-03-04 12:00:00+00', 21977, 21977, 'DAILY_TASK', 'Asia/Shanghai', 'Read', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 7, 500, 635, '2030-03-04 12:00:00+00', NULL, 21977, 'GRANT', 'Asia/Shanghai', 'For bo	\N"', NULL, 22280, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 8, -30, 605, '2030-03-04 12:00:00+00', NULL, 21977, 'SPEND', 'Asia/Shanghai', 'Mug for bo', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 9, 30, 635, '2030-03-04 12:00:00+00', NULL, 21977, 'REFUND', 'Asia/Shanghai', 'Broken', NULL, NULL, NULL, NULL, 8, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 10, 10, 645, '2030-04-01 12:00:00+00', 22005, 22005, 'SIGN_IN', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 11, -10, 635, '2030-03-04 12:00:00+00', 22005, 22005, 'CORRECTION', 'Asia/Shanghai', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 10, 4, 639, '2030-03-04 12:00:00+00', 21977, 21977, 'CAMPAIGN_GIFT', 'Asia/Shanghai', 'Steps', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 12, 4, 639, '2030-03-04 12:00:00+00', 21977, 21977, 'CAMPAIGN_GIFT', 'Asia/Shanghai', 'Steps', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 11, 3, 642, '2030-03-04 12:00:00+00', NULL, 21977, 'COHORT_GIFT', 'Asia/Shanghai', 'Thanks', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 13, 3, 642, '2030-03-04 12:00:00+00', NULL, 21977, 'COHORT_GIFT', 'Asia/Shanghai', 'Thanks', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 12, -20, 622, '2030-03-04 12:00:00+00', NULL, 21977, 'DRAW_ENTRY', 'Asia/Shanghai', 'Party', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 13, -7, 615, '2030-03-04 12:00:00+00', NULL, 21977, 'SHOP_ORDER', 'Asia/Shanghai', 'Bonus', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 14, 2, 617, '2030-03-04 12:00:00+00', NULL, 21977, 'SHOP_GIFT', 'Asia/Shanghai', 'Bonus', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 15, 7, 624, '2030-03-04 12:00:00+00', NULL, 21977, 'SHOP_REFUND', 'Asia/Shanghai', 'Zelda asked', NULL, NULL, NULL, NULL, 13, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 16, -2, 622, '2030-03-04 12:00:00+00', NULL, 21977, 'SHOP_GIFT', 'Asia/Shanghai', 'Zelda asked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 17, -7, 615, '2030-03-04 12:00:00+00', NULL, 21977, 'SHOP_ORDER', 'Asia/Shanghai', 'Bonus', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 18, 2, 617, '2030-03-04 12:00:00+00', NULL, 21977, 'SHOP_GIFT', 'Asia/Shanghai', 'Bonus', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (1, 19, -3, 614, '2030-03-04 12:00:00+00', NULL, 21977, 'WHEEL_SPIN', 'Asia/Shanghai', 'Lucky', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_entry VALUES (2, 14, -3, 639, '2030-03-04 12:00:00+00', NULL, 21977, 'WHEEL_SPIN', 'Asia/Shanghai', 'Lucky', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_total VALUES (21977, 'SIGN_IN', 2, 20, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'REFUND', 2, 60, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'DAILY_TASK', 2, 30, 0, 0);
INSERT INTO public.ledger_total VALUES (22005, 'SIGN_IN', 1, 10, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'SPEND', 2, 0, 60, 0);
INSERT INTO public.ledger_total VALUES (21975, 'CAMPAIGN_GIFT', 2, 140, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'CAMPAIGN_GIFT', 2, 8, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'STREAK_REWARD', 2, 40, 0, 0);
INSERT INTO public.ledger_total VALUES (21975, 'SIGN_IN', 2, 20, 0, 0);
INSERT INTO public.ledger_total VALUES (21974, 'SIGN_IN', 2, 20, 0, 0);
INSERT INTO public.ledger_total VALUES (22005, 'CORRECTION', 1, 0, 10, 0);
INSERT INTO public.ledger_total VALUES (21977, 'GRANT', 2, 1000, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'COHORT_GIFT', 2, 6, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'DRAW_ENTRY', 1, 0, 20, 0);
INSERT INTO public.ledger_total VALUES (21977, 'WHEEL_SPIN', 2, 0, 6, 0);
INSERT INTO public.ledger_total VALUES (21977, 'SHOP_ORDER', 2, 0, 14, 0);
INSERT INTO public.ledger_total VALUES (21977, 'SHOP_REFUND', 1, 7, 0, 0);
INSERT INTO public.ledger_total VALUES (21977, 'SHOP_GIFT', 3, 4, 2, 0);
INSERT INTO public.luckyday_schema_version VALUES (1, 0, true, '2027-01-08 20:38:36.947853');
INSERT INTO public.luckyday_schema_version VALUES (2, 1, true, '2027-01-08 20:38:36.958378');
INSERT INTO public.luckyday_schema_version VALUES (3, 2, true, '2027-01-08 20:38:36.966959');
INSERT INTO public.luckyday_schema_version VALUES (4, 3, true, '2027-01-08 20:38:36.975493');
INSERT INTO public.luckyday_schema_version VALUES (5, 4, true, '2027-01-08 20:38:36.984074');
INSERT INTO public.luckyday_schema_version VALUES (6, 5, true, '2027-01-08 20:38:36.997875');
INSERT INTO public.luckyday_schema_version VALUES (7, 6, true, '2027-01-08 20:38:37.002105');
INSERT INTO public.luckyday_schema_version VALUES (8, 7, true, '2027-01-08 20:38:37.010431');
INSERT INTO public.luckyday_schema_version VALUES (9, 8, true, '2027-01-08 20:38:37.023545');
INSERT INTO public.luckyday_schema_version VALUES (10, 9, true, '2027-01-08 20:38:37.062545');
INSERT INTO public.luckyday_schema_version VALUES (11, 10, true, '2027-01-08 20:38:37.079265');
INSERT INTO public.luckyday_schema_version VALUES (12, 11, true, '2027-01-08 20:38:37.097228');
INSERT INTO public.luckyday_schema_version VALUES (13, 12, true, '2027-01-08 20:38:37.104397');
INSERT INTO public.luckyday_schema_version VALUES (14, 13, true, '2027-01-08 20:38:37.112887');
INSERT INTO public.luckyday_schema_version VALUES (15, 14, true, '2027-01-08 20:38:37.119579');
INSERT INTO public.luckyday_schema_version VALUES (16, 15, true, '2027-01-08 20:38:37.12262');
INSERT INTO public.luckyday_schema_version VALUES (17, 16, true, '2027-01-08 20:38:37.125169');
INSERT INTO public.luckyday_schema_version VALUES (18, 17, true, '2027-01-08 20:38:37.128591');
INSERT INTO public.luckyday_schema_version VALUES (19, 18, true, '2027-01-08 20:38:37.13403');
INSERT INTO public.luckyday_schema_version VALUES (20, 19, true, '2027-01-08 20:38:37.137407');
INSERT INTO public.luckyday_schema_version VALUES (21, 20, true, '2027-01-08 20:38:37.151805');
INSERT INTO public.luckyday_schema_version VALUES (22, 21, true, '2027-01-08 20:38:37.155541');
INSERT INTO public.luckyday_schema_version VALUES (23, 22, true, '2027-01-08 20:38:37.156686');
INSERT INTO public.luckyday_schema_version VALUES (24, 23, true, '2027-01-08 20:38:37.165816');
INSERT INTO public.luckyday_schema_version VALUES (25, 24, true, '2027-01-08 20:38:37.174589');
INSERT INTO public.luckyday_schema_version VALUES (26, 25, true, '2027-01-08 20:38:37.182629');
INSERT INTO public.luckyday_schema_version VALUES (27, 26, true, '2027-01-08 20:38:37.187344');
INSERT INTO public.luckyday_schema_version VALUES (28, 27, true, '2027-01-08 20:38:37.212284');
INSERT INTO public.luckyday_schema_version VALUES (29, 28, true, '2027-01-08 20:38:37.220251');
INSERT INTO public.luckyday_schema_version VALUES (30, 29, true, '2027-01-08 20:38:37.245905');
INSERT INTO public.luckyday_schema_version VALUES (31, 30, true, '2027-01-08 20:38:37.256746');
INSERT INTO public.luckyday_schema_version VALUES (32, 31, true, '2027-01-08 20:38:37.275235');
INSERT INTO public.luckyday_schema_version VALUES (33, 32, true, '2027-01-08 20:38:37.285247');
INSERT INTO public.member VALUES (2, 639, 642, 552, 642, 14, '2030-03-07 16:00:00+00', 21977, 4, 4, 6, 21977, 21976, 1, 2, 21550, 0, false, 'bo', '', 'Bo 李', '', '', '', '\x000055cc30000000001112', '\x17ca800300000003', '\x90dc02e207f0a3fdff039c02', '{"freezeGains": [{"date": 21977, "count": 2}]}', false, NULL, false, 1, 0);
INSERT INTO public.member VALUES (1, 614, 642, 552, 642, 19, '2030-03-07 16:00:00+00', 21977, 4, 4, 6, 21977, 21976, 1, 2, 21550, 0, false, 'zelda-1', '', 'Zelda Quill', 'zelda@example.com', '+12025550191', '', '\x000055cc30000000001112', '\x17ca800300000003', '\x90dc02ac07f0a3fdff03a002', '{"freezeGains": [{"date": 21977, "count": 2}]}', false, NULL, false, 7, 0);
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 3, 1, '2030-03-03 16:00:00+00', 21976, 'STREAK_ENDED', 'Asia/Shanghai', 'A 2-day streak ended: this day passed with no sign-in, no rest day and no freeze available.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 3, 2, '2030-03-03 16:00:00+00', 21976, 'STREAK_ENDED', 'Asia/Shanghai', 'A 2-day streak ended: this day passed with no sign-in, no rest day and no freeze available.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 4, 3, '2030-03-04 12:00:00+00', 18387, 'DAYS_IMPORTED', 'Asia/Shanghai', '1 signed, from 2020-05-05 to 2020-05-05.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 4, 4, '2030-03-04 12:00:00+00', 21976, 'DAY_REPAIRED', 'Asia/Shanghai', 'zelda-1 was ill');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 4, 5, '2030-03-04 12:00:00+00', 18387, 'DAYS_IMPORTED', 'Asia/Shanghai', '1 signed, from 2020-05-05 to 2020-05-05.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 4, 6, '2030-03-04 12:00:00+00', 21976, 'DAY_REPAIRED', 'Asia/Shanghai', 'bo was ill');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 10, 8, '2030-03-04 12:00:00+00', 21977, 'FUTURE_DATES_UNDONE', 'Asia/Shanghai', 'Signed days removed: 1. Freezes returned: 0.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 9, 9, '2030-03-04 12:00:00+00', 21965, 'DAYS_IMPORTED', 'Asia/Shanghai', '1 signed, from 2030-02-20 to 2030-02-20.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 9, 10, '2030-03-04 12:00:00+00', 21977, 'FREEZES_GAINED', 'Asia/Shanghai', 'A gift: 1 more, 1 held.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 11, 11, '2030-03-04 12:00:00+00', 21965, 'DAYS_IMPORTED', 'Asia/Shanghai', '1 signed, from 2030-02-20 to 2030-02-20.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 11, 12, '2030-03-04 12:00:00+00', 21977, 'FREEZES_GAINED', 'Asia/Shanghai', 'A gift: 1 more, 1 held.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (1, 10, 13, '2030-03-04 12:00:00+00', 21977, 'FREEZES_GAINED', 'Asia/Shanghai', 'A gift: 1 more, 2 held.');
INSERT INTO public.member_note OVERRIDING SYSTEM VALUE VALUES (2, 12, 14, '2030-03-04 12:00:00+00', 21977, 'FREEZES_GAINED', 'Asia/Shanghai', 'A gift: 1 more, 2 held.');
INSERT INTO public.member_timer VALUES (1, '2030-12-25 16:00:00+00', -536870912, -536870912, NULL);
INSERT INTO public.member_timer VALUES (2, '2030-12-25 16:00:00+00', -536870912, -536870912, NULL);
INSERT INTO public.member_timer_scan VALUES (true, 'f258192a9e946226180ed4a0eae8bb982602c1d43bcbb09a4a34381f2095bb23', NULL);
INSERT INTO public.member_year VALUES (1, 2020, '\x000047d230');
INSERT INTO public.member_year VALUES (2, 2020, '\x000047d230');
INSERT INTO public.message_template VALUES ('win.email.en', 'Lucky you', 'Come to the desk.');
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (4, 'WIN', 'INBOX', 3, NULL, NULL, NULL, false, 'SKIPPED', 'They are not a member, so they have no inbox.', 0, '2027-01-08 20:38:39.927056+00', NULL, '{"reason": "NO_INBOX"}', NULL, NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (5, 'WIN', 'INBOX', 4, NULL, NULL, NULL, false, 'SKIPPED', 'The seat was lost before the message was sent.', 0, '2027-01-08 20:38:39.927056+00', NULL, '{"reason": "SEAT_LOST_BEFORE_SENDING"}', NULL, NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (6, 'WIN', 'INBOX', 5, NULL, NULL, NULL, false, 'SKIPPED', 'They are not a member, so they have no inbox.', 0, '2027-01-08 20:38:39.927056+00', NULL, '{"reason": "NO_INBOX"}', NULL, NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (3, 'WIN', 'INBOX', 2, NULL, NULL, NULL, false, 'SENT', '', 1, '2027-01-08 20:38:39.927056+00', '2027-01-08 20:38:39.97613+00', NULL, '2030-03-04 12:00:00+00', NULL);
INSERT INTO public.notification OVERRIDING SYSTEM VALUE VALUES (2, 'WIN', 'INBOX', 1, NULL, NULL, NULL, false, 'SENT', '', 1, '2027-01-08 20:38:39.927056+00', '2027-01-08 20:38:39.978248+00', NULL, '2030-03-04 12:00:00+00', NULL);
INSERT INTO public.notification_settings VALUES (true, 'EN', 3, true, false, 7);
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 0, 1, false, false, false, '\x372c4de5b92fbf308c2c54d475fee2a2', 'E-2', 'Bo', NULL, NULL, 2, NULL, '{}', false, NULL, NULL, false, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, 0, 1, false, false, false, '\xc87c8e70f0c6cb399d3affb2a1f0d822', 'person:1', 'Zelda Quill', 'Zelda@Example.com', NULL, NULL, 1, '{}', false, NULL, NULL, false, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, 0, 1, false, false, false, '\x47d3d3e0ee6f3b83964bd0449aaa7fe6', 'person:2', 'Cy', NULL, NULL, NULL, 2, '{}', false, NULL, NULL, false, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (1, 1, 2, 1, 1, false, false, false, '\x0279bd0f8cea47a4b3383e9879472ef8', 'E-zelda', 'Zelda Quill', 'zelda@example.com', NULL, 1, NULL, '{"Desk": "Zelda''s corner"}', false, NULL, NULL, false, '{}');
INSERT INTO public.participant OVERRIDING SYSTEM VALUE VALUES (5, 1, 1, 0, 0, false, true, true, '\xca5f6d9d720f1319e9c83b7f3a6a75df', 'guest:5abe689f060928913bb2', 'Yves Guest', NULL, NULL, NULL, NULL, '{}', false, NULL, NULL, false, '{}');
INSERT INTO public.participant_photo VALUES (1, 'c79e1476fda0d7b4d774269048ec2da45b6f468cb7f06b35daba2fbf19c90fa5', '\xffd8ffdb0084000503040404030504040405050506070c08070707070f0b0b090c110f1212110f111113161c1713141a1511111821181a1d1d1f1f1f13172224221e241c1e1f1e010505050706070e08080e1e1411141e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1effc00011080004000403012200021101031101ffc401a20000010501010101010100000000000000000102030405060708090a0b100002010303020403050504040000017d01020300041105122131410613516107227114328191a1082342b1c11552d1f02433627282090a161718191a25262728292a3435363738393a434445464748494a535455565758595a636465666768696a737475767778797a838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae1e2e3e4e5e6e7e8e9eaf1f2f3f4f5f6f7f8f9fa0100030101010101010101010000000000000102030405060708090a0b1100020102040403040705040400010277000102031104052131061241510761711322328108144291a1b1c109233352f0156272d10a162434e125f11718191a262728292a35363738393a434445464748494a535455565758595a636465666768696a737475767778797a82838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae2e3e4e5e6e7e8e9eaf2f3f4f5f6f7f8f9faffda000c03010002110311003f00f8ca8a28a00fffd9');
INSERT INTO public.person OVERRIDING SYSTEM VALUE VALUES (1, 'Zelda Quill', 'Zelda@Example.com', NULL);
INSERT INTO public.person OVERRIDING SYSTEM VALUE VALUES (2, 'Cy', NULL, NULL);
INSERT INTO public.picture VALUES ('de4df758c711d1327d7a5c09c4fb1bd84b8f2fb82631186c1fdf6d6f4aadb3dc', 'image/png', 4, 4, '\x89504e470d0a1a0a0000000d49484452000000040000000408000000008c9ac1a20000001349444154789c6262606060402300010000ffff007800098b29adb40000000049454e44ae426082');
INSERT INTO public.point_multiplier OVERRIDING SYSTEM VALUE VALUES (1, 'Double', 200, 22066, 22067, true, true, false, '[{"endsOn": 0, "percent": 0, "startsOn": 0, "cancelled": false, "replacedAt": "2030-03-04T12:00:00Z", "appliesToTasks": false, "appliesToSignIns": false}]');
INSERT INTO public.prize OVERRIDING SYSTEM VALUE VALUES (1, 'Mug', '', NULL, 'de4df758c711d1327d7a5c09c4fb1bd84b8f2fb82631186c1fdf6d6f4aadb3dc', 0);
INSERT INTO public.prize OVERRIDING SYSTEM VALUE VALUES (2, 'Coupon', '', NULL, NULL, 0);
INSERT INTO public.prize_code VALUES (2, 1, 'SEED-1');
INSERT INTO public.prize_code VALUES (2, 2, 'SEED-2');
INSERT INTO public.replaced_rules VALUES ('2030-03-01 12:00:00+00', '{"timeZone": "UTC", "maxFreezes": 2, "freezePrice": 100, "rewardScope": "MONTH", "dailyRewards": null, "dayStartHour": 0, "restWeekdays": null, "signInPoints": 10, "streakRewards": [{"days": 3, "points": 20}, {"days": 7, "points": 50}, {"days": 15, "points": 100}], "freezeEveryDays": 0, "fullMonthPoints": 300, "restDaysPerYear": 14, "retroactivePrices": [20, 40, 80], "pointsExpireAfterDays": 0, "retroactiveWindowDays": 0}');
INSERT INTO public.replaced_rules VALUES ('2030-03-04 12:00:00+00', '{"timeZone": "Asia/Shanghai", "maxFreezes": 2, "freezePrice": 100, "rewardScope": "MONTH", "dailyRewards": null, "dayStartHour": 0, "restWeekdays": null, "signInPoints": 10, "streakRewards": [{"days": 3, "points": 20}, {"days": 7, "points": 50}, {"days": 15, "points": 100}], "freezeEveryDays": 0, "fullMonthPoints": 300, "restDaysPerYear": 14, "retroactivePrices": [20, 40, 80], "pointsExpireAfterDays": 0, "retroactiveWindowDays": 0}');
INSERT INTO public.report_state VALUES (true, NULL, 0, true, NULL, 0);
INSERT INTO public.rules_era VALUES (1, '2030-03-01 12:00:00+00', '{"timeZone": "Asia/Shanghai", "maxFreezes": 2, "freezePrice": 100, "rewardScope": "MONTH", "dailyRewards": null, "dayStartHour": 0, "restWeekdays": null, "signInPoints": 10, "fullMonthGift": {"points": 0, "freezes": 0, "prizeId": 2}, "streakRewards": [{"days": 3, "points": 20}, {"days": 7, "points": 50}, {"days": 15, "points": 100}], "freezeEveryDays": 0, "fullMonthPoints": 300, "restDaysPerYear": 14, "retroactivePrices": [20, 40, 80], "pointsExpireAfterDays": 0, "retroactiveWindowDays": 0}');
INSERT INTO public.rules_prize VALUES (2);
INSERT INTO public.score_change VALUES (1, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.score_change VALUES (2, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.score_change VALUES (3, '\x3a30000001000000000001001000000001000200');
INSERT INTO public.score_change VALUES (4, '\x3a3000000100000000000000100000000100');
INSERT INTO public.shop_item OVERRIDING SYSTEM VALUE VALUES (1, 'Bonus', '', 7, 2, 0, NULL, 0, NULL, 5, 1, NULL, 'TOTAL', NULL, NULL, false);
INSERT INTO public.shop_order OVERRIDING SYSTEM VALUE VALUES (1, 1, 13, 1, 'Bonus', 7, 2, 0, NULL, 0, NULL, 14, NULL, 21977, '2030-03-04 12:00:00+00', '2030-03-04 12:00:00+00');
INSERT INTO public.shop_order OVERRIDING SYSTEM VALUE VALUES (3, 1, 17, 1, 'Bonus', 7, 2, 0, NULL, 0, NULL, 18, NULL, 21977, '2030-03-04 12:00:00+00', NULL);
INSERT INTO public.site VALUES (true, '5CIXMIDGHYS3', true, 'LKZYWU3NTYLAALSQZIASUY23FFRAOZWDYGW7ENI27MALBBZ5NLSZ', 21, '2030-03-04 12:00:00+00');
INSERT INTO public.site_continuity VALUES (true, '');
INSERT INTO public.spend VALUES (1, 8, '\x90dc023c');
INSERT INTO public.spend VALUES (2, 8, '\x90dc023c');
INSERT INTO public.spend VALUES (1, 12, '\x90dc0228');
INSERT INTO public.spend VALUES (1, 13, '\x90dc020e');
INSERT INTO public.spend VALUES (1, 17, '\x90dc020e');
INSERT INTO public.task OVERRIDING SYSTEM VALUE VALUES (1, 'Read', '', 'DAILY', 1, 15, 'AUTOMATIC', false, NULL, NULL, false, 0, NULL, 0, NULL);
INSERT INTO public.task OVERRIDING SYSTEM VALUE VALUES (2, 'Review', '', 'ONE_OFF', 1, 0, 'AUTOMATIC', false, NULL, NULL, false, 0, 2, 0, NULL);
INSERT INTO public.task OVERRIDING SYSTEM VALUE VALUES (3, 'Review', '', 'ONE_OFF', 1, 0, 'AUTOMATIC', false, NULL, NULL, false, 0, 1, 0, NULL);
INSERT INTO public.task_progress VALUES (1, 1, 21977, 1, true, NULL);
INSERT INTO public.task_progress VALUES (2, 1, 21977, 1, true, NULL);
INSERT INTO public.task_progress VALUES (1, 2, 21977, 1, true, NULL);
INSERT INTO public.task_progress VALUES (1, 3, 21977, 1, true, NULL);
INSERT INTO public.task_total VALUES (21977, 1, 2, 0);
INSERT INTO public.task_total VALUES (21977, 2, 1, 1);
INSERT INTO public.task_total VALUES (21977, 3, 1, 1);
INSERT INTO public.tier OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Tier 0', 1, 9, NULL, 4, 0, '5f3522c9648b4df481ac55b228e90170ea4d52653729dbc3bc0251b7a19876d4', 5, false, NULL, NULL);
INSERT INTO public.tier OVERRIDING SYSTEM VALUE VALUES (2, 2, 'First', 1, 1, NULL, 0, 0, NULL, 0, false, NULL, NULL);
INSERT INTO public.tombstone VALUES ('person', '\x37b0e490faee4b865f21da2760339c5872cec21b8eda5f3223021d2e13342237', false);
INSERT INTO public.tombstone VALUES ('person', '\x24bb7c764b0466a067b302e1f7c427a487f2ced8ee1582e1fb9246c8aa4ad116', false);
INSERT INTO public.undone_entry VALUES (1, 8, 30);
INSERT INTO public.undone_entry VALUES (2, 8, 30);
INSERT INTO public.undone_entry VALUES (1, 13, 7);
INSERT INTO public.voided_entry VALUES (2, 10);
INSERT INTO public.webhook OVERRIDING SYSTEM VALUE VALUES (1, 'http://127.0.0.1:38133', '', '{POINTS_EXPIRING,PRIZE_WON,SIGNED_IN}', true, 'whsec_vZra9Q7g7kCKhAhRiXP3pfUKRb5zRkuCXTrh5fdR7/U=', '', '0001-01-01 00:00:00+00', '2027-01-08 20:38:37.542965+00', NULL, NULL, '{"PRIZE_WON": {"since": "2027-01-08T20:38:37.558251572Z", "createdAt": "2027-01-08T20:38:37.558254809Z"}, "SIGNED_IN": {"since": "2027-01-08T20:38:37.558251572Z", "createdAt": "2027-01-08T20:38:37.558255049Z"}, "POINTS_EXPIRING": {"since": "2027-01-08T20:38:37.558251572Z", "createdAt": "2027-01-08T20:38:37.558253606Z"}}');
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (1, 1, '2027-01-08 20:38:37.621338+00', 1, 1, 0, '2027-01-08 20:38:37.910617+00', 21974, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (2, 1, '2027-01-08 20:38:37.627531+00', 2, 1, 0, '2027-01-08 20:38:37.910441+00', 21974, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (3, 1, '2027-01-08 20:38:37.63038+00', 1, 2, 0, '2027-01-08 20:38:37.91048+00', 21975, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (4, 1, '2027-01-08 20:38:37.636787+00', 2, 2, 0, '2027-01-08 20:38:37.91041+00', 21975, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (5, 1, '2027-01-08 20:38:37.63997+00', 1, 1, 0, '2027-01-08 20:38:37.910463+00', 21977, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (6, 1, '2027-01-08 20:38:37.645296+00', 2, 1, 0, '2027-01-08 20:38:37.910617+00', 21977, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (7, 1, '2027-01-08 20:38:37.684378+00', 2, 1, 0, '2027-01-08 20:38:37.910596+00', 22005, 1, 200, 'SIGNED_IN', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (8, 1, '2027-01-08 20:38:39.790398+00', 1, 0, 1, '2027-01-08 20:38:39.962595+00', 0, 1, 200, 'PRIZE_WON', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (9, 1, '2027-01-08 20:38:39.790398+00', 2, 0, 2, '2027-01-08 20:38:39.962616+00', 0, 1, 200, 'PRIZE_WON', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (10, 1, '2027-01-08 20:38:39.790398+00', 0, 0, 3, '2027-01-08 20:38:39.962633+00', 0, 1, 200, 'PRIZE_WON', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (11, 1, '2027-01-08 20:38:39.790398+00', 0, 0, 4, '2027-01-08 20:38:39.962649+00', 0, 1, 200, 'PRIZE_WON', 'SENT', '', NULL);
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (12, 1, '2027-01-08 20:38:39.790398+00', 0, 0, 5, '2027-01-08 20:38:39.962665+00', 0, 1, 200, 'PRIZE_WON', 'SENT', '', NULL);
INSERT INTO public.wheel VALUES (1, 'Lucky', 3, 0, NULL, NULL, NULL, false, false, 2, '\xd22cf3d51af5beb9ca4755c303d72228620cbd1c80e3591538e49861ad451895');
INSERT INTO public.wheel_member VALUES (1, 1, 1, 21977, 1, 0, '{"1": 1}');
INSERT INTO public.wheel_member VALUES (2, 1, 1, 21977, 1, 0, '{"1": 1}');
INSERT INTO public.wheel_period VALUES (1, 1, 1, 21977, '\x361342551b7a50ccdc488653cc9992a356b5a32853850684e9563b73422d324d', '5CIXMIDGHYS384a3638dc4cff472', '\x9d9260901c12053af8e40ca94ad755fcd3ee6428b23a8653fb396007ec34c251', '[{"id": 1, "label": "Sticker", "stock": 5, "weight": 1000000, "givenCount": 0, "givenOnDate": 0, "sampledCount": 0}, {"id": 2, "label": "Thanks", "weight": 1, "fallback": true, "givenCount": 0, "givenOnDate": 0, "sampledCount": 0}]', '2030-03-04 12:00:00+00', '2030-03-04 12:00:00+00', 'SLICES_CHANGED', '\x6f04054476771cf9fc5297eb90f4cecf08036b88aeb1f8ad482deae85cdd2597', 2, 2, '\xef2b3ad67a24704bd11f6a923b8cd04df0d4eab363050946bbe890cbbfbcfd42', '{2,0}', '{2,0}', 2, 2, 6, 0);
INSERT INTO public.wheel_period VALUES (1, 2, 2, 21977, '\x52458b0aa0515df8982c1a85576d1b63b4367f8fce9861280998a134403d1bcf', '5CIXMIDGHYS384a3638dc4cff472', '\x49b03f7568731cbd326334ea1521b54869b8dec948926a9eab8b6f54fb47aece', '[{"id": 1, "label": "Sticker", "stock": 6, "weight": 1000000, "givenCount": 2, "givenOnDate": 2, "sampledCount": 2}, {"id": 2, "label": "Thanks", "weight": 1, "fallback": true, "givenCount": 0, "givenOnDate": 0, "sampledCount": 0}]', '2030-03-04 12:00:00+00', NULL, NULL, NULL, 0, 0, '\x0000000000000000000000000000000000000000000000000000000000000000', '{0,0}', '{0,0}', 2, 2, 6, 0);
INSERT INTO public.wheel_slice OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Sticker', NULL, 2, 2, 21977, 2);
INSERT INTO public.wheel_slice OVERRIDING SYSTEM VALUE VALUES (2, 1, 'Thanks', NULL, 0, 0, 21977, 0);
INSERT INTO public.wheel_spin OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1, 1, 1, 1, 'zelda-1 spins', '\xb96dd1f40d0239ba03f38c13f62de0a56d8172d7d61a038b1995f0aa482aee1e', 0, 0, NULL, 0, 'POINTS', 3, NULL, '2030-03-04 12:00:00+00');
INSERT INTO public.wheel_spin OVERRIDING SYSTEM VALUE VALUES (2, 1, 2, 1, 2, 2, 1, 'bo spins', '\xecd01ff797587473f02a380b98f34aeadb8d7491924aa7e4c83a92811bc77305', 0, 0, NULL, 0, 'POINTS', 3, NULL, '2030-03-04 12:00:00+00');
INSERT INTO public.wheel_win VALUES (1, 1, 1, 1, '\xb96dd1f40d0239ba03f38c13f62de0a56d8172d7d61a038b1995f0aa482aee1e');
INSERT INTO public.wheel_win VALUES (1, 1, 2, 1, '\xecd01ff797587473f02a380b98f34aeadb8d7491924aa7e4c83a92811bc77305');
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 1, 2, NULL, 'WON', NULL, 2, NULL, '2030-03-04 12:00:00+00', '\x372c4de5b92fbf308c2c54d475fee2a2', 'Bo', 'Party', 'Tier 0', 'Mug', '2690766a4d3f4a6a8a57b429157e2b00', false, true);
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, 1, 4, NULL, 'WON', NULL, 2, NULL, '2030-03-04 12:00:00+00', '\x47d3d3e0ee6f3b83964bd0449aaa7fe6', 'Cy', 'Party', 'Tier 0', 'Mug', '7ce67ef9123545918a83ec97053546a4', false, true);
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (5, 1, 1, 1, 3, NULL, 'WON', NULL, 2, NULL, '2030-03-04 12:00:00+00', '\xc87c8e70f0c6cb399d3affb2a1f0d822', 'Zelda Quill', 'Party', 'Tier 0', 'Mug', '379e9fb971c84c72b15cb4555b74fa9f', false, true);
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1, 1, NULL, 'CLAIMED', NULL, 2, NULL, '2030-03-04 12:00:00+00', '\x0279bd0f8cea47a4b3383e9879472ef8', 'Zelda Quill', 'Party', 'Tier 0', 'Mug', 'e9338c44f5254addac2ffceba1bafb16', true, true);
INSERT INTO public.winner OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, 1, 5, NULL, 'FORFEITED', 'Yves has left', 2, 3, '2030-03-04 12:00:00+00', '\xca5f6d9d720f1319e9c83b7f3a6a75df', 'Yves Guest', 'Party', 'Tier 0', 'Mug', 'a5520c453bfd4b4684a406526b7a021e', false, true);
SELECT pg_catalog.setval('public.activity_id_seq', 2, true);
SELECT pg_catalog.setval('public.api_key_id_seq', 1, true);
SELECT pg_catalog.setval('public.audit_entry_id_seq', 69, true);
SELECT pg_catalog.setval('public.award_id_seq', 2, true);
SELECT pg_catalog.setval('public.campaign_id_seq', 2, true);
SELECT pg_catalog.setval('public.cohort_gift_id_seq', 2, true);
SELECT pg_catalog.setval('public.day_gift_id_seq', 2, true);
SELECT pg_catalog.setval('public.dead_letter_id_seq', 1, false);
SELECT pg_catalog.setval('public.draw_id_seq', 1, true);
SELECT pg_catalog.setval('public.draw_series_id_seq', 1, true);
SELECT pg_catalog.setval('public.inbox_message_id_seq', 6, true);
SELECT pg_catalog.setval('public.journal_id_seq', 37, true);
SELECT pg_catalog.setval('public.luckyday_schema_version_id_seq', 33, true);
SELECT pg_catalog.setval('public.member_note_id_seq', 14, true);
SELECT pg_catalog.setval('public.member_number_seq', 2, true);
SELECT pg_catalog.setval('public.notification_id_seq', 6, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 5, true);
SELECT pg_catalog.setval('public.participant_id_seq', 5, true);
SELECT pg_catalog.setval('public.person_id_seq', 3, true);
SELECT pg_catalog.setval('public.point_multiplier_id_seq', 1, true);
SELECT pg_catalog.setval('public.prize_id_seq', 2, true);
SELECT pg_catalog.setval('public.shop_item_id_seq', 1, true);
SELECT pg_catalog.setval('public.shop_order_id_seq', 3, true);
SELECT pg_catalog.setval('public.task_id_seq', 3, true);
SELECT pg_catalog.setval('public.tier_id_seq', 2, true);
SELECT pg_catalog.setval('public.webhook_delivery_id_seq', 12, true);
SELECT pg_catalog.setval('public.webhook_id_seq', 1, true);
SELECT pg_catalog.setval('public.wheel_id_seq', 1, true);
SELECT pg_catalog.setval('public.wheel_slice_id_seq', 2, true);
SELECT pg_catalog.setval('public.wheel_spin_id_seq', 2, true);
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
ALTER TABLE ONLY public.award
    ADD CONSTRAINT award_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.award
    ADD CONSTRAINT award_prize_id_code_number_key UNIQUE (prize_id, code_number);
ALTER TABLE ONLY public.board_event
    ADD CONSTRAINT board_event_pkey PRIMARY KEY (activity_id, seq);
ALTER TABLE ONLY public.board_music
    ADD CONSTRAINT board_music_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.branding
    ADD CONSTRAINT branding_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.campaign_gift
    ADD CONSTRAINT campaign_gift_pkey PRIMARY KEY (campaign_id, member);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.campaign_step_gift
    ADD CONSTRAINT campaign_step_gift_pkey PRIMARY KEY (campaign_id, member, days);
ALTER TABLE ONLY public.campaign_step
    ADD CONSTRAINT campaign_step_pkey PRIMARY KEY (campaign_id, days);
ALTER TABLE ONLY public.channel_pause
    ADD CONSTRAINT channel_pause_pkey PRIMARY KEY (channel);
ALTER TABLE ONLY public.claim_deadline
    ADD CONSTRAINT claim_deadline_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.claim
    ADD CONSTRAINT claim_pkey PRIMARY KEY (winner_id);
ALTER TABLE ONLY public.code_pool
    ADD CONSTRAINT code_pool_pkey PRIMARY KEY (prize_id);
ALTER TABLE ONLY public.cohort_gift
    ADD CONSTRAINT cohort_gift_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.cohort_gift_skip
    ADD CONSTRAINT cohort_gift_skip_pkey PRIMARY KEY (cohort_gift_id, member);
ALTER TABLE ONLY public.day_chunk
    ADD CONSTRAINT day_chunk_pkey PRIMARY KEY (day, chunk);
ALTER TABLE ONLY public.day_gift
    ADD CONSTRAINT day_gift_pkey PRIMARY KEY (member, id);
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
ALTER TABLE ONLY public.draw_series_period
    ADD CONSTRAINT draw_series_period_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.draw_series_period
    ADD CONSTRAINT draw_series_period_series_id_starts_on_key UNIQUE (series_id, starts_on);
ALTER TABLE ONLY public.draw_series
    ADD CONSTRAINT draw_series_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.draw_series_tier
    ADD CONSTRAINT draw_series_tier_pkey PRIMARY KEY (series_id, "position");
ALTER TABLE ONLY public.entry_offer
    ADD CONSTRAINT entry_offer_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.entry_purchase
    ADD CONSTRAINT entry_purchase_pkey PRIMARY KEY (member_number, ledger_seq);
ALTER TABLE ONLY public.free_spin
    ADD CONSTRAINT free_spin_pkey PRIMARY KEY (member, wheel_id);
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_activity_id_device_hash_key UNIQUE (activity_id, device_hash);
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_pkey PRIMARY KEY (participant_id);
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_subscription_key_key UNIQUE (subscription_key);
ALTER TABLE ONLY public.idempotency_key
    ADD CONSTRAINT idempotency_key_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inbox_message
    ADD CONSTRAINT inbox_message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.joining
    ADD CONSTRAINT joining_key_key UNIQUE (key);
ALTER TABLE ONLY public.joining
    ADD CONSTRAINT joining_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_block
    ADD CONSTRAINT ledger_block_pkey PRIMARY KEY (day, block);
ALTER TABLE ONLY public.ledger_entry
    ADD CONSTRAINT ledger_entry_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.ledger_total
    ADD CONSTRAINT ledger_total_pkey PRIMARY KEY (day, kind);
ALTER TABLE ONLY public.luckyday_schema_version
    ADD CONSTRAINT luckyday_schema_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.member
    ADD CONSTRAINT member_id_key UNIQUE (id);
ALTER TABLE ONLY public.member_note
    ADD CONSTRAINT member_note_pkey PRIMARY KEY (member, ledger_length, id);
ALTER TABLE ONLY public.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.member_search
    ADD CONSTRAINT member_search_pkey PRIMARY KEY (member);
ALTER TABLE ONLY public.member_timer
    ADD CONSTRAINT member_timer_pkey PRIMARY KEY (member);
ALTER TABLE ONLY public.member_timer_scan
    ADD CONSTRAINT member_timer_scan_pkey PRIMARY KEY (only_row);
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
ALTER TABLE ONLY public.partial_insert
    ADD CONSTRAINT partial_insert_pkey PRIMARY KEY (activity_id);
ALTER TABLE ONLY public.participant_photo
    ADD CONSTRAINT participant_photo_id_key UNIQUE (id);
ALTER TABLE ONLY public.participant_photo
    ADD CONSTRAINT participant_photo_pkey PRIMARY KEY (participant_id);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_ticket_key UNIQUE (ticket);
ALTER TABLE ONLY public.person
    ADD CONSTRAINT person_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.picture
    ADD CONSTRAINT picture_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.point_multiplier
    ADD CONSTRAINT point_multiplier_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.prize_code
    ADD CONSTRAINT prize_code_code_key UNIQUE (code);
ALTER TABLE ONLY public.prize_code
    ADD CONSTRAINT prize_code_pkey PRIMARY KEY (prize_id, number);
ALTER TABLE ONLY public.prize
    ADD CONSTRAINT prize_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.replaced_rules
    ADD CONSTRAINT replaced_rules_pkey PRIMARY KEY (replaced_at);
ALTER TABLE ONLY public.report_state
    ADD CONSTRAINT report_state_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.rules_era
    ADD CONSTRAINT rules_era_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.rules_prize
    ADD CONSTRAINT rules_prize_pkey PRIMARY KEY (prize_id);
ALTER TABLE ONLY public.score_change
    ADD CONSTRAINT score_change_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.shop_item
    ADD CONSTRAINT shop_item_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.shop_order
    ADD CONSTRAINT shop_order_id_key UNIQUE (id);
ALTER TABLE ONLY public.shop_order
    ADD CONSTRAINT shop_order_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.site_continuity
    ADD CONSTRAINT site_continuity_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.spend
    ADD CONSTRAINT spend_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.task_progress
    ADD CONSTRAINT task_progress_pkey PRIMARY KEY (member, task_id);
ALTER TABLE ONLY public.task_total
    ADD CONSTRAINT task_total_pkey PRIMARY KEY (day, task_id);
ALTER TABLE ONLY public.tier
    ADD CONSTRAINT tier_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tombstone
    ADD CONSTRAINT tombstone_pkey PRIMARY KEY (kind, digest);
ALTER TABLE ONLY public.undone_entry
    ADD CONSTRAINT undone_entry_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.voided_entry
    ADD CONSTRAINT voided_entry_pkey PRIMARY KEY (member, seq);
ALTER TABLE ONLY public.webhook_delivery
    ADD CONSTRAINT webhook_delivery_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.wheel_member
    ADD CONSTRAINT wheel_member_pkey PRIMARY KEY (member, wheel_id);
ALTER TABLE ONLY public.wheel_period
    ADD CONSTRAINT wheel_period_commitment_key UNIQUE (commitment);
ALTER TABLE ONLY public.wheel_period
    ADD CONSTRAINT wheel_period_pkey PRIMARY KEY (wheel_id, number);
ALTER TABLE ONLY public.wheel
    ADD CONSTRAINT wheel_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.wheel_slice
    ADD CONSTRAINT wheel_slice_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.wheel_spin
    ADD CONSTRAINT wheel_spin_pkey PRIMARY KEY (wheel_id, seq);
ALTER TABLE ONLY public.wheel_win
    ADD CONSTRAINT wheel_win_pkey PRIMARY KEY (wheel_id, period, "position");
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_claim_token_key UNIQUE (claim_token);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_draw_id_participant_id_key UNIQUE (draw_id, participant_id);
ALTER TABLE ONLY public.winner
    ADD CONSTRAINT winner_pkey PRIMARY KEY (id);
CREATE INDEX activity_event_due ON public.activity USING btree (event_due_at) WHERE (event_due_at IS NOT NULL);
CREATE INDEX api_key_retry_secret_hashes ON public.api_key USING gin (retry_secret_hashes);
CREATE INDEX audit_entry_admin_id_idx ON public.audit_entry USING btree (admin_id) WHERE (admin_id IS NOT NULL);
CREATE INDEX audit_entry_member_id_idx ON public.audit_entry USING btree (member_id) WHERE (member_id IS NOT NULL);
CREATE INDEX audit_entry_mutation_id_idx ON public.audit_entry USING btree (mutation, id);
CREATE INDEX award_goods ON public.award USING btree (awarded_at) WHERE ((NOT is_code) AND (cancelled_at IS NULL));
CREATE INDEX award_pending ON public.award USING btree (prize_id, id) WHERE (is_code AND (code_number IS NULL) AND (cancelled_at IS NULL));
CREATE INDEX award_unclaimed ON public.award USING btree (prize_id) WHERE ((NOT is_code) AND (NOT is_unrecorded) AND (claimed_at IS NULL) AND (cancelled_at IS NULL));
CREATE INDEX board_music_id ON public.board_music USING btree (id);
CREATE INDEX cohort_gift_running ON public.cohort_gift USING btree (id) WHERE (status = 'RUNNING'::text);
CREATE INDEX dead_letter_id_idx ON public.dead_letter USING btree (id) WHERE (NOT announced);
CREATE INDEX dead_letter_id_idx1 ON public.dead_letter USING btree (id) WHERE (replayed_at IS NULL);
CREATE UNIQUE INDEX dead_letter_origin_md5_idx ON public.dead_letter USING btree (origin, md5(payload)) WHERE (kind IS NULL);
CREATE INDEX dead_letter_unreplayed_kind ON public.dead_letter USING btree (kind) WHERE (replayed_at IS NULL);
CREATE INDEX draw_activity ON public.draw USING btree (activity_id, id);
CREATE INDEX draw_record_amendment ON public.draw_record USING btree (activity_id, event_seq) WHERE (kind <> 'DRAW'::text);
CREATE INDEX draw_record_winner ON public.draw_record USING btree (winner_id) WHERE (winner_id IS NOT NULL);
CREATE UNIQUE INDEX draw_roll ON public.draw USING btree (activity_id, roll_id) WHERE (roll_id IS NOT NULL);
CREATE INDEX draw_scheduled ON public.draw USING btree (scheduled_for) WHERE (status = 'SCHEDULED'::text);
CREATE INDEX draw_series_period_unfinished ON public.draw_series_period USING btree (starts_on) WHERE (NOT is_finished);
CREATE INDEX draw_unfinished ON public.draw USING btree (activity_id) WHERE (status = ANY (ARRAY['SCHEDULED'::text, 'QUEUED'::text, 'COMMITTED'::text, 'FAILED'::text]));
CREATE INDEX entry_purchase_activity ON public.entry_purchase USING btree (activity_id, member_number);
CREATE UNIQUE INDEX guest_member ON public.guest USING btree (member_number, activity_id) WHERE (member_number IS NOT NULL);
CREATE INDEX inbox_message_member_id_idx ON public.inbox_message USING btree (member, id);
CREATE UNIQUE INDEX inbox_message_notification ON public.inbox_message USING btree (notification_id) WHERE (notification_id IS NOT NULL);
CREATE INDEX joining_replaced_keys ON public.joining USING gin (replaced_keys);
CREATE INDEX ledger_entry_filter ON public.ledger_entry USING btree (member, (((seq / 128))::integer), ((COALESCE(date, made_on) / 8)), kind) WHERE ((seq / 128) >= 4);
CREATE INDEX member_number_idx ON public.member USING btree (number) WHERE reminders;
CREATE INDEX member_search_backlog ON public.member USING btree (number) WHERE (NOT is_search_indexed);
CREATE INDEX member_search_trigrams ON public.member_search USING gin (trigrams) WITH (gin_pending_list_limit='512');
CREATE INDEX member_suspended ON public.member USING btree (number) WHERE suspended;
CREATE INDEX member_timer_due_at_member_idx ON public.member_timer USING btree (due_at, member) WHERE (due_at IS NOT NULL);
CREATE UNIQUE INDEX notification_member_date_channel_idx ON public.notification USING btree (member, date, channel) WHERE (member IS NOT NULL);
CREATE UNIQUE INDEX notification_winner_id_channel_idx ON public.notification USING btree (winner_id, channel) WHERE (occasion = 'WIN_VOIDED'::text);
CREATE INDEX notification_winner_id_idx ON public.notification USING btree (winner_id) WHERE (winner_id IS NOT NULL);
CREATE INDEX outbox_kind_due_at_idx ON public.outbox USING btree (kind, due_at);
CREATE INDEX participant_activity ON public.participant USING btree (activity_id, id);
CREATE INDEX participant_drawn ON public.participant USING btree (activity_id) WHERE ((seats > 0) OR forfeited);
CREATE INDEX participant_guest_phone ON public.participant USING btree (activity_id, "right"(regexp_replace(phone, '[^0-9]'::text, ''::text, 'g'::text), 8)) WHERE ((phone IS NOT NULL) AND (ref ^@ 'guest:'::text));
CREATE UNIQUE INDEX participant_member ON public.participant USING btree (member_number, activity_id) WHERE (member_number IS NOT NULL);
CREATE INDEX participant_mixed_case_ref ON public.participant USING btree (activity_id, lower(ref)) WHERE ((NOT (ref ^@ 'member:'::text)) AND (ref <> lower(ref)) AND (ref <> upper(ref)));
CREATE INDEX participant_original ON public.participant USING btree (original_id) WHERE (original_id IS NOT NULL);
CREATE INDEX participant_person ON public.participant USING btree (person_id) WHERE (person_id IS NOT NULL);
CREATE INDEX participant_self_declared ON public.participant USING btree (activity_id) WHERE self_declared_ref;
CREATE INDEX participant_suspended ON public.participant USING btree (activity_id) WHERE suspended;
CREATE UNIQUE INDEX person_email ON public.person USING btree (lower(email));
CREATE INDEX person_name ON public.person USING btree (lower(name), id);
CREATE INDEX tier_activity ON public.tier USING btree (activity_id, id);
CREATE INDEX webhook_delivery_occurred_at_idx ON public.webhook_delivery USING brin (occurred_at);
CREATE INDEX webhook_delivery_webhook_id_id_idx ON public.webhook_delivery USING btree (webhook_id, id);
CREATE INDEX webhook_delivery_webhook_id_id_idx1 ON public.webhook_delivery USING btree (webhook_id, id) WHERE (state <> 'SENT'::text);
CREATE UNIQUE INDEX wheel_period_current ON public.wheel_period USING btree (wheel_id) WHERE (ended_at IS NULL);
CREATE INDEX wheel_slice_wheel ON public.wheel_slice USING btree (wheel_id);
CREATE INDEX wheel_spin_member ON public.wheel_spin USING btree (member, id);
CREATE INDEX winner_activity ON public.winner USING btree (activity_id, id);
CREATE INDEX winner_forfeited ON public.winner USING btree (tier_id) WHERE (status = 'FORFEITED'::text);
CREATE INDEX winner_participant ON public.winner USING btree (participant_id);
CREATE INDEX winner_replaces ON public.winner USING btree (replaces_id) WHERE (replaces_id IS NOT NULL);
CREATE INDEX winner_tier ON public.winner USING btree (tier_id, id);
CREATE INDEX winner_unclaimed ON public.winner USING btree (activity_id, won_at) WHERE (status = 'WON'::text);
CREATE TRIGGER check_awards AFTER DELETE ON public.member FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('number', 'award', 'member');
CREATE TRIGGER check_awards AFTER DELETE ON public.prize FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('id', 'award', 'prize_id');
CREATE TRIGGER check_inserted_references AFTER INSERT ON public.award REFERENCING NEW TABLE AS inserted FOR EACH STATEMENT EXECUTE FUNCTION public.lock_award_references();
CREATE TRIGGER check_inserted_references AFTER INSERT ON public.participant REFERENCING NEW TABLE AS inserted FOR EACH STATEMENT WHEN ((current_setting('luckyday.references_checked'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public.lock_participant_references();
CREATE TRIGGER check_inserted_references AFTER INSERT ON public.shop_order REFERENCING NEW TABLE AS inserted FOR EACH STATEMENT EXECUTE FUNCTION public.lock_shop_order_references();
CREATE TRIGGER check_inserted_references AFTER INSERT ON public.wheel_spin REFERENCING NEW TABLE AS inserted FOR EACH STATEMENT EXECUTE FUNCTION public.lock_wheel_spin_references();
CREATE TRIGGER check_participants AFTER DELETE ON public.activity FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('id', 'participant', 'activity_id');
CREATE TRIGGER check_participants AFTER DELETE ON public.member FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('number', 'participant', 'member_number');
CREATE TRIGGER check_shop_orders AFTER DELETE ON public.shop_item FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('id', 'shop_order', 'item_id');
CREATE TRIGGER check_updated_references BEFORE UPDATE OF member, prize_id ON public.award FOR EACH ROW EXECUTE FUNCTION public.reject_reference_update();
CREATE TRIGGER check_updated_references AFTER UPDATE OF activity_id, member_number ON public.participant FOR EACH ROW WHEN (((new.activity_id <> old.activity_id) OR ((new.member_number IS DISTINCT FROM old.member_number) AND (new.member_number IS NOT NULL)))) EXECUTE FUNCTION public.lock_participant_references();
CREATE TRIGGER check_updated_references BEFORE UPDATE OF item_id ON public.shop_order FOR EACH ROW EXECUTE FUNCTION public.reject_reference_update();
CREATE TRIGGER check_updated_references BEFORE UPDATE OF member, wheel_id, period ON public.wheel_spin FOR EACH ROW EXECUTE FUNCTION public.reject_reference_update();
CREATE TRIGGER check_wheel_spins AFTER DELETE ON public.member FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('number', 'wheel_spin', 'member');
CREATE TRIGGER check_wheel_spins AFTER DELETE ON public.wheel_period FOR EACH ROW EXECUTE FUNCTION public.reject_if_referenced('wheel_id', 'wheel_spin', 'wheel_id');
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_background_id_fkey FOREIGN KEY (background_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_logo_id_fkey FOREIGN KEY (logo_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.audit_entry
    ADD CONSTRAINT audit_entry_api_key_id_fkey FOREIGN KEY (api_key_id) REFERENCES public.api_key(id);
ALTER TABLE ONLY public.award
    ADD CONSTRAINT award_prize_id_code_number_fkey FOREIGN KEY (prize_id, code_number) REFERENCES public.prize_code(prize_id, number);
ALTER TABLE ONLY public.board_event
    ADD CONSTRAINT board_event_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.board_music
    ADD CONSTRAINT board_music_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.branding
    ADD CONSTRAINT branding_logo_id_fkey FOREIGN KEY (logo_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_gift_prize_id_fkey FOREIGN KEY (gift_prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_gift_wheel_id_fkey FOREIGN KEY (gift_wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.campaign_step
    ADD CONSTRAINT campaign_step_campaign_id_fkey FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.campaign_step
    ADD CONSTRAINT campaign_step_gift_prize_id_fkey FOREIGN KEY (gift_prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.campaign_step
    ADD CONSTRAINT campaign_step_gift_wheel_id_fkey FOREIGN KEY (gift_wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.claim_deadline
    ADD CONSTRAINT claim_deadline_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.claim
    ADD CONSTRAINT claim_winner_id_fkey FOREIGN KEY (winner_id) REFERENCES public.winner(id);
ALTER TABLE ONLY public.code_pool
    ADD CONSTRAINT code_pool_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.cohort_gift
    ADD CONSTRAINT cohort_gift_gift_prize_id_fkey FOREIGN KEY (gift_prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.cohort_gift
    ADD CONSTRAINT cohort_gift_gift_wheel_id_fkey FOREIGN KEY (gift_wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.cohort_gift_skip
    ADD CONSTRAINT cohort_gift_skip_cohort_gift_id_fkey FOREIGN KEY (cohort_gift_id) REFERENCES public.cohort_gift(id);
ALTER TABLE ONLY public.day_gift
    ADD CONSTRAINT day_gift_member_fkey FOREIGN KEY (member) REFERENCES public.member(number);
ALTER TABLE ONLY public.draw
    ADD CONSTRAINT draw_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_pool
    ADD CONSTRAINT draw_pool_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_record
    ADD CONSTRAINT draw_record_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_record
    ADD CONSTRAINT draw_record_winner_id_fkey FOREIGN KEY (winner_id) REFERENCES public.winner(id);
ALTER TABLE ONLY public.draw_series_period
    ADD CONSTRAINT draw_series_period_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.draw_series_period
    ADD CONSTRAINT draw_series_period_series_id_fkey FOREIGN KEY (series_id) REFERENCES public.draw_series(id);
ALTER TABLE ONLY public.draw_series_tier
    ADD CONSTRAINT draw_series_tier_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.draw_series_tier
    ADD CONSTRAINT draw_series_tier_series_id_fkey FOREIGN KEY (series_id) REFERENCES public.draw_series(id);
ALTER TABLE ONLY public.draw
    ADD CONSTRAINT draw_tier_id_fkey FOREIGN KEY (tier_id) REFERENCES public.tier(id);
ALTER TABLE ONLY public.entry_offer
    ADD CONSTRAINT entry_offer_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.entry_purchase
    ADD CONSTRAINT entry_purchase_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.entry_purchase
    ADD CONSTRAINT entry_purchase_member_number_fkey FOREIGN KEY (member_number) REFERENCES public.member(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.free_spin
    ADD CONSTRAINT free_spin_member_fkey FOREIGN KEY (member) REFERENCES public.member(number);
ALTER TABLE ONLY public.free_spin
    ADD CONSTRAINT free_spin_wheel_id_fkey FOREIGN KEY (wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_member_number_fkey FOREIGN KEY (member_number) REFERENCES public.member(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.guest
    ADD CONSTRAINT guest_participant_id_fkey FOREIGN KEY (participant_id) REFERENCES public.participant(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.inbox_message
    ADD CONSTRAINT inbox_message_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES public.notification(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.joining
    ADD CONSTRAINT joining_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.member_search
    ADD CONSTRAINT member_search_member_fkey FOREIGN KEY (member) REFERENCES public.member(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.partial_insert
    ADD CONSTRAINT partial_insert_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.participant
    ADD CONSTRAINT participant_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.person(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.participant_photo
    ADD CONSTRAINT participant_photo_participant_id_fkey FOREIGN KEY (participant_id) REFERENCES public.participant(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.prize_code
    ADD CONSTRAINT prize_code_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.prize
    ADD CONSTRAINT prize_picture_id_fkey FOREIGN KEY (picture_id) REFERENCES public.picture(id);
ALTER TABLE ONLY public.rules_prize
    ADD CONSTRAINT rules_prize_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.shop_item
    ADD CONSTRAINT shop_item_gift_prize_id_fkey FOREIGN KEY (gift_prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.shop_item
    ADD CONSTRAINT shop_item_gift_wheel_id_fkey FOREIGN KEY (gift_wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.shop_order
    ADD CONSTRAINT shop_order_gift_wheel_id_fkey FOREIGN KEY (gift_wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_gift_prize_id_fkey FOREIGN KEY (gift_prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_gift_wheel_id_fkey FOREIGN KEY (gift_wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.task_progress
    ADD CONSTRAINT task_progress_member_fkey FOREIGN KEY (member) REFERENCES public.member(number);
ALTER TABLE ONLY public.task_progress
    ADD CONSTRAINT task_progress_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.task(id);
ALTER TABLE ONLY public.task_total
    ADD CONSTRAINT task_total_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.task(id);
ALTER TABLE ONLY public.tier
    ADD CONSTRAINT tier_activity_id_fkey FOREIGN KEY (activity_id) REFERENCES public.activity(id);
ALTER TABLE ONLY public.tier
    ADD CONSTRAINT tier_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.wheel_member
    ADD CONSTRAINT wheel_member_member_fkey FOREIGN KEY (member) REFERENCES public.member(number);
ALTER TABLE ONLY public.wheel_member
    ADD CONSTRAINT wheel_member_wheel_id_fkey FOREIGN KEY (wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.wheel_period
    ADD CONSTRAINT wheel_period_wheel_id_fkey FOREIGN KEY (wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.wheel_slice
    ADD CONSTRAINT wheel_slice_prize_id_fkey FOREIGN KEY (prize_id) REFERENCES public.prize(id);
ALTER TABLE ONLY public.wheel_slice
    ADD CONSTRAINT wheel_slice_wheel_id_fkey FOREIGN KEY (wheel_id) REFERENCES public.wheel(id);
ALTER TABLE ONLY public.wheel_spin
    ADD CONSTRAINT wheel_spin_member_award_seq_fkey FOREIGN KEY (member, award_seq) REFERENCES public.award(member, seq) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.wheel_win
    ADD CONSTRAINT wheel_win_wheel_id_period_fkey FOREIGN KEY (wheel_id, period) REFERENCES public.wheel_period(wheel_id, number);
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
