-- +goose Up

-- Evidence that the database has lost no commit. PostgreSQL keeps an unlogged table across a clean
-- restart, and empties it in every recovery: after a crash, from a snapshot of a running server, to a
-- point in time, and on a standby.
CREATE UNLOGGED TABLE site_continuity (
    only_row         boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- The suffix of the site's epoch. It is replaced when the evidence is missing.
    token            text NOT NULL,
    -- The ctime of the cluster's PG_VERSION file, which differs in a copy of a stopped cluster.
    files_changed_at timestamptz
);
INSERT INTO site_continuity (token) VALUES ('');
