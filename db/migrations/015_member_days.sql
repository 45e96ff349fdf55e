-- +goose Up

-- The progress of the scan for members who met a campaign's condition before it was created. The
-- defaults also schedule it for the existing campaigns.
ALTER TABLE campaign
    -- In real time. Null when the scan is complete.
    ADD COLUMN backfill_due_at timestamptz DEFAULT now(),
    -- The last member number that the current pass has scanned.
    ADD COLUMN backfill_after  bigint   NOT NULL DEFAULT 0,
    ADD COLUMN backfill_pass   smallint NOT NULL DEFAULT 1;

-- The ledger entries that were written under a wrong clock, and that a CORRECTION entry has undone.
CREATE TABLE voided_entry (
    member bigint NOT NULL,
    seq    bigint NOT NULL,
    PRIMARY KEY (member, seq)
);
