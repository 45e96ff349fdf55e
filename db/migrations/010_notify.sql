-- +goose Up

-- It has no row until an admin changes something.
CREATE TABLE notification_settings (
    only_row            boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    language            text    NOT NULL,
    reminder_hours      integer NOT NULL,
    send_from_sandbox   boolean NOT NULL,
    send_for_rehearsals boolean NOT NULL
);

-- The templates whose built-in wording was replaced.
CREATE TABLE message_template (
    id      text PRIMARY KEY,
    subject text NOT NULL,
    body    text NOT NULL
);

-- One message on one channel. It holds no name or address: those are read when it is sent.
CREATE TABLE notification (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    occasion       text NOT NULL,
    channel        text NOT NULL,
    -- Set for a win.
    winner_id      bigint,
    -- Set for a reminder.
    member         bigint,
    date           integer,
    streak_ends_at timestamptz,
    -- An admin asked for it, so it goes out even from a rehearsal or a sandbox.
    requested      boolean NOT NULL DEFAULT false,
    state          text    NOT NULL,
    detail         text    NOT NULL DEFAULT '',
    attempts       integer NOT NULL DEFAULT 0,
    created_at     timestamptz NOT NULL DEFAULT now(),
    sent_at        timestamptz
);
CREATE INDEX ON notification (winner_id) WHERE winner_id IS NOT NULL;
-- This is what sends a reminder once.
CREATE UNIQUE INDEX ON notification (member, date, channel) WHERE member IS NOT NULL;

CREATE TABLE inbox_message (
    id         bigint PRIMARY KEY REFERENCES notification ON DELETE CASCADE,
    member     bigint NOT NULL,
    occasion   text NOT NULL,
    title      text NOT NULL,
    body       text NOT NULL,
    url        text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    read_at    timestamptz
);
CREATE INDEX ON inbox_message (member, id);

-- A sign-in changes neither column, so it never has to touch this index.
CREATE INDEX ON member (number) WHERE reminders;

CREATE TABLE webhook (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url              text    NOT NULL,
    description      text    NOT NULL,
    events           text[]  NOT NULL,
    enabled          boolean NOT NULL,
    secret           text    NOT NULL,
    old_secret       text    NOT NULL DEFAULT '',
    old_secret_until timestamptz NOT NULL DEFAULT 'epoch',
    created_at       timestamptz NOT NULL DEFAULT now()
);

-- One event for one webhook, as numbers. A foreign key would cost a look-up for each sign-in, so the
-- rows of a deleted webhook stay, out of reach, until they are pruned.
CREATE TABLE webhook_delivery (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    webhook_id      bigint NOT NULL,
    occurred_at     timestamptz NOT NULL,
    member          bigint  NOT NULL,
    value           bigint  NOT NULL,
    subject         bigint  NOT NULL,
    attempted_at    timestamptz,
    date            integer NOT NULL,
    attempts        integer NOT NULL DEFAULT 0,
    response_status integer,
    type            text NOT NULL,
    state           text NOT NULL DEFAULT 'PENDING',
    detail          text NOT NULL DEFAULT ''
);
CREATE INDEX ON webhook_delivery (webhook_id, id);
CREATE INDEX ON webhook_delivery (webhook_id, id) WHERE state <> 'SENT';
CREATE INDEX ON webhook_delivery USING brin (occurred_at);
