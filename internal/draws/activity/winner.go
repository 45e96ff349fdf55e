package activity

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// WinnerStatus is the state of a win.
type WinnerStatus string

// The statuses of a win. The first two hold the seat.
const (
	WinnerWon       WinnerStatus = "WON"
	WinnerClaimed   WinnerStatus = "CLAIMED"
	WinnerForfeited WinnerStatus = "FORFEITED"
	WinnerVoided    WinnerStatus = "VOIDED"
)

// Winner is one seat won by one participant. Its names are copied at the time of the win.
// Its JSON is cached in Redis and shared between server versions: keep the tags.
type Winner struct {
	ID            int64        `json:"ID"`
	ActivityID    int64        `json:"ActivityID"`
	TierID        int64        `json:"TierID"`
	DrawID        int64        `json:"DrawID"`
	ParticipantID int64        `json:"ParticipantID"`
	ReplacesID    *int64       `json:"ReplacesID"`
	Status        WinnerStatus `json:"Status"`
	Reason        *string      `json:"Reason"`
	WonAt         time.Time    `json:"WonAt"`
	Ticket        string       `json:"Ticket"`
	// Name is unmasked. Public fields use ShownName.
	Name         string  `json:"Name"`
	Label        *string `json:"Label"`
	FullLabel    *string `json:"FullLabel"`
	ActivityName string  `json:"ActivityName"`
	TierName     string  `json:"TierName"`
	PrizeName    string  `json:"PrizeName"`

	Activity *Activity `json:"-" db:"-"`
}

// WinnerPage is a page of winners.
type WinnerPage = pagination.Page[*Winner]

// ShownName returns Name as the board displays it, masked if the activity has MaskNames.
func (w *Winner) ShownName() string { return w.Activity.formatPublicName(w.Name) }

// Tier returns the current state of the seat's tier.
func (w *Winner) Tier() *Tier { return w.Activity.Tier(w.TierID) }

func selectWinners(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Winner, error) {
	winners, err := db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Winner], `
		SELECT id, activity_id, tier_id, draw_id, participant_id, replaces_id, status, reason, won_at, encode(ticket, 'hex'), name,
			(SELECT (SELECT nullif(attributes ->> label_column, '') FROM participant WHERE id = winner.participant_id)
				FROM activity WHERE id = winner.activity_id AND label_column IS NOT NULL),
			(SELECT (SELECT `+fullLabelSQL+` FROM participant WHERE id = winner.participant_id)
				FROM activity WHERE id = winner.activity_id AND (coalesce(label_column, second_label_column) IS NOT NULL OR ref_in_label)),
			activity_name, tier_name, prize_name
		FROM winner `+clauses, args...)
	return winners, wrapError(err, "query winners")
}

func attachWinnerActivities(ctx context.Context, q db.Querier, loadedActivity *Activity, winners []*Winner) error {
	return attachActivities(ctx, q, loadedActivity, winners, func(w *Winner) (int64, int64, **Activity) { return w.ActivityID, w.TierID, &w.Activity })
}

func queryWinners(ctx context.Context, q db.Querier, loadedActivity *Activity, clauses string, args ...any) ([]*Winner, error) {
	winners, err := selectWinners(ctx, q, clauses, args...)
	if err != nil {
		return nil, err
	}
	return winners, attachWinnerActivities(ctx, q, loadedActivity, winners)
}

// LoadWinners returns the wins that exist among ids.
func LoadWinners(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Winner, error) {
	winners, err := queryWinners(ctx, q, nil, `WHERE id = ANY ($1)`, ids)
	return db.IndexRows(winners, func(w *Winner) int64 { return w.ID }), err
}

// LoadWinnersByDraw returns each draw's winners, in selection order.
func LoadWinnersByDraw(ctx context.Context, q db.Querier, drawIDs []int64) (map[int64][]*Winner, error) {
	winners, err := queryWinners(ctx, q, nil, `WHERE draw_id = ANY ($1) ORDER BY id`, drawIDs)
	return groupWinners(winners, func(w *Winner) int64 { return w.DrawID }), err
}

// loadWinsByParticipant returns each participant's wins of any status, oldest first.
func loadWinsByParticipant(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64][]*Winner, error) {
	winners, err := queryWinners(ctx, q, nil, `WHERE participant_id = ANY ($1) ORDER BY id`, participantIDs)
	return groupWinners(winners, func(w *Winner) int64 { return w.ParticipantID }), err
}

func groupWinners(winners []*Winner, key func(*Winner) int64) map[int64][]*Winner {
	groups := map[int64][]*Winner{}
	for _, winner := range winners {
		groups[key(winner)] = append(groups[key(winner)], winner)
	}
	return groups
}

// ListWinners returns a page of the winners who held a seat at a.Seq, in selection order. A nil tierID matches
// every tier.
func (s *BoardStore) ListWinners(ctx context.Context, a *Activity, tierID *int64, request pagination.Request) (*WinnerPage, error) {
	column, id, heldSeats := "activity_id", a.ID, 0
	if tierID != nil {
		column, id = "tier_id", *tierID
	}
	for _, tier := range a.Tiers {
		if tierID == nil || tier.ID == *tierID {
			heldSeats += tier.Held
		}
	}
	return pagination.List[*Winner, int64]{
		Fetch: func(ctx context.Context, cursor *int64, limit int) ([]*Winner, error) {
			if heldSeats == 0 {
				return nil, nil
			}
			after := optional.GetOrDefault(cursor, 0)
			winners, err := s.loadCachedWinners(ctx, a, fmt.Sprintf("%s %d %d %d", column, id, after, limit), func() ([]*Winner, error) {
				return selectWinners(ctx, s.store.db, `
					WHERE (`+column+`, id) > ($1, $2) AND `+column+` <= $1 AND won_seq <= $3 AND (lost_seq IS NULL OR lost_seq > $3)
					ORDER BY `+column+`, id LIMIT $4`, id, after, a.Seq, limit)
			})
			if err != nil {
				return nil, err
			}
			return winners, attachWinnerActivities(ctx, s.store.db, a, winners)
		},
		GetKey: func(w *Winner) int64 { return w.ID },
		Count:  func(context.Context) (int, error) { return heldSeats, nil },
	}.FetchPage(ctx, request)
}
