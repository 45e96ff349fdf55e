-- +goose Up

-- The journal reports only new entries, so a backfill counts the existing ones. The default marks them without
-- rewriting the table, and the column is null in every later entry.
ALTER TABLE ledger_entry ADD COLUMN predates_reports boolean DEFAULT true;
ALTER TABLE ledger_entry ALTER COLUMN predates_reports DROP DEFAULT;

-- The sums of the ledger by made_on and kind. They are numeric, because a sum over members can exceed bigint.
CREATE TABLE ledger_total (
    day         integer NOT NULL,
    kind        text    NOT NULL,
    entry_count bigint  NOT NULL,
    -- The positive and the negative values of amount + pending, each as a magnitude.
    added       numeric NOT NULL,
    removed     numeric NOT NULL,
    pending     numeric NOT NULL,
    PRIMARY KEY (day, kind)
) WITH (fillfactor = 80);

-- The keys of each day's entries, as parallel arrays of up to 128. An index on ledger_entry would be three times as
-- large, be written by every sign-in, and lock the table while it is built.
CREATE TABLE ledger_block (
    day     integer  NOT NULL,
    block   integer  NOT NULL,
    members bigint[] NOT NULL,
    seqs    bigint[] NOT NULL,
    kinds   text[]   NOT NULL,
    PRIMARY KEY (day, block)
);

CREATE TABLE task_total (
    day              integer NOT NULL,
    task_id          bigint  NOT NULL REFERENCES task,
    completion_count bigint  NOT NULL,
    -- The completions that paid no points, and so have no ledger entry.
    unpaid_count     bigint  NOT NULL DEFAULT 0,
    PRIMARY KEY (day, task_id)
) WITH (fillfactor = 80);

CREATE TABLE report_state (
    only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- The key of the last ledger entry that the backfill has passed. The member is null when it is complete.
    backfill_member bigint,
    backfill_seq    bigint NOT NULL DEFAULT 0,
    -- Whether the backfill counts task completions too. A rebuild clears it, because the ledger lacks the
    -- completions that paid no points.
    backfill_tasks  boolean NOT NULL DEFAULT true,
    -- Every expiry and release that was due at this calendar time has its entry.
    settled_at      timestamptz,
    -- The settings version at settled_at.
    settled_version bigint NOT NULL DEFAULT 0
);
INSERT INTO report_state (backfill_member) VALUES ((SELECT 0 FROM ledger_entry LIMIT 1));

-- Reports and cohorts look for their deferred journal events on every read.
CREATE INDEX dead_letter_unreplayed_kind ON dead_letter (kind) WHERE replayed_at IS NULL;
