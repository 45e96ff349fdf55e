-- +goose Up

-- Who signed on a day, among the 65,536 members of one chunk. Only the journal's fold writes it.
CREATE TABLE day_chunk (
    day     integer NOT NULL,
    chunk   integer NOT NULL,
    -- Changes with the bits, so that a copy in a cache is known to be current or not.
    version bigint  NOT NULL,
    size    integer NOT NULL,
    -- A Roaring bitmap of member numbers.
    bits    bytea   NOT NULL,
    PRIMARY KEY (day, chunk)
) WITH (fillfactor = 80);
-- Roaring has compressed what can be.
ALTER TABLE day_chunk ALTER COLUMN bits SET STORAGE EXTERNAL;

-- The members whose scores each of the latest folds may have changed, for leaderboards to catch up from.
CREATE TABLE score_change (
    -- Has no gaps, so a reader can tell that it has fallen too far behind.
    seq     bigint PRIMARY KEY,
    -- A Roaring bitmap of member numbers.
    members bytea NOT NULL
);
ALTER TABLE score_change ALTER COLUMN members SET STORAGE EXTERNAL;

CREATE TABLE campaign (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    title          text    NOT NULL,
    description    text    NOT NULL,
    starts_on      integer NOT NULL,
    ends_on        integer NOT NULL,
    condition      text    NOT NULL,
    days           integer NOT NULL CHECK (days BETWEEN 1 AND ends_on - starts_on + 1),
    make_ups_count boolean NOT NULL,
    gift_points    bigint  NOT NULL,
    gift_freezes   integer NOT NULL,
    gift_prize_id  bigint REFERENCES prize,
    cancelled      boolean NOT NULL,
    created_at     timestamptz NOT NULL
);

-- The primary key is what grants a gift once. There are no foreign keys: a new member's row is
-- written after their gift, and every qualifying sign-in would lock the campaign's row.
CREATE TABLE campaign_gift (
    campaign_id bigint  NOT NULL,
    member      bigint  NOT NULL,
    date        integer NOT NULL,
    granted_at  timestamptz NOT NULL,
    PRIMARY KEY (campaign_id, member)
);

CREATE TABLE task (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    title         text    NOT NULL,
    description   text    NOT NULL,
    kind          text    NOT NULL,
    target        integer NOT NULL CHECK (target > 0),
    points        bigint  NOT NULL CHECK (points > 0),
    payout        text    NOT NULL,
    self_reported boolean NOT NULL,
    starts_on     integer,
    ends_on       integer,
    archived      boolean NOT NULL
);

-- One row a member and task. A daily task starts afresh only on a day later than this one.
CREATE TABLE task_progress (
    member   bigint  NOT NULL REFERENCES member,
    task_id  bigint  NOT NULL REFERENCES task,
    day      integer NOT NULL,
    count    integer NOT NULL,
    rewarded boolean NOT NULL,
    PRIMARY KEY (member, task_id)
);
