-- +goose Up

CREATE TABLE point_multiplier (
    id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    title               text     NOT NULL,
    percent             smallint NOT NULL CHECK (percent > 100),
    starts_on           integer  NOT NULL,
    ends_on             integer  NOT NULL CHECK (ends_on >= starts_on),
    applies_to_sign_ins boolean  NOT NULL,
    applies_to_tasks    boolean  NOT NULL,
    cancelled           boolean  NOT NULL,
    -- The terms that recent writes replaced, oldest first, for late sign-ins.
    revisions           jsonb    NOT NULL
);

-- Both are null unless a multiplier applied. A ledger entry's amount already includes it.
ALTER TABLE ledger_entry ADD COLUMN multiplier_percent smallint;
ALTER TABLE task_progress ADD COLUMN multiplier_percent smallint;

-- The steps of a campaign before its last. The last step is the campaign's own days and gift, and
-- campaign_gift records who reached it.
CREATE TABLE campaign_step (
    campaign_id   bigint  NOT NULL REFERENCES campaign,
    days          integer NOT NULL CHECK (days > 0),
    gift_points   bigint  NOT NULL,
    gift_freezes  integer NOT NULL,
    gift_prize_id bigint REFERENCES prize,
    gift_spins    integer NOT NULL,
    gift_wheel_id bigint REFERENCES wheel,
    PRIMARY KEY (campaign_id, days)
);

-- Who reached each campaign_step. Like campaign_gift, it has no foreign keys, and its primary key
-- grants a gift once. The points are in a CAMPAIGN_GIFT ledger entry.
CREATE TABLE campaign_step_gift (
    campaign_id bigint  NOT NULL,
    member      bigint  NOT NULL,
    days        integer NOT NULL,
    date        integer NOT NULL,
    granted_at  timestamptz NOT NULL,
    PRIMARY KEY (campaign_id, member, days)
);

-- A job that gives one gift to each member of a cohort. The points are in COHORT_GIFT ledger entries.
CREATE TABLE cohort_gift (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    title         text    NOT NULL,
    gift_points   bigint  NOT NULL,
    gift_freezes  integer NOT NULL,
    gift_prize_id bigint REFERENCES prize,
    gift_spins    integer NOT NULL,
    gift_wheel_id bigint REFERENCES wheel,
    status        text    NOT NULL,
    member_count  integer NOT NULL,
    -- The cursor and the counts are committed with the gifts that they cover.
    after_member  bigint  NOT NULL,
    given_count   integer NOT NULL,
    partial_count integer NOT NULL,
    skipped_count integer NOT NULL CHECK (given_count + skipped_count <= member_count),
    created_at    timestamptz NOT NULL,
    finished_at   timestamptz,
    -- A Roaring bitmap of the member numbers that the job has to visit. Null once it has finished.
    members       bytea
);
ALTER TABLE cohort_gift ALTER COLUMN members SET STORAGE EXTERNAL;
CREATE INDEX cohort_gift_running ON cohort_gift (id) WHERE status = 'RUNNING';

-- The members who received none of a cohort_gift or, if partial, only some. The row of an erased
-- member stays, without its reason.
CREATE TABLE cohort_gift_skip (
    cohort_gift_id bigint  NOT NULL REFERENCES cohort_gift,
    member         bigint  NOT NULL,
    reason         text    NOT NULL,
    partial        boolean NOT NULL,
    PRIMARY KEY (cohort_gift_id, member)
);

-- The freezes and free spins that signing a day paid, so that undoing the day can take them back.
CREATE TABLE day_gift (
    member       bigint  NOT NULL REFERENCES member,
    id           bigint GENERATED ALWAYS AS IDENTITY,
    date         integer NOT NULL,
    source_kind  text    NOT NULL,
    source_title text    NOT NULL,
    freezes      integer NOT NULL,
    spins        integer NOT NULL,
    wheel_id     bigint,
    PRIMARY KEY (member, id)
);

-- Only a future day can be undone. The number of freezes that fitted was not recorded.
INSERT INTO day_gift (member, date, source_kind, source_title, freezes, spins)
SELECT member, date, 'CAMPAIGN', title, gift_freezes, 0
FROM campaign_gift JOIN campaign ON campaign.id = campaign_id JOIN member ON number = campaign_gift.member
WHERE gift_freezes > 0 AND date > current_date - 'epoch'::date ORDER BY member, campaign_id;
