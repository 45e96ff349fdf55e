package registration

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
)

// The default and maximum capacity of an open list.
const (
	defaultCapacity = 1000
	MaxCapacity     = 100_000
)

// Mode selects whether a join creates a participant or matches an existing one.
type Mode string

// The registration modes.
const (
	ModeOpenList Mode = "OPEN_LIST"
	ModeRoster   Mode = "ROSTER"
)

// Detail is a field that a guest provides in addition to their name.
type Detail string

// The details that settings can require.
const (
	DetailRef   Detail = "REF"
	DetailEmail Detail = "EMAIL"
	DetailPhone Detail = "PHONE"
)

// Settings configure registration for one activity. They change only under the activity's lock.
type Settings struct {
	ActivityID  int64
	Key         string
	Mode        Mode
	Capacity    int
	AllowGuests bool
	Asks        []Detail
	Locked      bool
	// Joins is the total number of joins, an upper bound on the participants who count towards Capacity.
	Joins int
}

// Path returns the URL path of the join link.
func (s *Settings) Path() string { return "/join/" + s.Key }

func (s *Settings) requiresDetail(detail Detail) bool { return slices.Contains(s.Asks, detail) }

const settingsColumns = `activity_id, key, mode, capacity, allow_guests, asks, locked, joins`

func (s *Settings) save(tx *db.Tx) {
	tx.Queue(`
		INSERT INTO joining (`+settingsColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (activity_id) DO UPDATE SET (key, mode, capacity, allow_guests, asks, locked, joins) = ($2, $3, $4, $5, $6, $7, $8)`,
		s.ActivityID, s.Key, s.Mode, s.Capacity, s.AllowGuests, s.Asks, s.Locked, s.Joins)
}

// LoadSettings returns the settings of each of activityIDs that has registration configured.
func LoadSettings(ctx context.Context, q db.Querier, activityIDs []int64) (map[int64]*Settings, error) {
	settings, err := db.QueryRowsByKey(ctx, q, func(s *Settings) int64 { return s.ActivityID },
		`SELECT `+settingsColumns+` FROM joining WHERE activity_id = ANY ($1)`, activityIDs)
	if err != nil {
		return nil, fmt.Errorf("load registration settings: %w", err)
	}
	return settings, nil
}

func loadActivitySettings(ctx context.Context, q db.Querier, activityID int64) (*Settings, error) {
	settingsByActivity, err := LoadSettings(ctx, q, []int64{activityID})
	return settingsByActivity[activityID], err
}

// SettingsChange is a partial update of Settings: nil fields are unchanged.
type SettingsChange struct {
	ActivityID  int64
	Mode        *Mode
	Capacity    *int
	AllowGuests *bool
	Asks        []Detail
}

// Configure enables registration for an activity, or updates its settings.
func (r *Registrar) Configure(ctx context.Context, change SettingsChange) (*activity.Activity, error) {
	if c := change.Capacity; c != nil && (*c < 1 || *c > MaxCapacity) {
		return nil, apperror.NewRangeError("capacity", 1, MaxCapacity)
	}
	return r.activities.UpdateWithLock(ctx, change.ActivityID, func(tx *db.Tx, a *activity.Activity) error {
		if err := a.RequireOpen(); err != nil {
			return err
		}
		s, err := loadActivitySettings(ctx, tx, a.ID)
		if err != nil {
			return err
		}
		if s == nil {
			s = &Settings{ActivityID: a.ID, Key: rand.Text(), Mode: ModeOpenList, Capacity: defaultCapacity, AllowGuests: true, Asks: []Detail{}}
		}
		if change.Mode != nil && *change.Mode != s.Mode {
			if err := r.switchMode(ctx, tx, a, s, *change.Mode); err != nil {
				return err
			}
		}
		optional.Assign(&s.Capacity, change.Capacity)
		optional.Assign(&s.AllowGuests, change.AllowGuests)
		if change.Asks != nil {
			s.Asks = slices.DeleteFunc([]Detail{DetailRef, DetailEmail, DetailPhone}, func(detail Detail) bool { return !slices.Contains(change.Asks, detail) })
		}
		s.save(tx)
		r.activities.NotifyInvitation(ctx, tx, a)
		return nil
	})
}

// switchMode sets s.Mode. ModeRoster makes the activity require presence, and requires DetailRef if the roster
// has its own refs.
func (r *Registrar) switchMode(ctx context.Context, tx *db.Tx, a *activity.Activity, s *Settings, mode Mode) error {
	s.Mode, s.Asks = mode, []Detail{}
	if mode == ModeRoster {
		var hasIDs bool
		if err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM participant WHERE activity_id = $1 AND NOT excluded AND NOT ref ^@ ANY ($2))`,
			a.ID, append(activity.ReservedRefPrefixes(), roster.DerivedRefPrefix)).Scan(&hasIDs); err != nil {
			return fmt.Errorf("check roster refs of activity %d: %w", a.ID, err)
		}
		if hasIDs {
			s.Asks = []Detail{DetailRef}
		}
	}
	options := a.Options
	options.PresenceRequired = mode == ModeRoster
	return r.activities.SetOptions(ctx, tx, a, options)
}

// SetLocked suspends or resumes new joins.
func (r *Registrar) SetLocked(ctx context.Context, activityID int64, locked bool) (*activity.Activity, error) {
	return r.updateSettings(ctx, activityID, func(_ *db.Tx, a *activity.Activity, s *Settings) error {
		s.Locked = locked
		return a.RequireOpen()
	})
}

// RotateKey replaces the join key, after which existing links and QR codes only lead guests to their tickets.
// It does so once per idempotencyKey, which may be nil.
func (r *Registrar) RotateKey(ctx context.Context, activityID int64, idempotencyKey *string) (*activity.Activity, error) {
	return r.updateSettings(ctx, activityID, func(tx *db.Tx, _ *activity.Activity, s *Settings) error {
		_, err := idempotency.ExecuteOnceIfKeyed(ctx, tx, "rotateJoinKey", idempotencyKey, activityID, func() (struct{}, error) {
			tx.Queue(`UPDATE joining SET replaced_keys = replaced_keys || key WHERE activity_id = $1`, s.ActivityID)
			s.Key = rand.Text()
			return struct{}{}, nil
		})
		return err
	})
}

func (r *Registrar) updateSettings(ctx context.Context, activityID int64, update func(*db.Tx, *activity.Activity, *Settings) error) (*activity.Activity, error) {
	return r.activities.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *activity.Activity) error {
		s, err := loadActivitySettings(ctx, tx, a.ID)
		if err != nil {
			return err
		}
		if s == nil {
			return apperror.NewInvalidInputError("activityId", "JOINING_NOT_CONFIGURED",
				"Nobody can join this activity by link. Call configureJoining first.")
		}
		if err := update(tx, a, s); err != nil {
			return err
		}
		s.save(tx)
		r.activities.NotifyInvitation(ctx, tx, a)
		return nil
	})
}

// CopyActivity copies an activity and its registration settings in one transaction, and returns the copy.
func (r *Registrar) CopyActivity(ctx context.Context, request activity.CopyRequest) (*activity.Activity, error) {
	return r.activities.Copy(ctx, request, func(tx *db.Tx, copied *activity.Activity) error {
		s, err := loadActivitySettings(ctx, tx, request.ActivityID)
		if err != nil || s == nil {
			return err
		}
		s.ActivityID, s.Key, s.Locked, s.Joins = copied.ID, rand.Text(), false, 0
		s.save(tx)
		return nil
	})
}
