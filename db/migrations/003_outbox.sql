-- +goose Up

-- Jobs that are not finished. A job's row is deleted when it succeeds or becomes a dead letter.
CREATE TABLE outbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind        text  NOT NULL,
    key         text  NOT NULL,
    payload     jsonb NOT NULL,
    traceparent text  NOT NULL DEFAULT '',
    state       text  NOT NULL DEFAULT 'ready' CHECK (state IN ('ready', 'relayed', 'running')),
    -- When somebody must act. Ready: the job may start. Relayed: Kafka has had its chance.
    -- Running: the worker has stopped renewing its lease.
    due_at      timestamptz NOT NULL,
    -- Failed attempts.
    attempts    integer NOT NULL DEFAULT 0,
    -- Rises with each claim, so that a worker that lost its lease cannot record a failure.
    claims      integer NOT NULL DEFAULT 0,
    created_at  timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
CREATE INDEX ON outbox (kind, due_at);

CREATE TABLE dead_letter (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    queue       text NOT NULL,
    -- Null for a Kafka message that was not a job.
    kind        text,
    key         text NOT NULL,
    payload     text NOT NULL,
    reason      text NOT NULL,
    attempts    integer NOT NULL,
    origin      text NOT NULL,
    -- Whether the dead-letter topic has its copy.
    announced   boolean NOT NULL DEFAULT false,
    failed_at   timestamptz NOT NULL DEFAULT now(),
    replayed_at timestamptz
);
CREATE INDEX ON dead_letter (id) WHERE NOT announced;
CREATE INDEX ON dead_letter (id) WHERE replayed_at IS NULL;
-- Kafka may deliver an unreadable message again.
CREATE UNIQUE INDEX ON dead_letter (origin, md5(payload)) WHERE kind IS NULL;
