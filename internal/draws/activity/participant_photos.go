package activity

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/picture"
	"luckyday/internal/platform/storedfile"
)

const maxPhotosPerUpload = 16

// PhotoSource serves photos. Neither the server nor a proxy caches them, so that erasure and masking take
// effect at once.
var PhotoSource = storedfile.Source{
	Route: "GET /photos/{id}",
	SelectSQL: `
		SELECT 'image/jpeg', content FROM participant_photo photo
		JOIN participant ON participant.id = participant_id JOIN activity ON activity.id = activity_id
		WHERE photo.id = $1 AND NOT mask_names`,
	CacheControl: "private, max-age=3600",
}

// PhotoResult is the outcome for one uploaded file. Exactly one of ParticipantID and Error is set.
type PhotoResult struct {
	FileName      string
	ParticipantID *int64
	Replaced      bool
	Error         *apperror.Error
}

// ShowsPhotos reports whether the activity's board may have photos to display.
func (a *Activity) ShowsPhotos() bool { return a.photosVersion > 0 && !a.MaskNames }

// LoadPhotoPaths returns the URL path of each participant's photo. Callers must check ShowsPhotos.
func LoadPhotoPaths(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64]*string, error) {
	paths, err := db.QueryMap[int64, *string](ctx, q, `SELECT participant_id, '/photos/' || id FROM participant_photo WHERE participant_id = ANY ($1)`, participantIDs)
	return paths, wrapError(err, "load photo paths")
}

// LoadPhotos returns each participant's photo as a JPEG.
func LoadPhotos(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64][]byte, error) {
	photos, err := db.QueryMap[int64, []byte](ctx, q, `SELECT participant_id, content FROM participant_photo WHERE participant_id = ANY ($1)`, participantIDs)
	return photos, wrapError(err, "load photos")
}

// CountPhotos returns the number of a's participants who have a photo.
func (s *ParticipantStore) CountPhotos(ctx context.Context, a *Activity) (int, error) {
	if a.photosVersion == 0 {
		return 0, nil
	}
	count, err := db.NewCountQuery(s.store.db, `SELECT count(*) FROM participant_photo JOIN participant ON participant.id = participant_id WHERE activity_id = $1`, a.ID)(ctx)
	return count, wrapError(err, "count photos of activity %d", a.ID)
}

// UploadPhotos stores a thumbnail of each file for the participant that its name identifies. Matching and
// decoding are slow, so both precede the activity's lock.
func (s *ParticipantStore) UploadPhotos(ctx context.Context, activityID int64, files []UploadedFile) ([]PhotoResult, error) {
	if len(files) > maxPhotosPerUpload {
		return nil, apperror.NewInvalidInputError("files", "TOO_MANY_PHOTOS", "One call takes up to {max} photos.", maxPhotosPerUpload)
	}
	matches, err := s.matchPhotos(ctx, activityID, files)
	if err != nil {
		return nil, err
	}
	results, thumbnails := make([]PhotoResult, len(files)), make([][]byte, len(files))
	for i, file := range files {
		results[i].FileName = file.Name
		if err = matches[i].checkUnique(); err == nil {
			thumbnails[i], err = picture.CreateThumbnail(file.Content)
		}
		if err != nil && !errors.As(err, &results[i].Error) {
			return nil, err
		}
	}
	return runWithLock(ctx, s.store, byActivityID, activityID, func(tx *db.Tx, a *Activity) ([]PhotoResult, error) {
		results, isChanged := slices.Clone(results), false
		for i := range results {
			if results[i].Error != nil {
				continue
			}
			isWritten, err := results[i].savePhoto(ctx, tx, matches[i].participantIDs[0], thumbnails[i])
			if err != nil {
				return nil, err
			}
			isChanged = isChanged || isWritten
		}
		if isChanged {
			tx.Queue(`UPDATE activity SET photos_version = photos_version + 1 WHERE id = $1`, a.ID)
			s.store.publishThrottledChange(ctx, tx, a)
		}
		return results, nil
	})
}

