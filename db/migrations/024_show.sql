-- +goose Up

-- An activity.Show. Existing activities keep the plain, silent board: a wall would disclose every name to
-- the holders of board links that were shared earlier.
ALTER TABLE activity ADD COLUMN show jsonb NOT NULL DEFAULT '{"look": "PLAIN", "sound": false, "oneByOneMaxSeats": 0}';
ALTER TABLE activity ALTER COLUMN show SET DEFAULT '{"look": "WALL", "sound": true, "oneByOneMaxSeats": 3}';
-- Incremented when a photo is added or replaced. It is 0 if the activity never had one.
ALTER TABLE activity ADD COLUMN photos_version bigint NOT NULL DEFAULT 0;

CREATE TABLE board_music (
    activity_id  bigint PRIMARY KEY REFERENCES activity ON DELETE CASCADE,
    -- The SHA-256 of the content, which copies of an activity share.
    id           text  NOT NULL,
    content_type text  NOT NULL,
    content      bytea NOT NULL
);
CREATE INDEX board_music_id ON board_music (id);

-- Unlike a picture, a photo belongs to one row, so that erasure can delete it.
CREATE TABLE participant_photo (
    participant_id bigint PRIMARY KEY REFERENCES participant ON DELETE CASCADE,
    id             text  NOT NULL UNIQUE DEFAULT encode(sha256(gen_random_uuid()::text::bytea), 'hex'),
    -- A JPEG thumbnail.
    content        bytea NOT NULL
);

-- Both contents are compressed already.
ALTER TABLE board_music ALTER COLUMN content SET STORAGE EXTERNAL;
ALTER TABLE participant_photo ALTER COLUMN content SET STORAGE EXTERNAL;
