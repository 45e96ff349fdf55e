-- +goose Up

-- Every substring of three characters, and the last two and the last one, so that any shorter text is a
-- prefix of one. pg_trgm would need a privilege and a package that a site may lack.
CREATE FUNCTION trigrams_of(content text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000
RETURN array_to_tsvector(ARRAY (SELECT substr(content, start, 3) FROM generate_series(1, length(content)) AS start));

-- The search index has its own table, because every update of a member that is not HOT would otherwise
-- compute and index the trigrams again. A background job fills it, so that a first sign-in does not.
CREATE TABLE member_search (
    member   bigint   PRIMARY KEY REFERENCES member ON DELETE CASCADE,
    trigrams tsvector NOT NULL
);
ALTER TABLE member_search ALTER COLUMN trigrams SET STATISTICS 0;
CREATE INDEX member_search_trigrams ON member_search USING gin (trigrams) WITH (gin_pending_list_limit = 512);

-- True if the member has a row in member_search.
ALTER TABLE member ADD COLUMN is_search_indexed boolean NOT NULL DEFAULT false;
CREATE INDEX member_search_backlog ON member (number) WHERE NOT is_search_indexed;

-- Serves the filters of a long ledger. A short one is scanned, so most entries cost no second index. The key has
-- blocks of 128 entries and of 8 days, so that deduplication merges the index entries of one kind.
CREATE INDEX ledger_entry_filter ON ledger_entry (member, ((seq / 128)::integer), (coalesce(date, made_on) / 8), kind) WHERE seq / 128 >= 4;

-- The range of days whose signed members the row's events change, so that a cohort query skips other rows.
ALTER TABLE journal ADD COLUMN first_day integer NOT NULL DEFAULT -2147483648, ADD COLUMN last_day integer NOT NULL DEFAULT 2147483647;

-- A foreign key runs one query for each inserted row, which was half the time of adding many participants. Tables that
-- are written in bulk enforce their references with these functions instead: the same SQLSTATE, but one check for each
-- INSERT statement, in a trigger named check_inserted_references. They disable sequential scans, so that a plan cached
-- on a small table uses the index.

-- member_numbers are distinct and sorted.
-- +goose StatementBegin
CREATE FUNCTION lock_referenced_members(member_numbers bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    member_count bigint;
BEGIN
    -- A row lock is a write, so many members are locked through one advisory lock, which a deletion takes too.
    IF cardinality(member_numbers) >= 1000 THEN
        PERFORM pg_advisory_xact_lock_shared('member'::regclass::oid::bigint);
        -- Planned for its range, which is scanned once if the numbers are dense.
        EXECUTE 'SELECT count(*) FROM unnest($1) AS number JOIN member USING (number) WHERE member.number BETWEEN $2 AND $3'
        INTO member_count USING member_numbers, member_numbers[1], member_numbers[cardinality(member_numbers)];
    ELSE
        SELECT count(*) INTO member_count FROM (SELECT FROM member WHERE number = ANY (member_numbers) ORDER BY number FOR KEY SHARE) AS locked;
    END IF;
    IF cardinality(member_numbers) > member_count THEN
        RAISE foreign_key_violation USING MESSAGE = 'a row references a member that does not exist';
    END IF;
END $$;
-- +goose StatementEnd

-- The arguments are a key column of the trigger's table, and the table and column that reference it. The query takes a
-- new snapshot, so it sees the rows of a writer whose lock the deletion waited for.
-- +goose StatementBegin
CREATE FUNCTION reject_if_referenced() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    is_referenced boolean;
BEGIN
    IF TG_TABLE_NAME = 'member' THEN
        PERFORM pg_advisory_xact_lock(TG_RELID::bigint);
    END IF;
    EXECUTE format('SELECT EXISTS (SELECT FROM %I WHERE %I = ($1).%I)', TG_ARGV[1], TG_ARGV[2], TG_ARGV[0]) INTO is_referenced USING OLD;
    IF is_referenced THEN
        RAISE foreign_key_violation USING MESSAGE = format('%s.%s still references this %s', TG_ARGV[1], TG_ARGV[2], TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- For references that are checked only when their row is inserted.
-- +goose StatementBegin
CREATE FUNCTION reject_reference_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE foreign_key_violation USING MESSAGE = format('the references of a row of %s cannot change', TG_TABLE_NAME);
END $$;
-- +goose StatementEnd

ALTER TABLE participant DROP CONSTRAINT participant_activity_id_fkey, DROP CONSTRAINT participant_member_number_fkey;

-- +goose StatementBegin
CREATE FUNCTION lock_participant_references() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    activity_ids   bigint[];
    member_numbers bigint[];
BEGIN
    IF TG_LEVEL = 'ROW' THEN
        activity_ids := ARRAY[NEW.activity_id];
        member_numbers := array_remove(ARRAY[NEW.member_number], NULL);
    ELSE
        SELECT array_agg(DISTINCT activity_id), array_agg(DISTINCT member_number ORDER BY member_number) FILTER (WHERE member_number IS NOT NULL)
        INTO activity_ids, member_numbers FROM inserted;
    END IF;
    IF cardinality(activity_ids) > (SELECT count(*) FROM (SELECT FROM activity WHERE id = ANY (activity_ids) ORDER BY id FOR KEY SHARE) AS locked) THEN
        RAISE foreign_key_violation USING MESSAGE = 'participant.activity_id references an activity that does not exist';
    END IF;
    PERFORM lock_referenced_members(member_numbers);
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- A bulk insert that has read and locked what it references sets luckyday.references_checked.
CREATE TRIGGER check_inserted_references AFTER INSERT ON participant REFERENCING NEW TABLE AS inserted
    FOR EACH STATEMENT WHEN (current_setting('luckyday.references_checked', true) IS DISTINCT FROM 'on')
    EXECUTE FUNCTION lock_participant_references();
-- A transition table would copy every updated row, although few updates change a reference.
CREATE TRIGGER check_updated_references AFTER UPDATE OF activity_id, member_number ON participant
    FOR EACH ROW WHEN (NEW.activity_id <> OLD.activity_id OR NEW.member_number IS DISTINCT FROM OLD.member_number AND NEW.member_number IS NOT NULL)
    EXECUTE FUNCTION lock_participant_references();

CREATE TRIGGER check_participants AFTER DELETE ON activity FOR EACH ROW EXECUTE FUNCTION reject_if_referenced('id', 'participant', 'activity_id');
CREATE TRIGGER check_participants AFTER DELETE ON member FOR EACH ROW EXECUTE FUNCTION reject_if_referenced('number', 'participant', 'member_number');

-- The participants of an activity with after_id < id <= last_id were committed ahead of the transaction that adds them.
-- That transaction deletes the row. If it fails, the next one to lock the activity deletes the participants.
CREATE TABLE partial_insert (
    activity_id bigint PRIMARY KEY REFERENCES activity,
    after_id    bigint NOT NULL,
    last_id     bigint NOT NULL
);