// savePhoto stores thumbnail unless the participant has it already, and records the outcome in r. A new content
// gets a new id, because browsers cache the old one.
func (r *PhotoResult) savePhoto(ctx context.Context, tx *db.Tx, participantID int64, thumbnail []byte) (isWritten bool, err error) {
	var isListed, hadPhoto bool
	if err := tx.QueryRow(ctx, `
		WITH listed AS (SELECT id FROM participant WHERE id = $1 AND NOT `+IsErasedSQL+`), written AS (
			INSERT INTO participant_photo AS photo (participant_id, content) SELECT id, $2 FROM listed
			ON CONFLICT (participant_id) DO UPDATE SET id = excluded.id, content = excluded.content WHERE photo.content <> excluded.content
			RETURNING id
		)
		SELECT EXISTS (SELECT FROM listed), EXISTS (SELECT FROM written), EXISTS (SELECT FROM participant_photo WHERE participant_id = $1)`,
		participantID, thumbnail).Scan(&isListed, &isWritten, &hadPhoto); err != nil {
		return false, fmt.Errorf("save photo of participant %d: %w", participantID, err)
	}
	if isListed {
		r.ParticipantID, r.Replaced = &participantID, isWritten && hadPhoto
	} else {
		r.Error = newPhotoUnmatchedError() // The participant was erased or removed after the match.
	}
	return isWritten, nil
}

// RemovePhotos deletes the photos of participantIDs, or all of the activity's photos if participantIDs is nil.
func (s *ParticipantStore) RemovePhotos(ctx context.Context, activityID int64, participantIDs []int64) (*Activity, error) {
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		deleted, err := tx.Exec(ctx, `
			DELETE FROM participant_photo USING participant
			WHERE participant.id = participant_id AND activity_id = $1 AND ($2::bigint[] IS NULL OR participant_id = ANY ($2))`, a.ID, participantIDs)
		if deleted.RowsAffected() > 0 {
			a.NamesVersion++
			s.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		}
		return wrapError(err, "delete photos of activity %d", a.ID)
	})
}

var pictureExtensionPattern = regexp.MustCompile(`(?i)\.(jpe?g|jfif|png|gif|webp|avif|heic|bmp|tiff?)$`)

// photoMatch collects the participants that a file name identifies. An exact ref takes precedence.
type photoMatch struct {
	stem, normalizedStem string
	participantIDs       []int64
	isExactRef           bool
}

func newPhotoUnmatchedError() *apperror.Error {
	return apperror.NewInvalidInputError("files", "PHOTO_MATCHES_NOBODY", "No participant has this file's name as their ref or name.")
}

func (m *photoMatch) checkUnique() error {
	switch len(m.participantIDs) {
	case 0:
		return newPhotoUnmatchedError()
	case 1:
		return nil
	}
	return apperror.NewInvalidInputError("files", "PHOTO_MATCHES_SEVERAL", "This file's name matches {count} participants. Name it after a ref.", len(m.participantIDs))
}

func (s *ParticipantStore) matchPhotos(ctx context.Context, activityID int64, files []UploadedFile) ([]photoMatch, error) {
	matches := make([]photoMatch, len(files))
	for i, file := range files {
		stem := strings.TrimSpace(pictureExtensionPattern.ReplaceAllString(file.Name, ""))
		matches[i] = photoMatch{stem: stem, normalizedStem: NormalizeName(stem)}
	}
	rows, err := s.store.db.Query(ctx, `SELECT id, ref, name FROM participant WHERE activity_id = $1 AND NOT `+IsErasedSQL, activityID)
	if err != nil {
		return nil, fmt.Errorf("list participants of activity %d: %w", activityID, err)
	}
	var id int64
	var ref, name string
	_, err = pgx.ForEachRow(rows, []any{&id, &ref, &name}, func() error {
		normalizedRef, normalizedName := NormalizeName(ref), NormalizeName(name)
		keys := []string{normalizedRef, normalizedName, normalizedRef + normalizedName, normalizedName + normalizedRef}
		for i := range matches {
			if match := &matches[i]; match.stem == ref {
				match.participantIDs, match.isExactRef = []int64{id}, true
			} else if !match.isExactRef && match.normalizedStem != "" && slices.Contains(keys, match.normalizedStem) {
				match.participantIDs = append(match.participantIDs, id)
			}
		}
		return nil
	})
	return matches, wrapError(err, "match photos to participants of activity %d", activityID)
}
