-- +goose Up

-- Append-only. Every sign-in adds a row, so there is one index and no foreign key.
CREATE TABLE ledger_entry (
    member        bigint NOT NULL,
    -- Counts up from 1 for each member; member.ledger_length is the last.
    seq           bigint NOT NULL,
    amount        bigint NOT NULL,
    balance_after bigint NOT NULL,
    created_at    timestamptz NOT NULL,
    -- The day that the entry is about, if any, and the member's today when it was made.
    date          integer,
    made_on       integer NOT NULL,
    kind          text NOT NULL,
    -- The member's zone at the time.
    time_zone     text NOT NULL,
    note          text NOT NULL,
    PRIMARY KEY (member, seq)
);

-- The ledger entries that can be refunded, each once.
CREATE TABLE spend (
    member   bigint  NOT NULL,
    seq      bigint  NOT NULL,
    -- When the points that it took would have expired, so that a refund does not prolong them.
    lots     bytea   NOT NULL,
    refunded boolean NOT NULL DEFAULT false,
    PRIMARY KEY (member, seq)
);
