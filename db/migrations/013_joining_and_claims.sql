-- +goose Up

-- True while the only source of the ref is the guest who typed it on an open list.
ALTER TABLE participant ADD COLUMN self_declared_ref boolean NOT NULL DEFAULT false;
UPDATE participant p SET self_declared_ref = true
FROM guest g JOIN joining j USING (activity_id)
WHERE p.id = g.participant_id AND j.mode = 'OPEN_LIST' AND p.ref !~ '[a-z]' AND p.attributes = '{}';
CREATE INDEX participant_self_declared ON participant (activity_id) WHERE self_declared_ref;

-- A ref in a single case is found by its ticket. The first condition spares a large cohort the case conversions.
CREATE INDEX participant_mixed_case_ref ON participant (activity_id, lower(ref)) WHERE NOT ref ^@ 'member:' AND ref <> lower(ref) AND ref <> upper(ref);

-- The last eight digits are the same with and without a country code.
CREATE INDEX participant_guest_phone ON participant (activity_id, right(regexp_replace(phone, '[^0-9]', '', 'g'), 8))
WHERE phone IS NOT NULL AND ref ^@ 'guest:';

-- True if a claim arrived in time, or a mistaken hand-over prevented one, so that the deadline no longer applies.
ALTER TABLE winner ADD COLUMN deadline_waived boolean NOT NULL DEFAULT false;

-- True if the prize was handed over without a claim, so that undoing the hand-over leaves it unclaimed.
ALTER TABLE claim ADD COLUMN claimed_by_hand_over boolean NOT NULL DEFAULT false;
UPDATE claim SET claimed_by_hand_over = true WHERE claimed_at = handed_over_at AND delivery IS NULL;
