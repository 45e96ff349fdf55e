-- +goose Up

-- How people join an activity by link.
CREATE TABLE joining (
    activity_id  bigint PRIMARY KEY REFERENCES activity ON DELETE CASCADE,
    key          text    NOT NULL UNIQUE,
    mode         text    NOT NULL,
    capacity     integer NOT NULL,
    allow_guests boolean NOT NULL,
    asks         text[]  NOT NULL,
    locked       boolean NOT NULL,
    -- Every join there has been, so never less than those who count towards the capacity.
    joins        integer NOT NULL DEFAULT 0
);

-- The phone that holds an entry. Only a hash of its secret is kept.
CREATE TABLE guest (
    participant_id bigint PRIMARY KEY REFERENCES participant ON DELETE CASCADE,
    activity_id    bigint NOT NULL,
    -- Null once the entry has been released, until somebody joins as that person again.
    device_hash    bytea,
    -- Who was signed in. It does not link the participant to them.
    member_number  bigint REFERENCES member ON DELETE CASCADE,
    joined_at      timestamptz,
    UNIQUE (activity_id, device_hash)
);
CREATE UNIQUE INDEX guest_member ON guest (member_number, activity_id) WHERE member_number IS NOT NULL;

CREATE TABLE entry_offer (
    activity_id    bigint PRIMARY KEY REFERENCES activity ON DELETE CASCADE,
    price          bigint  NOT NULL CHECK (price > 0),
    max_per_member integer NOT NULL
);

CREATE TABLE entry_purchase (
    member_number  bigint  NOT NULL REFERENCES member ON DELETE CASCADE,
    -- The ledger entry that paid for it.
    ledger_seq     bigint  NOT NULL,
    activity_id    bigint  NOT NULL REFERENCES activity,
    -- The participant whose weight it raised.
    ticket         bytea   NOT NULL,
    count          integer NOT NULL CHECK (count > 0),
    -- The length of the activity's chain at the time. Only later draws had these entries in their pool.
    chain_length   integer NOT NULL,
    PRIMARY KEY (member_number, ledger_seq)
);
CREATE INDEX entry_purchase_activity ON entry_purchase (activity_id, member_number);

CREATE TABLE claim_deadline (
    activity_id    bigint PRIMARY KEY REFERENCES activity ON DELETE CASCADE,
    within_minutes integer NOT NULL,
    -- Earlier wins count from here, so that setting a deadline forfeits nobody at once.
    set_at         timestamptz NOT NULL
);
CREATE INDEX winner_unclaimed ON winner (activity_id, won_at) WHERE status = 'WON';

CREATE TABLE claim (
    winner_id      bigint PRIMARY KEY REFERENCES winner,
    delivery       jsonb,
    claimed_at     timestamptz NOT NULL,
    handed_over_at timestamptz
);
