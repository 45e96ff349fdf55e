package activity

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/sampling"
)

// The limits of one activity.
const (
	MaxParticipants = 2_000_000
	MaxTiers        = 1000
	MaxTierSeats    = 1_000_000
	// MaxBatchSize bounds the seats of one draw, and the participants in one mutation.
	MaxBatchSize       = 10_000
	MaxUnfinishedDraws = 1000
	MaxColumns         = 100
	MaxReasonLength    = 500
)

// ActivityStatus is the lifecycle state of an activity.
type ActivityStatus string

// The statuses of an activity.
const (
	ActivityDraft     ActivityStatus = "DRAFT"
	ActivityRunning   ActivityStatus = "RUNNING"
	ActivityCompleted ActivityStatus = "COMPLETED"
	ActivityClosed    ActivityStatus = "CLOSED"
)

// Theme names a board's colour scheme.
type Theme string

// Options are the configurable settings of an activity.
// Their JSON is hashed into stored idempotency keys: keep the tags and the field order.
type Options struct {
	Name              string          `json:"name"`
	Description       string          `json:"description"`
	Method            sampling.Method `json:"method"`
	Rehearsal         bool            `json:"rehearsal"`
	WinsPerPerson     int             `json:"winsPerPerson"`
	MaskNames         bool            `json:"maskNames"`
	LabelColumn       *string         `json:"labelColumn"`
	PresenceRequired  bool            `json:"presenceRequired"`
	Theme             Theme           `json:"theme"`
	LogoID            *string         `json:"logoId"`
	BackgroundID      *string         `json:"backgroundId"`
	SecondLabelColumn *string         `json:"secondLabelColumn,omitzero"`
	RefInLabel        bool            `json:"refInLabel,omitzero"`
}

// Activity is a snapshot of an activity, with its tiers and unfinished draws.
type Activity struct {
	Options
	ID                    int64
	Status                ActivityStatus
	BoardKey              string
	Columns               []string
	CreatedAt             time.Time
	PublishedAt, ClosedAt *time.Time
	ParticipantCount      int
	HeadCount             int
	Seq                   int
	ChainHead             string
	// NamesVersion is incremented when names or labels that a board has already received may have changed.
	NamesVersion int
	Show         Show
	Tiers        []*Tier
	// PendingDraws are in execution order, with scheduled draws last.
	PendingDraws []*Draw
	LastDraw     *Draw
	// Now is the site clock's time when the activity was locked. It is zero in an unlocked snapshot.
	Now time.Time

	poolVersion, winnersVersion int64
	photosVersion               int64
	seed                        []byte
	seedEpoch                   *string
	chainLength                 int
	burstAt, eventDueAt         *time.Time
	stageTierID                 *int64
	stageCount                  *int
	stageRolling                bool
	stageRollID                 int64
	isAnalyzeScheduled          bool
	hasUndonePartialInsert      bool
}

// ActivityPage is a page of activities.
type ActivityPage = pagination.Page[*Activity]

// selectActivities reads an activity, its tiers and its draws in one statement, so that all are consistent
// with its seq.
const selectActivities = `
	SELECT id, name, description, method, rehearsal, wins_per_person, mask_names, label_column, presence_required, theme,
		logo_id, background_id, status, board_key, columns, created_at, published_at, closed_at, participant_count,
		head_count, seq, chain_head, pool_version, winners_version, seed, seed_epoch, chain_length, burst_at, event_due_at,
		stage_tier_id, stage_count, stage_rolling, stage_roll_id, names_version, show, photos_version, second_label_column, ref_in_label,
		(SELECT json_agg(tier ORDER BY position, id) FROM tier WHERE activity_id = a.id),
		(SELECT json_agg(draw ORDER BY turn, scheduled_for, id) FROM draw
			WHERE activity_id = a.id AND status IN ('SCHEDULED', 'QUEUED', 'COMMITTED', 'FAILED')),
		(SELECT to_json(draw) FROM draw WHERE id = a.last_draw_id)
	FROM activity a `

