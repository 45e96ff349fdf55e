-- +goose Up

-- Whoever changes an activity or anything below it locks this row first.
CREATE TABLE activity (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name              text    NOT NULL,
    description       text    NOT NULL,
    status            text    NOT NULL DEFAULT 'DRAFT',
    method            text    NOT NULL,
    rehearsal         boolean NOT NULL,
    wins_per_person   integer NOT NULL,
    mask_names        boolean NOT NULL,
    label_column      text,
    presence_required boolean NOT NULL,
    columns           text[]  NOT NULL DEFAULT '{}',
    theme             text    NOT NULL,
    logo_id           text REFERENCES picture,
    background_id     text REFERENCES picture,
    board_key         text    NOT NULL UNIQUE,
    created_at        timestamptz NOT NULL,
    published_at      timestamptz,
    closed_at         timestamptz,

    participant_count integer NOT NULL DEFAULT 0,
    head_count        integer NOT NULL DEFAULT 0,
    -- Each rises whenever what it names may have changed.
    pool_version      bigint  NOT NULL DEFAULT 1,
    winners_version   bigint  NOT NULL DEFAULT 1,

    ticket_salt       bytea   NOT NULL,
    -- The next SERVER_SEED draw's secret, and the site's epoch when it was made. After a restore
    -- it may be one that the lost future revealed.
    seed              bytea,
    seed_epoch        text,
    chain_length      integer NOT NULL DEFAULT 0,
    chain_head        text    NOT NULL,
    last_draw_id      bigint,

    seq               integer NOT NULL DEFAULT 0,
    -- When a burst last made an event, and when the one that is held back is due.
    burst_at          timestamptz,
    event_due_at      timestamptz,
    stage_tier_id     bigint,
    stage_count       integer,
    stage_rolling     boolean NOT NULL DEFAULT false
);
CREATE INDEX activity_event_due ON activity (event_due_at) WHERE event_due_at IS NOT NULL;

CREATE TABLE tier (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    activity_id  bigint  NOT NULL REFERENCES activity,
    name         text    NOT NULL,
    prize_id     bigint  NOT NULL REFERENCES prize,
    quantity     integer NOT NULL,
    restriction  jsonb,
    held         integer NOT NULL DEFAULT 0 CHECK (held >= 0),
    reserved     integer NOT NULL DEFAULT 0 CHECK (reserved >= 0),
    -- The pool last drawn from, which serves again while the activity's pool_version is this one.
    pool_hash    text,
    pool_version bigint  NOT NULL DEFAULT 0,
    CONSTRAINT tier_not_overdrawn CHECK (held + reserved <= quantity)
);
CREATE INDEX tier_activity ON tier (activity_id, id);

CREATE FUNCTION ticket_of(salt bytea, activity_id bigint, ref text) RETURNS bytea LANGUAGE sql STABLE
RETURN substr(sha256(salt || convert_to(activity_id::text || ':' || ref, 'UTF8')), 1, 16);

CREATE TABLE participant (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    activity_id   bigint  NOT NULL REFERENCES activity,
    weight        integer NOT NULL,
    -- The part of the weight that was paid for.
    bought        integer NOT NULL DEFAULT 0,
    -- The seats held now.
    seats         integer NOT NULL DEFAULT 0 CHECK (seats >= 0),
    excluded      boolean NOT NULL DEFAULT false,
    present       boolean NOT NULL DEFAULT false,
    forfeited     boolean NOT NULL DEFAULT false,
    -- ticket_of the ref, so this also keeps refs unique within an activity.
    ticket        bytea   NOT NULL UNIQUE,
    ref           text    NOT NULL,
    name          text    NOT NULL,
    email         text,
    phone         text,
    member_number bigint REFERENCES member,
    person_id     bigint REFERENCES person ON DELETE SET NULL,
    attributes    jsonb   NOT NULL DEFAULT '{}'
);
CREATE INDEX participant_activity ON participant (activity_id, id);
CREATE INDEX participant_drawn ON participant (activity_id) WHERE seats > 0 OR forfeited;
CREATE UNIQUE INDEX participant_member ON participant (member_number, activity_id) WHERE member_number IS NOT NULL;
CREATE INDEX participant_person ON participant (person_id) WHERE person_id IS NOT NULL;

