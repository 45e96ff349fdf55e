-- +goose Up

-- Whoever changes a series or opens one of its periods locks this row first.
CREATE TABLE draw_series (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name                  text    NOT NULL,
    description           text    NOT NULL,
    period                text    NOT NULL,
    status                text    NOT NULL,
    method                text    NOT NULL,
    mask_names            boolean NOT NULL,
    claim_within_hours    integer NOT NULL,
    min_days              integer NOT NULL,
    make_ups_count        boolean NOT NULL,
    weight_by_days_signed boolean NOT NULL,
    sit_out_periods       integer NOT NULL,
    draw_delay_hours      integer NOT NULL,
    review_days           integer NOT NULL,
    -- The first day of the next period to open.
    next_starts_on        integer NOT NULL,
    created_at            timestamptz NOT NULL
);

CREATE TABLE draw_series_tier (
    series_id                bigint  NOT NULL REFERENCES draw_series,
    position                 integer NOT NULL,
    name                     text    NOT NULL,
    prize_id                 bigint  NOT NULL REFERENCES prize,
    quantity                 integer NOT NULL,
    open_to_previous_winners boolean NOT NULL,
    PRIMARY KEY (series_id, position)
);

-- One period, with the terms that its series had when it opened. Its activity's lock guards it.
CREATE TABLE draw_series_period (
    activity_id           bigint PRIMARY KEY REFERENCES activity,
    series_id             bigint  NOT NULL REFERENCES draw_series,
    starts_on             integer NOT NULL,
    ends_on               integer NOT NULL,
    min_days              integer NOT NULL CHECK (min_days BETWEEN 1 AND ends_on - starts_on + 1),
    make_ups_count        boolean NOT NULL,
    weight_by_days_signed boolean NOT NULL,
    sit_out_periods       integer NOT NULL,
    draw_delay_hours      integer NOT NULL,
    review_days           integer NOT NULL,
    -- Both are set by the transaction that adds the qualifiers.
    pool_fixed_at         timestamptz,
    qualifier_count       integer,
    -- The activity's seq when the scheduler last processed it. Only a later event can require another draw.
    processed_seq         integer NOT NULL DEFAULT 0,
    -- Set once the scheduler has seen the activity closed.
    is_finished           boolean NOT NULL DEFAULT false,
    -- Set while only review_days keep the activity open, in calendar time.
    closes_at             timestamptz,
    -- A series.Failure.
    failure               text,
    -- Set after a failed attempt, in real time.
    retry_at              timestamptz,
    UNIQUE (series_id, starts_on)
);
CREATE INDEX draw_series_period_unfinished ON draw_series_period (starts_on) WHERE NOT is_finished;

-- An activity.PoolSource, whose members are added when a scheduled draw executes.
ALTER TABLE draw ADD COLUMN pool_source jsonb, ADD COLUMN is_pool_imported boolean NOT NULL DEFAULT false;
