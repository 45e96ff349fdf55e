-- +goose Up

-- A roll is identified by the seq of the board event that started it, and has at most one draw.
ALTER TABLE activity ADD COLUMN stage_roll_id bigint NOT NULL DEFAULT 0;
UPDATE activity SET stage_roll_id = seq WHERE stage_rolling;
ALTER TABLE draw ADD COLUMN roll_id bigint;
CREATE UNIQUE INDEX draw_roll ON draw (activity_id, roll_id) WHERE roll_id IS NOT NULL;

-- Incremented when names or labels that a board has already received may have changed.
ALTER TABLE activity ADD COLUMN names_version integer NOT NULL DEFAULT 0;

-- The seq of the board event that carries the record.
ALTER TABLE draw_record ADD COLUMN event_seq integer;
CREATE INDEX draw_record_amendment ON draw_record (activity_id, event_seq) WHERE kind <> 'DRAW';

-- The secret with which the holder of an entry subscribes to it.
ALTER TABLE guest ADD COLUMN subscription_key text NOT NULL UNIQUE DEFAULT replace(gen_random_uuid()::text, '-', '');
