-- +goose Up

-- The first activity of a chain of copies; null for an original, and for copies of earlier releases.
-- It has no foreign key, because it only groups the copies.
ALTER TABLE activity ADD COLUMN original_id bigint;

-- What was erased or revoked. A restore copies these rows from the site that it replaces, so that an
-- older backup cannot bring any of it back.
CREATE TABLE tombstone (
    kind       text    NOT NULL CHECK (kind IN ('member', 'person', 'participant', 'api_key')),
    -- tombstone_digest of a member or a person, a participant's ticket, or a key's secret_hash.
    digest     bytea   NOT NULL,
    -- Set by a restore, until the erasure has been repeated on the restored data.
    is_pending boolean NOT NULL DEFAULT false,
    PRIMARY KEY (kind, digest)
);

-- The site's secret and the identity keep a tombstone from matching a row of another site, or a row
-- that reuses the id after a restore. The client's encoding yields the program's bytes in a non-UTF8 database too.
CREATE FUNCTION tombstone_digest(site_secret text, row_id bigint, identity text) RETURNS bytea LANGUAGE sql STABLE
RETURN sha256(convert_to(site_secret || ':' || row_id::text || ':' || identity, pg_client_encoding()));
