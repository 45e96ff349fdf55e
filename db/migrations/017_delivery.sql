-- +goose Up

-- The reason and parameters of `detail`, from which the console words it.
ALTER TABLE notification ADD COLUMN cause jsonb;
ALTER TABLE webhook_delivery ADD COLUMN cause jsonb;

UPDATE notification SET cause = jsonb_build_object('reason', known.reason)
FROM (VALUES
    ('They are not a member, so they have no inbox.', 'NO_INBOX'),
    ('They have no email address.', 'NO_EMAIL_ADDRESS'),
    ('They have no phone number.', 'NO_PHONE_NUMBER'),
    ('A sandbox contacts nobody unless sendFromSandbox is on.', 'SANDBOX_IS_SILENT'),
    ('A rehearsal contacts nobody unless sendForRehearsals is on.', 'REHEARSAL_IS_SILENT'),
    ('The seat was lost before the message was sent.', 'SEAT_LOST_BEFORE_SENDING'),
    ('A newer message took its place.', 'MESSAGE_SUPERSEDED')
) AS known (detail, reason)
WHERE notification.detail = known.detail;

-- A voided win gets at most one correction on each channel.
CREATE UNIQUE INDEX ON notification (winner_id, channel) WHERE occasion = 'WIN_VOIDED';

-- A channel whose provider is rejecting every message. The next successful send deletes the row.
CREATE TABLE channel_pause (
    channel  text PRIMARY KEY,
    retry_at timestamptz NOT NULL,
    -- The length of the latest pause. It doubles with each consecutive one.
    duration interval NOT NULL,
    detail   text NOT NULL,
    cause    jsonb NOT NULL
);

ALTER TABLE webhook
    -- Set while the webhook is disabled because its endpoint returned 410.
    ADD COLUMN gone_at timestamptz,
    -- The end of the endpoint's latest Retry-After.
    ADD COLUMN retry_at timestamptz;

-- Consecutive runs that ended without an outcome, as when the worker was killed.
ALTER TABLE outbox ADD COLUMN crashes integer NOT NULL DEFAULT 0;
