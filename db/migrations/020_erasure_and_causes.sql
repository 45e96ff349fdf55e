-- +goose Up

-- The reason and parameters of `reason`, from which the console words it. Null for an unexpected error.
ALTER TABLE dead_letter ADD COLUMN cause jsonb;

ALTER TABLE participant
    -- The first row of a chain of copies; null for an original. It has no foreign key, because it only groups them.
    ADD COLUMN original_id bigint,
    -- For an erased participant, ticket_of each key by which a roster row may name them.
    ADD COLUMN erased_identities bytea[];
CREATE INDEX participant_original ON participant (original_id) WHERE original_id IS NOT NULL;

-- Release 0.1.0 wrote no tombstones, but only an erasure leaves a ledger without its member.
INSERT INTO tombstone (kind, digest)
SELECT 'member', tombstone_digest(jwt_secret, ledger_entry.member, extract(epoch FROM ledger_entry.created_at)::text)
FROM ledger_entry, site
WHERE seq = 1 AND NOT EXISTS (SELECT FROM member WHERE number = ledger_entry.member)
ON CONFLICT DO NOTHING;
