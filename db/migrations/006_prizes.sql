-- +goose Up

CREATE TABLE picture (
    -- The SHA-256 of the content, so a picture is stored once and its address can't be guessed.
    id           text PRIMARY KEY,
    content_type text    NOT NULL,
    width        integer NOT NULL,
    height       integer NOT NULL,
    content      bytea   NOT NULL
);
-- Pictures are compressed already.
ALTER TABLE picture ALTER COLUMN content SET STORAGE EXTERNAL;

CREATE TABLE prize (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    description text NOT NULL,
    price       jsonb,
    picture_id  text REFERENCES picture
);

-- The directory: people who are registered once and picked for any activity.
CREATE TABLE person (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name  text NOT NULL,
    email text,
    phone text
);
CREATE UNIQUE INDEX person_email ON person (lower(email));
CREATE INDEX person_name ON person (lower(name), id);
