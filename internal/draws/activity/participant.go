package activity

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// ParticipantStore lists, creates and updates the participants of activities.
type ParticipantStore struct{ store *Store }

// NewParticipantStore returns a ParticipantStore.
func NewParticipantStore(store *Store) *ParticipantStore { return &ParticipantStore{store: store} }

// ParticipantStatus is a participant's eligibility state.
type ParticipantStatus string

// The statuses of a participant.
const (
	ParticipantEligible  ParticipantStatus = "ELIGIBLE"
	ParticipantWon       ParticipantStatus = "WON"
	ParticipantForfeited ParticipantStatus = "FORFEITED"
	ParticipantExcluded  ParticipantStatus = "EXCLUDED"
)

// participantStatusSQL computes the ParticipantStatus of a participant row.
const participantStatusSQL = `CASE WHEN seats > 0 THEN 'WON' WHEN excluded OR suspended THEN 'EXCLUDED' WHEN forfeited THEN 'FORFEITED' ELSE 'ELIGIBLE' END`

// Participant is one person in an activity.
type Participant struct {
	ID, ActivityID int64
	Ref, Name      string
	// Weight includes BoughtEntries.
	Weight, BoughtEntries  int
	Email, Phone           *string
	MemberNumber, PersonID *int64
	// Attributes are the extra roster columns, by header.
	Attributes                   map[string]string
	Label, FullLabel             *string
	Present, Excluded, Suspended bool
	Status                       ParticipantStatus
	// Ticket is hex-encoded, as in receipts.
	Ticket string
}

// BaseWeight returns the part of Weight that the organiser set.
func (p *Participant) BaseWeight() int { return max(p.Weight-p.BoughtEntries, 0) }

// ParticipantPage is a page of participants.
type ParticipantPage = pagination.Page[*Participant]

// Column is one extra cell of a roster row.
type Column struct{ Name, Value string }

// ColumnList returns Attributes sorted by name.
func (p *Participant) ColumnList() []Column {
	columns := make([]Column, 0, len(p.Attributes))
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		columns = append(columns, Column{name, p.Attributes[name]})
	}
	return columns
}

func queryParticipants(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Participant, error) {
	participants, err := db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Participant], `
		SELECT id, activity_id, ref, name, weight, bought, email, phone, member_number, person_id, attributes,
			nullif(attributes ->> (SELECT label_column FROM activity WHERE id = participant.activity_id), ''),
			(SELECT `+fullLabelSQL+` FROM activity WHERE id = participant.activity_id),
			present, excluded, suspended, `+participantStatusSQL+`, encode(ticket, 'hex')
		FROM participant `+clauses, args...)
	return participants, wrapError(err, "query participants")
}

// LoadParticipants returns the participants that exist among ids.
func LoadParticipants(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Participant, error) {
	participants, err := queryParticipants(ctx, q, `WHERE id = ANY ($1)`, ids)
	return db.IndexRows(participants, func(p *Participant) int64 { return p.ID }), err
}

// ParticipantFilter filters a list of participants. Its zero value matches every participant.
type ParticipantFilter struct {
	// Search matches a substring of the name. With SearchPrivateFields it also matches a substring of the ref,
	// email or phone, or a whole ticket.
	Search              string
	SearchPrivateFields bool
	Status              *ParticipantStatus
	Present             *bool
}

// buildAfterCursorSQL returns a condition for the participants of activity $1 after id, for use with ORDER BY
// activity_id, id. With an equality on activity_id, PostgreSQL may instead scan the primary key through the
// rows of every other activity.
func buildAfterCursorSQL(id string) string {
	return `(activity_id, id) > ($1, ` + id + `) AND activity_id <= $1`
}

// List returns a page of a's participants that match filter, in insertion order.
func (s *ParticipantStore) List(ctx context.Context, a *Activity, filter ParticipantFilter, request pagination.Request) (*ParticipantPage, error) {
	const filterSQL = `
		($2 = '' OR strpos(lower(name), lower($2)) > 0
			OR $3 AND (strpos(lower(concat_ws(E'\n', ref, email, phone)), lower($2)) > 0 OR encode(ticket, 'hex') = lower($2)))
		AND ($4::text IS NULL OR ` + participantStatusSQL + ` = $4) AND present = coalesce($5, present)`
	args := []any{a.ID, strings.TrimSpace(filter.Search), filter.SearchPrivateFields, filter.Status, filter.Present}
	count := db.NewCountQuery(s.store.db, `SELECT count(*) FROM participant WHERE activity_id = $1 AND `+filterSQL, args...)
	if filter == (ParticipantFilter{SearchPrivateFields: filter.SearchPrivateFields}) {
		count = func(context.Context) (int, error) { return a.ParticipantCount, nil }
	}
	return pagination.List[*Participant, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Participant, error) {
			return queryParticipants(ctx, s.store.db, `WHERE `+buildAfterCursorSQL(`$6`)+` AND `+filterSQL+` ORDER BY activity_id, id LIMIT $7`,
				append(args, optional.GetOrDefault(after, 0), limit)...)
		},
		GetKey: func(p *Participant) int64 { return p.ID },
		Count:  count,
	}.FetchPage(ctx, request)
}

// ListColumnValues returns the 100 most frequent values of a roster column that contain search, ignoring case.
func (s *ParticipantStore) ListColumnValues(ctx context.Context, a *Activity, column, search string) ([]string, error) {
	values, err := db.QueryRows(ctx, s.store.db, pgx.RowTo[string], `
		SELECT value FROM (SELECT attributes ->> $2 AS value FROM participant WHERE activity_id = $1) cell
		WHERE value <> '' AND strpos(lower(value), lower($3)) > 0
		GROUP BY value ORDER BY count(*) DESC, value LIMIT 100`, a.ID, column, strings.TrimSpace(search))
	return values, wrapError(err, "list values of column %q", column)
}
