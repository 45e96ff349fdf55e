-- +goose Up

ALTER TABLE tier ADD COLUMN open_to_previous_winners boolean NOT NULL DEFAULT false;
-- The default number of seats of one draw; null for all that remain.
ALTER TABLE tier ADD COLUMN round_size integer;
-- Null until the tiers are reordered, so that a new tier sorts last.
ALTER TABLE tier ADD COLUMN position integer;

-- The bonus tiers in which the participant holds a seat. Those seats count in `seats` too.
ALTER TABLE participant ADD COLUMN bonus_tier_ids bigint[] NOT NULL DEFAULT '{}';

ALTER TABLE activity ADD COLUMN second_label_column text;
ALTER TABLE activity ADD COLUMN ref_in_label boolean NOT NULL DEFAULT false;

-- An auth.Pairing. It has no foreign key, so that the key stays restricted if its activity is deleted.
ALTER TABLE api_key ADD COLUMN pairing jsonb;

-- Former join keys, with which guests still find their tickets.
ALTER TABLE joining ADD COLUMN replaced_keys text[] NOT NULL DEFAULT '{}';
CREATE INDEX joining_replaced_keys ON joining USING gin (replaced_keys);

-- Deleting a winner checks this foreign key.
CREATE INDEX draw_record_winner ON draw_record (winner_id) WHERE winner_id IS NOT NULL;