func scanActivity(row pgx.CollectableRow) (*Activity, error) {
	a := new(Activity)
	err := row.Scan(&a.ID, &a.Name, &a.Description, &a.Method, &a.Rehearsal, &a.WinsPerPerson, &a.MaskNames, &a.LabelColumn,
		&a.PresenceRequired, &a.Theme, &a.LogoID, &a.BackgroundID, &a.Status, &a.BoardKey, &a.Columns, &a.CreatedAt,
		&a.PublishedAt, &a.ClosedAt, &a.ParticipantCount, &a.HeadCount, &a.Seq, &a.ChainHead, &a.poolVersion,
		&a.winnersVersion, &a.seed, &a.seedEpoch, &a.chainLength, &a.burstAt, &a.eventDueAt, &a.stageTierID, &a.stageCount,
		&a.stageRolling, &a.stageRollID, &a.NamesVersion, &a.Show, &a.photosVersion,
		&a.SecondLabelColumn, &a.RefInLabel, &a.Tiers, &a.PendingDraws, &a.LastDraw)
	a.attachDraws(a.PendingDraws...)
	if a.LastDraw != nil {
		a.attachDraws(a.LastDraw)
	}
	return a, err
}

func (a *Activity) attachDraws(draws ...*Draw) {
	for _, draw := range draws {
		draw.Activity = a
	}
}

// LoadActivities returns the activities that exist among ids.
func LoadActivities(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Activity, error) {
	activities, err := db.QueryRows(ctx, q, scanActivity, selectActivities+`WHERE id = ANY ($1)`, ids)
	return db.IndexRows(activities, func(a *Activity) int64 { return a.ID }), wrapError(err, "load activities")
}

// LoadActivity returns an activity, or nil.
func LoadActivity(ctx context.Context, q db.Querier, id int64) (*Activity, error) {
	a, err := db.GetFirst(db.QueryRows(ctx, q, scanActivity, selectActivities+`WHERE id = $1`, id))
	return a, wrapError(err, "load activity %d", id)
}

// save queues the update of a locked activity's row. It first sets Status to ActivityRunning or
// ActivityCompleted, depending on whether any seat is unfilled.
func (a *Activity) save(tx *db.Tx) {
	if a.Status == ActivityRunning || a.Status == ActivityCompleted {
		a.Status = ActivityCompleted
		if slices.ContainsFunc(a.Tiers, func(t *Tier) bool { return t.Held < t.Quantity }) {
			a.Status = ActivityRunning
		}
	}
	var lastDrawID *int64
	if a.LastDraw != nil {
		lastDrawID = &a.LastDraw.ID
	}
	tx.Queue(`
		UPDATE activity SET status = $2, columns = $3, published_at = $4, closed_at = $5, participant_count = $6, head_count = $7,
			seq = $8, chain_head = $9, chain_length = $10, pool_version = $11, seed = $12, seed_epoch = $13,
			burst_at = $14, event_due_at = $15, stage_tier_id = $16, stage_count = $17, stage_rolling = $18, last_draw_id = $19,
			stage_roll_id = $20, names_version = $21
		WHERE id = $1`,
		a.ID, a.Status, a.Columns, a.PublishedAt, a.ClosedAt, a.ParticipantCount, a.HeadCount,
		a.Seq, a.ChainHead, a.chainLength, a.poolVersion, a.seed, a.seedEpoch,
		a.burstAt, a.eventDueAt, a.stageTierID, a.stageCount, a.stageRolling, lastDrawID, a.stageRollID, a.NamesVersion)
}

// RequireOpen returns a NotRunning user error if the activity is closed.
func (a *Activity) RequireOpen() error {
	if a.Status == ActivityClosed {
		return apperror.NewUserError(NotRunning, "ACTIVITY_CLOSED", "This activity is closed. Copy it to draw again.")
	}
	return nil
}

func (a *Activity) requirePublished() error {
	if a.PublishedAt == nil {
		return apperror.NewUserError(NotRunning, "ACTIVITY_NOT_PUBLISHED", "This activity has not been published. Publish it first.")
	}
	return nil
}
