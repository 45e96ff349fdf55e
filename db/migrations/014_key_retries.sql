-- +goose Up

-- A retried createApiKey cannot return the first secret, which is not stored, so it adds another to the same key.
ALTER TABLE api_key ADD COLUMN retry_secret_hashes bytea[];
CREATE INDEX api_key_retry_secret_hashes ON api_key USING gin (retry_secret_hashes);

-- The key that a mutation created or revoked. api_key_id is the key that sent it.
ALTER TABLE audit_entry ADD COLUMN target_key_id bigint;
UPDATE audit_entry SET target_key_id = api_key.id FROM api_key
WHERE mutation = 'revokeApiKey' AND arguments #>> '{input,apiKeyId}' = api_key.id::text;
