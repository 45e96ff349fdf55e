-- +goose Up

-- The epoch includes the server's start time, which also differs in a copy.
ALTER TABLE site_continuity DROP COLUMN files_changed_at;

-- The calendar time at which the message was sent or finally failed. A claim deadline counts from it.
ALTER TABLE notification ADD COLUMN ended_at timestamptz;
