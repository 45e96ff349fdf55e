-- +goose Up

-- Paid to a member who wins the prize in a draw.
ALTER TABLE prize ADD COLUMN points bigint NOT NULL DEFAULT 0 CHECK (points >= 0);

-- A prize of codes has one row, whose lock serializes the issue of its codes.
CREATE TABLE code_pool (
    prize_id     bigint PRIMARY KEY REFERENCES prize ON DELETE CASCADE,
    added_count  integer NOT NULL,
    -- The codes numbered 1 to issued_count have been issued.
    issued_count integer NOT NULL CHECK (issued_count BETWEEN 0 AND added_count)
) WITH (fillfactor = 20);

CREATE TABLE prize_code (
    prize_id bigint  NOT NULL REFERENCES prize ON DELETE CASCADE,
    -- From 1 to the pool's added_count. A code that a restore holds is outside the pool, and counts down from -1.
    number   integer NOT NULL,
    code     text COLLATE "C" NOT NULL UNIQUE,
    PRIMARY KEY (prize_id, number)
);

CREATE TABLE award (
    -- Orders the awards of all members.
    id                   bigint GENERATED ALWAYS AS IDENTITY,
    member               bigint NOT NULL,
    seq                  bigint NOT NULL,
    prize_id             bigint NOT NULL,
    prize_name           text   NOT NULL,
    source_kind          text   NOT NULL,
    source_id            bigint NOT NULL,
    source_title         text   NOT NULL,
    date                 integer,
    awarded_at           timestamptz NOT NULL,
    -- False for goods, which stay goods when their prize gets codes.
    is_code              boolean NOT NULL DEFAULT false,
    code_number          integer,
    -- True while it is unknown whether the goods were handed over.
    is_unrecorded        boolean NOT NULL DEFAULT false,
    cancelled_at         timestamptz,
    delivery             jsonb,
    claimed_at           timestamptz,
    handed_over_at       timestamptz,
    claimed_by_hand_over boolean NOT NULL DEFAULT false,
    PRIMARY KEY (member, seq),
    -- Issues a code once.
    UNIQUE (prize_id, code_number),
    FOREIGN KEY (prize_id, code_number) REFERENCES prize_code
);
CREATE INDEX award_pending ON award (prize_id, id) WHERE is_code AND code_number IS NULL AND cancelled_at IS NULL;
CREATE INDEX award_unclaimed ON award (prize_id) WHERE NOT is_code AND NOT is_unrecorded AND claimed_at IS NULL AND cancelled_at IS NULL;
CREATE INDEX award_goods ON award (awarded_at) WHERE NOT is_code AND cancelled_at IS NULL;

-- +goose StatementBegin
CREATE FUNCTION lock_award_references() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM lock_referenced_members(ARRAY (SELECT DISTINCT member FROM inserted ORDER BY member));
    PERFORM FROM (SELECT DISTINCT prize_id FROM inserted) AS referenced
    WHERE NOT EXISTS (SELECT FROM prize WHERE id = referenced.prize_id FOR KEY SHARE);
    IF FOUND THEN
        RAISE foreign_key_violation USING MESSAGE = 'award references a prize that does not exist';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER check_inserted_references AFTER INSERT ON award REFERENCING NEW TABLE AS inserted
    FOR EACH STATEMENT EXECUTE FUNCTION lock_award_references();
CREATE TRIGGER check_updated_references BEFORE UPDATE OF member, prize_id ON award FOR EACH ROW EXECUTE FUNCTION reject_reference_update();
CREATE TRIGGER check_awards AFTER DELETE ON member FOR EACH ROW EXECUTE FUNCTION reject_if_referenced('number', 'award', 'member');
CREATE TRIGGER check_awards AFTER DELETE ON prize FOR EACH ROW EXECUTE FUNCTION reject_if_referenced('id', 'award', 'prize_id');

CREATE TABLE free_spin (
    member   bigint  NOT NULL REFERENCES member,
    wheel_id bigint  NOT NULL,
    count    integer NOT NULL CHECK (count >= 0),
    PRIMARY KEY (member, wheel_id)
);

-- The prizes that the rules in force give. The rules are JSON, which no foreign key reaches.
CREATE TABLE rules_prize (prize_id bigint PRIMARY KEY REFERENCES prize);

-- True once the prize's points or code went to the winner, who is a member. The win is then final.
ALTER TABLE claim ADD COLUMN paid boolean NOT NULL DEFAULT false;

-- False for the existing wins. The organiser pays those, so points or codes that their prize gets later do not apply.
ALTER TABLE winner ADD COLUMN is_payable boolean NOT NULL DEFAULT false;
ALTER TABLE winner ALTER COLUMN is_payable SET DEFAULT true;

-- With member, identifies the award that a notification is about.
ALTER TABLE notification ADD COLUMN award_seq bigint;

-- A message about an award or an order is written with its cause, so it needs no notification to deliver it.
ALTER TABLE inbox_message DROP CONSTRAINT inbox_message_id_fkey, ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY,
    ADD COLUMN notification_id bigint REFERENCES notification ON DELETE CASCADE;
UPDATE inbox_message SET notification_id = id;
CREATE UNIQUE INDEX inbox_message_notification ON inbox_message (notification_id) WHERE notification_id IS NOT NULL;
SELECT setval('inbox_message_id_seq', nextval('notification_id_seq'));

ALTER TABLE task RENAME COLUMN points TO gift_points;
ALTER TABLE task DROP CONSTRAINT task_points_check,
    ADD COLUMN gift_freezes integer NOT NULL DEFAULT 0, ADD COLUMN gift_prize_id bigint REFERENCES prize,
    ADD COLUMN gift_spins integer NOT NULL DEFAULT 0, ADD COLUMN gift_wheel_id bigint;

ALTER TABLE campaign ADD COLUMN gift_spins integer NOT NULL DEFAULT 0, ADD COLUMN gift_wheel_id bigint;

-- A campaign's prize was only a label until now. Whether it was handed over is not recorded.
INSERT INTO award (member, seq, prize_id, prize_name, source_kind, source_id, source_title, date, awarded_at, is_unrecorded)
SELECT member, row_number() OVER (PARTITION BY member ORDER BY granted_at, campaign_id), prize.id, prize.name, 'CAMPAIGN', campaign_id, title, date, granted_at, true
FROM campaign_gift JOIN campaign ON campaign.id = campaign_id JOIN prize ON prize.id = gift_prize_id JOIN member ON member.number = campaign_gift.member
ORDER BY granted_at, member, campaign_id;
