-- +goose Up

CREATE TABLE api_key (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text   NOT NULL,
    -- The secret is random and long, so a fast hash is as good as a slow one.
    secret_hash bytea  NOT NULL UNIQUE,
    scopes      text[] NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz,
    revoked_at  timestamptz
);

CREATE TABLE audit_entry (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at         timestamptz NOT NULL DEFAULT now(),
    -- The subject of an admin's token, or else the key that was used.
    admin_id   text,
    api_key_id bigint REFERENCES api_key,
    mutation   text  NOT NULL,
    -- The member acted on: apart from the other arguments, so that erasure can find it.
    member_id  text,
    arguments  jsonb NOT NULL,
    outcome    text  NOT NULL,
    request_id text  NOT NULL
);
CREATE INDEX ON audit_entry (member_id) WHERE member_id IS NOT NULL;
CREATE INDEX ON audit_entry (admin_id) WHERE admin_id IS NOT NULL;
CREATE INDEX ON audit_entry (mutation, id);