CREATE TABLE draw (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    activity_id     bigint  NOT NULL REFERENCES activity,
    tier_id         bigint  NOT NULL REFERENCES tier,
    status          text    NOT NULL,
    reason          text,
    count           integer NOT NULL,
    method          text    NOT NULL,
    participant_ids bigint[],
    -- The forfeited win that a redraw is for.
    replaces_id     bigint,
    -- Its place in the activity's queue; null while it is scheduled.
    turn            integer,
    manifest_hash   text,
    pool_size       integer,
    beacon_round    bigint,
    beacon_due_at   timestamptz,
    requested_at    timestamptz NOT NULL,
    scheduled_for   timestamptz,
    completed_at    timestamptz
);
CREATE INDEX draw_activity ON draw (activity_id, id);
CREATE INDEX draw_unfinished ON draw (activity_id) WHERE status IN ('SCHEDULED', 'QUEUED', 'COMMITTED', 'FAILED');
CREATE INDEX draw_scheduled ON draw (scheduled_for) WHERE status = 'SCHEDULED';

CREATE TABLE winner (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    activity_id    bigint NOT NULL REFERENCES activity,
    tier_id        bigint NOT NULL REFERENCES tier,
    draw_id        bigint NOT NULL REFERENCES draw,
    participant_id bigint NOT NULL REFERENCES participant,
    replaces_id    bigint REFERENCES winner,
    status         text   NOT NULL DEFAULT 'WON',
    reason         text,
    -- The board's events that gave and took the seat.
    won_seq        integer NOT NULL,
    lost_seq       integer,
    won_at         timestamptz NOT NULL,
    ticket         bytea  NOT NULL,
    name           text   NOT NULL,
    activity_name  text   NOT NULL,
    tier_name      text   NOT NULL,
    prize_name     text   NOT NULL,
    claim_token    text   NOT NULL UNIQUE DEFAULT replace(gen_random_uuid()::text, '-', ''),
    UNIQUE (draw_id, participant_id)
);
CREATE INDEX winner_activity ON winner (activity_id, id);
CREATE INDEX winner_tier ON winner (tier_id, id);
CREATE INDEX winner_participant ON winner (participant_id);
CREATE INDEX winner_forfeited ON winner (tier_id) WHERE status = 'FORFEITED';
CREATE INDEX winner_replaces ON winner (replaces_id) WHERE replaces_id IS NOT NULL;

-- Every pool that a manifest names, as docs/proof.md encodes it.
CREATE TABLE draw_pool (
    activity_id bigint NOT NULL REFERENCES activity,
    hash        text   NOT NULL,
    entries     bytea  NOT NULL,
    PRIMARY KEY (activity_id, hash)
);
-- Tickets are random, so compressing them is wasted work.
ALTER TABLE draw_pool ALTER COLUMN entries SET STORAGE EXTERNAL;

-- The chain: manifests, forfeits, voids and changes of rules.
CREATE TABLE draw_record (
    activity_id bigint  NOT NULL REFERENCES activity,
    position    integer NOT NULL,
    hash        text    NOT NULL UNIQUE,
    kind        text    NOT NULL,
    body        jsonb   NOT NULL,
    winner_id   bigint REFERENCES winner,
    -- The tickets that a manifest excludes, kept only while it awaits its round.
    excluded    bytea[],
    created_at  timestamptz NOT NULL,
    PRIMARY KEY (activity_id, position)
);

CREATE TABLE board_event (
    activity_id bigint  NOT NULL REFERENCES activity,
    seq         integer NOT NULL,
    kind        text    NOT NULL,
    draw_id     bigint,
    winner_id   bigint,
    PRIMARY KEY (activity_id, seq)
);
