// Package registration lets people join an activity from a link or a QR code, either by adding themselves to
// an open list or by marking themselves present on its roster.
//
// An entry belongs to the device that joined, identified by a secret that only the device stores. Details that
// a colleague may know, such as an employee number, do not give access to it.
package registration

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
)

// Registrar processes join requests and updates registration settings.
type Registrar struct {
	db           *db.DB
	activities   *activity.Store
	participants *activity.ParticipantStore
	log          *slog.Logger
	// joinQueues maps each join key in use to its *joinQueue, so that a busy activity blocks no other.
	joinQueues sync.Map
}

// NewRegistrar returns a Registrar.
func NewRegistrar(database *db.DB, activities *activity.Store, participants *activity.ParticipantStore, log *slog.Logger) *Registrar {
	return &Registrar{db: database, activities: activities, participants: participants, log: log}
}

// Invitation is the data of a join page.
type Invitation struct {
	Settings
	ActivityName, ActivityDescription string
	ActivityStatus                    activity.ActivityStatus
	Rehearsal, PresenceRequired, Open bool
	// Replaced is true if the invitation was loaded with a former join key.
	Replaced bool
}

// matchesKeySQL is true for the joining row whose key is $1 or, if $2, once was.
const matchesKeySQL = `(key = $1 OR $2 AND replaced_keys @> ARRAY[$1])`

// LoadInvitation returns the invitation with the given join key, or nil if there is none or its activity is
// unpublished. With includeReplaced, a former key matches too.
func (r *Registrar) LoadInvitation(ctx context.Context, key string, includeReplaced bool) (*Invitation, error) {
	invitation, err := db.GetFirst(db.QueryRows(ctx, r.db, pgx.RowToAddrOfStructByPos[Invitation], `
		SELECT `+settingsColumns+`, name, description, status, rehearsal, presence_required, status = 'RUNNING' AND NOT locked AND key = $1, key <> $1
		FROM joining JOIN activity ON id = activity_id WHERE `+matchesKeySQL+` AND published_at IS NOT NULL`, key, includeReplaced))
	if err != nil {
		return nil, fmt.Errorf("load invitation: %w", err)
	}
	return invitation, nil
}
