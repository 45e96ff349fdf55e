package outbox

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
)

const (
	maxTextLength     = 1000
	replayedRetention = 30 * 24 * time.Hour
	// publishBatchSize is the maximum number of dead letters in one Kafka write.
	publishBatchSize = 100
)

// DeadLetter is a job that failed permanently, or a Kafka message that is not a valid job.
type DeadLetter struct {
	bun.BaseModel `bun:"table:dead_letter" json:"-"`

	ID    int64 `bun:",pk" json:"id"`
	Queue Queue `json:"queue"`
	// Kind is nil for a message that is not a valid job.
	Kind       *string    `json:"kind"`
	Key        string     `json:"key"`
	Payload    string     `json:"payload"`
	Reason     string     `json:"reason"`
	Attempts   int        `json:"attempts"`
	Origin     string     `json:"origin"`
	FailedAt   time.Time  `json:"failedAt"`
	ReplayedAt *time.Time `json:"-"`
	// Cause is nil if Reason is an unexpected error.
	Cause *apperror.Cause `json:"-"`
}

// QueueName returns Queue as a string.
func (d *DeadLetter) QueueName() string { return string(d.Queue) }

// Replayable reports whether d is a job that has not been replayed.
func (d *DeadLetter) Replayable() bool { return d.Kind != nil && d.ReplayedAt == nil }

func (o *Outbox) moveToDeadLetter(ctx context.Context, kind *Definition, job Job, jobErr error) error {
	reason := SanitizeText(jobErr.Error())
	return o.db.RunTx(ctx, func(tx *db.Tx) error {
		tag, err := tx.Exec(ctx, `
			WITH job AS (DELETE FROM outbox WHERE id = $1 AND claims = $2 RETURNING *)
			INSERT INTO dead_letter (queue, kind, key, payload, reason, attempts, origin, cause)
			SELECT $3, kind, key, payload::text, $4, attempts + 1, $5, $6 FROM job`,
			job.ID, job.ClaimCount, kind.Queue, reason, job.Origin, apperror.FindCause(jobErr))
		if err != nil || tag.RowsAffected() == 0 {
			return err
		}
		return kind.OnDeadLetter(ctx, tx, job.Payload, reason)
	})
}

// StoreInvalidMessage stores a Kafka message that is not a valid job as a dead letter, with key and
// value truncated.
func (o *Outbox) StoreInvalidMessage(ctx context.Context, queue Queue, origin string, key, value []byte, cause error) error {
	_, err := o.db.Exec(ctx, `
		INSERT INTO dead_letter (queue, key, payload, reason, attempts, origin) VALUES ($1, $2, $3, $4, 0, $5)
		ON CONFLICT DO NOTHING`, queue, SanitizeText(string(key)), SanitizeText(string(value)), SanitizeText(cause.Error()), origin)
	if err != nil {
		return fmt.Errorf("store invalid message from %s: %w", origin, err)
	}
	return nil
}

// SanitizeText prepares untrusted text for a text column: it replaces NUL and invalid UTF-8 with
// U+FFFD, and truncates to maxTextLength code points.
func SanitizeText(text string) string {
	return fmt.Sprintf("%.*s", maxTextLength, strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD"))
}

// GetDeadLetter returns the dead letter with the given id, or nil if it does not exist.
func (o *Outbox) GetDeadLetter(ctx context.Context, id int64) (*DeadLetter, error) {
	deadLetter := &DeadLetter{ID: id}
	err := o.db.NewSelect().Model(deadLetter).WherePK().Scan(ctx)
	if db.IsNoRows(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load dead letter %d: %w", id, err)
	}
	return deadLetter, nil
}

// DeadLetterPage is a GraphQL connection.
type DeadLetterPage = pagination.Page[*DeadLetter]

// ListDeadLetters returns a page of dead letters, newest first.
func (o *Outbox) ListDeadLetters(ctx context.Context, includeReplayed bool, request pagination.Request) (*DeadLetterPage, error) {
	return pagination.NewListByDescendingID(func(deadLetter *DeadLetter) int64 { return deadLetter.ID }, func() *bun.SelectQuery {
		return o.db.NewSelect().Model((*DeadLetter)(nil)).Where("? OR replayed_at IS NULL", includeReplayed)
	}).FetchPage(ctx, request)
}

// DiscardDeadLetter deletes a dead letter. The operation that its job belonged to remains failed.
func (o *Outbox) DiscardDeadLetter(ctx context.Context, id int64) error {
	tag, err := o.db.Exec(ctx, `DELETE FROM dead_letter WHERE id = $1`, id)
	if err != nil {
		return fmt.Errorf("delete dead letter %d: %w", id, err)
	}
	if tag.RowsAffected() == 0 {
		return apperror.NewNotFoundError("deadLetterId", "dead letter")
	}
	return nil
}

// PublishDeadLetters passes the unpublished dead letters to publish in batches, each at least once.
func (o *Outbox) PublishDeadLetters(ctx context.Context, publish func([]DeadLetter) error) error {
	for {
		var deadLetters []DeadLetter
		err := o.db.RunTx(ctx, func(tx *db.Tx) error {
			if err := tx.NewUpdate().Model((*DeadLetter)(nil)).Set("announced = true").
				Where("id IN (SELECT id FROM dead_letter WHERE NOT announced ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED)", publishBatchSize).
				Returning("*").Scan(ctx, &deadLetters); err != nil {
				return fmt.Errorf("claim unpublished dead letters: %w", err)
			}
			if len(deadLetters) == 0 {
				return nil
			}
			return publish(deadLetters)
		})
		if err != nil || len(deadLetters) < publishBatchSize {
			return err
		}
	}
}

// PruneDeadLetters deletes the dead letters that were replayed more than replayedRetention ago.
func (o *Outbox) PruneDeadLetters(ctx context.Context) error {
	_, err := o.db.Exec(ctx, `DELETE FROM dead_letter WHERE replayed_at < now() - $1::interval`, replayedRetention)
	if err != nil {
		return fmt.Errorf("prune dead letters: %w", err)
	}
	return nil
}
