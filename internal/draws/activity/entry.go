package activity

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/pagination"
)

// unnamedMemberPrefix precedes the number of a member who has no display name.
const unnamedMemberPrefix = "Member "

// newMemberEntrant returns the Entrant for a member. It uses the member's number, because the id may be
// private and boards are public.
func newMemberEntrant(number int64, displayName string) Entrant {
	digits := strconv.FormatInt(number, 10)
	if displayName == "" {
		displayName = unnamedMemberPrefix + digits
	}
	return Entrant{Ref: MemberRefPrefix + digits, Name: displayName, Weight: 1, MemberNumber: number}
}

// Entry is a participant's own view of their participation.
type Entry struct {
	// ID is the participant id.
	ID, ActivityID int64
	ActivityName   string
	ActivityStatus ActivityStatus
	Name, Ticket   string
	Weight         int
	Present        bool
	Status         ParticipantStatus
	// EverWon is false if the participant has no win of any status, which saves the query for their wins.
	EverWon bool
}

// EntryPage is a page of entries.
type EntryPage = pagination.Page[*Entry]

const (
	entryTables   = ` FROM participant p JOIN activity a ON a.id = p.activity_id `
	selectEntries = `
		SELECT p.id, a.id, a.name, a.status, p.name, encode(p.ticket, 'hex'), p.weight, p.present, ` + participantStatusSQL + `,
			EXISTS (SELECT FROM winner WHERE participant_id = p.id)` + entryTables
)

// LoadEntries returns the entries that exist among participantIDs.
func LoadEntries(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64]*Entry, error) {
	entries, err := db.QueryRowsByKey(ctx, q, func(e *Entry) int64 { return e.ID }, selectEntries+`WHERE p.id = ANY ($1)`, participantIDs)
	return entries, wrapError(err, "load entries")
}

// LoadMemberEntries returns a member's entries in activityIDs, by activity id.
func LoadMemberEntries(ctx context.Context, q db.Querier, number int64, activityIDs []int64) (map[int64]*Entry, error) {
	entries, err := db.QueryRowsByKey(ctx, q, func(e *Entry) int64 { return e.ActivityID },
		selectEntries+`WHERE p.member_number = $1 AND p.activity_id = ANY ($2)`, number, activityIDs)
	return entries, wrapError(err, "load entries of member %d", number)
}

// ListMemberEntries returns a page of a member's entries, newest first, excluding drafts and rehearsals.
func ListMemberEntries(ctx context.Context, q db.Querier, number int64, request pagination.Request) (*EntryPage, error) {
	const filterSQL = `WHERE p.member_number = $1 AND a.published_at IS NOT NULL AND NOT a.rehearsal`
	return pagination.List[*Entry, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Entry, error) {
			return db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Entry],
				selectEntries+filterSQL+` AND ($2::bigint IS NULL OR p.activity_id < $2) ORDER BY p.activity_id DESC LIMIT $3`, number, after, limit)
		},
		GetKey: func(e *Entry) int64 { return e.ActivityID },
		Count:  db.NewCountQuery(q, `SELECT count(*)`+entryTables+filterSQL, number),
	}.FetchPage(ctx, request)
}
