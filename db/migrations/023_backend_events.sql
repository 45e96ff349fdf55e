-- +goose Up

-- The rules that recent changes replaced, by which a late sign-in is dated and paid.
CREATE TABLE replaced_rules (
    replaced_at timestamptz PRIMARY KEY,
    rules       jsonb NOT NULL
);

-- Maps each event type to when the webhook began to receive it.
ALTER TABLE webhook ADD COLUMN subscriptions jsonb NOT NULL DEFAULT '{}';

ALTER TABLE notification_settings ADD COLUMN expiry_notice_days integer NOT NULL DEFAULT 7;

-- When time alone next brings about a webhook event for a member, and which such events were sent.
-- It is apart from `member`, where an index on a deadline would slow every sign-in.
CREATE TABLE member_timer (
    member         bigint PRIMARY KEY,
    -- In calendar time.
    due_at         timestamptz,
    at_risk_date   integer   NOT NULL,
    -- The last day whose end has been checked for an ended streak.
    ended_through  integer   NOT NULL,
    expiring_dates integer[]
);
CREATE INDEX ON member_timer (due_at, member) WHERE due_at IS NOT NULL;

-- The progress of setting every member's timer, which a change of the settings in `fingerprint` restarts.
CREATE TABLE member_timer_scan (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    fingerprint  text NOT NULL,
    -- The last member number scanned. Null when the scan is complete.
    after_member bigint
);

ALTER TABLE member
    -- The profile fields that updateProfile has set or cleared, which token claims leave alone. From the
    -- lowest bit: display_name, email, phone, language.
    ADD COLUMN edited_fields smallint NOT NULL DEFAULT 0,
    -- The `iat` of the token whose claims last changed the profile.
    ADD COLUMN claims_issued_at bigint NOT NULL DEFAULT 0;
UPDATE member SET edited_fields = (display_name <> '')::int + 2 * (email <> '')::int + 4 * (phone <> '')::int + 8 * (language <> '')::int
WHERE display_name || email || phone || language <> '';
