-- +goose Up

-- These columns are null unless they apply, so they add nothing to an ordinary entry.
ALTER TABLE ledger_entry
    -- The last day of the points that the entry earned or reversed. It is -1 in the existing rows
    -- for which it is unknown.
    ADD COLUMN expires_on   integer DEFAULT -1,
    -- The change of the member's pending points, and the day on which those become available.
    ADD COLUMN pending      bigint,
    ADD COLUMN available_on integer,
    -- The entry that a reversal or a refund undoes, in whole or in part.
    ADD COLUMN original_seq bigint,
    -- The parts of a reversal that were not taken: the balance was too low, or they had expired.
    ADD COLUMN shortfall    bigint,
    ADD COLUMN expired      bigint,
    -- By last day: a reversal's expired points, or the points that a refund gave back after that day.
    ADD COLUMN expired_lots bytea;
ALTER TABLE ledger_entry ALTER COLUMN expires_on DROP DEFAULT;

-- The audit log has the expiresOn and neverExpires of each grant, but not its entry. A member's calls and entries with
-- one amount are paired in order. A retry adds a call, and the pairs then hold only if all those calls agree.
WITH grant_call AS (
    SELECT id, member_id, regexp_replace(arguments #>> '{input,amount}', '\.0+$', '') AS amount, CASE
        WHEN arguments #>> '{input,neverExpires}' = 'true' THEN 0
        ELSE coalesce((arguments #>> '{input,expiresOn}')::date - DATE '1970-01-01', -1)
    END AS expires_on
    FROM audit_entry WHERE mutation = 'grantPoints' AND outcome = 'OK'
), numbered_call AS (
    SELECT member_id, amount, expires_on, row_number() OVER (same_amount ORDER BY id) AS index, count(*) OVER same_amount AS count,
        min(expires_on) OVER same_amount = max(expires_on) OVER same_amount AS do_all_agree
    FROM grant_call WINDOW same_amount AS (PARTITION BY member_id, amount)
), numbered_entry AS (
    SELECT member, seq, member.id AS member_id, amount::text, row_number() OVER (same_amount ORDER BY seq) AS index, count(*) OVER same_amount AS count
    FROM ledger_entry JOIN member ON number = ledger_entry.member
    WHERE kind = 'GRANT' AND member.id IN (SELECT member_id FROM grant_call WHERE expires_on <> -1)
    WINDOW same_amount AS (PARTITION BY member, amount)
)
UPDATE ledger_entry SET expires_on = nullif(c.expires_on, 0)
FROM numbered_entry e JOIN numbered_call c USING (member_id, amount, index)
WHERE (ledger_entry.member, ledger_entry.seq) = (e.member, e.seq) AND c.expires_on <> -1
    AND (c.count = e.count OR c.count > e.count AND c.do_all_agree);

-- How much of a ledger entry has been reversed or refunded so far.
CREATE TABLE undone_entry (
    member bigint NOT NULL,
    seq    bigint NOT NULL,
    amount bigint NOT NULL CHECK (amount > 0),
    PRIMARY KEY (member, seq)
);
INSERT INTO undone_entry SELECT member, seq, -amount FROM spend JOIN ledger_entry USING (member, seq) WHERE refunded AND amount < 0;
ALTER TABLE spend DROP COLUMN refunded;

ALTER TABLE member
    -- Points that are not available yet: [{amount, availableOn, lastDay}], by availableOn.
    ADD COLUMN pending_lots jsonb,
    ADD COLUMN suspended    boolean NOT NULL DEFAULT false;
CREATE INDEX member_suspended ON member (number) WHERE suspended;

-- True while the member who is or holds the participant is suspended. It is final once the activity closes.
ALTER TABLE participant ADD COLUMN suspended boolean NOT NULL DEFAULT false;
CREATE INDEX participant_suspended ON participant (activity_id) WHERE suspended;
