-- +goose Up

-- The one row that describes this installation.
CREATE TABLE site (
    only_row         boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- New after each restore, so that nothing left in Redis or Kafka from before is believed.
    epoch            text    NOT NULL,
    sandbox          boolean NOT NULL,
    -- Signs tokens unless the operator gives a secret.
    jwt_secret       text    NOT NULL,
    settings_version bigint  NOT NULL DEFAULT 1,
    clock_stopped_at timestamptz CHECK (sandbox OR clock_stopped_at IS NULL)
);

CREATE TABLE idempotency_key (
    scope      text  NOT NULL,
    -- The SHA-256 of the client's key, in hex.
    key        text  NOT NULL,
    input_hash bytea NOT NULL,
    result     jsonb,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (scope, key)
);

-- Events that are committed and not yet folded: one row a transaction, deleted by the fold.
CREATE TABLE journal (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    events     bytea NOT NULL
);
-- Rows live for a moment, so compressing them is wasted work.
ALTER TABLE journal ALTER COLUMN events SET STORAGE EXTERNAL;
