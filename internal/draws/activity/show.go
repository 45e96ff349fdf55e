package activity

import (
	"context"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// maxOneByOneSeats bounds Show.OneByOneMaxSeats, and with it the duration of a reveal.
const maxOneByOneSeats = 10

// Look selects what a large screen shows before and during a roll.
type Look string

// LookWall is the look that discloses the names in the pool.
const LookWall Look = "WALL"

// Show is how a board presents its draws. Its JSON is stored in activity.show: keep the tags.
type Show struct {
	Look             Look   `json:"look"`
	Sound            bool   `json:"sound"`
	OneByOneMaxSeats int    `json:"oneByOneMaxSeats"`
	Music            *Music `json:"music,omitempty"`
}

// ShowChange is a partial update of a Show: nil fields are unchanged.
type ShowChange struct {
	ActivityID       int64
	Look             *Look
	Sound            *bool
	OneByOneMaxSeats *int
}

// UpdateShow changes an activity's show, even after it is closed.
func (s *BoardStore) UpdateShow(ctx context.Context, change ShowChange) (*Activity, error) {
	if seats := optional.GetOrDefault(change.OneByOneMaxSeats, 0); seats < 0 || seats > maxOneByOneSeats {
		return nil, apperror.NewRangeError("oneByOneMaxSeats", 0, maxOneByOneSeats)
	}
	return s.store.UpdateWithLock(ctx, change.ActivityID, func(tx *db.Tx, a *Activity) error {
		optional.Assign(&a.Show.Look, change.Look)
		optional.Assign(&a.Show.Sound, change.Sound)
		optional.Assign(&a.Show.OneByOneMaxSeats, change.OneByOneMaxSeats)
		s.store.publishShow(ctx, tx, a)
		return nil
	})
}

func (s *Store) publishShow(ctx context.Context, tx *db.Tx, a *Activity) {
	tx.Queue(`UPDATE activity SET show = $2 WHERE id = $1`, a.ID, a.Show)
	s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
}

// copyShow gives copied the show and the music of original, and the photos of the participants that it copied.
func copyShow(tx *db.Tx, original, copied *Activity) {
	// One statement reads both rows, so that a concurrent SetMusic cannot make them disagree.
	tx.Queue(`
		WITH music AS (
			INSERT INTO board_music (activity_id, id, content_type, content)
			SELECT $1, id, content_type, content FROM board_music WHERE activity_id = $2
		)
		UPDATE activity SET (show, photos_version) = (SELECT show, photos_version FROM activity WHERE id = $2) WHERE id = $1`, copied.ID, original.ID)
	if original.photosVersion > 0 {
		tx.Queue(`
			INSERT INTO participant_photo (participant_id, content)
			SELECT copied.id, content FROM participant_photo JOIN participant original ON original.id = participant_id
			JOIN participant copied ON copied.ticket = ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, original.ref)
			WHERE original.activity_id = $2`, copied.ID, original.ID)
	}
}

// RevealStepCount returns the number of steps in which a board reveals the draw's winners.
func (d *Draw) RevealStepCount() int {
	if tier := d.Tier(); tier != nil && tier.Quantity <= d.Activity.Show.OneByOneMaxSeats {
		return d.Count
	}
	return 1
}
