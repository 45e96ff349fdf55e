-- +goose Up

-- The API key whose request wrote the entry. Like the member, it has no foreign key.
ALTER TABLE ledger_entry ADD COLUMN api_key_id bigint;

-- Every grant stores a key permanently, so the row holds only truncated hashes and ids.
ALTER TABLE idempotency_key RENAME TO old_idempotency_key;
ALTER INDEX idempotency_key_pkey RENAME TO old_idempotency_key_pkey;
CREATE TABLE idempotency_key (
    -- The first 16 bytes of SHA-256(SHA-256(the client's key) || scope).
    id         uuid   NOT NULL,
    -- The first 8 bytes of the SHA-256 of the input's JSON.
    input_hash bigint NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- The number of the member that the write applied to, so that a retry can detect an erasure.
    member     bigint,
    result     json
);

-- A per-member scope now ends with the member's id instead of the number, which an erasure changes.
-- A result that is a ledger entry is now its seq. The client's encoding yields the bytes that the program hashes.
INSERT INTO idempotency_key (id, input_hash, created_at, member, result)
SELECT
    left(encode(sha256(key_hash || convert_to(coalesce(parts[1] || ':' || member.id, scope), pg_client_encoding())), 'hex'), 32)::uuid,
    ('x' || left(encode(input_hash, 'hex'), 16))::bit(64)::bigint,
    created_at,
    coalesce(parts[2], result ->> 'Member')::bigint,
    coalesce(result -> 'Seq', result)::json
FROM old_idempotency_key
CROSS JOIN LATERAL regexp_match(scope, '^(buyFreeze|DRAW_ENTRY|task \d+)(?::| of member )(\d+)$') AS parts
-- Schema 10 also admits keys that were stored as text instead of as a hash.
CROSS JOIN LATERAL (SELECT CASE WHEN key ~ '^[0-9a-f]{64}$' THEN decode(key, 'hex') ELSE sha256(convert_to(key, 'UTF8')) END) AS hashed (key_hash)
LEFT JOIN member ON member.number = parts[2]::bigint
-- The per-member keys of an erased member can no longer be looked up.
WHERE parts IS NULL OR member.id IS NOT NULL;

DROP TABLE old_idempotency_key;
ALTER TABLE idempotency_key ADD PRIMARY KEY (id);
