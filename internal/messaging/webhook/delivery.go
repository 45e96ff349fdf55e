package webhook

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/pagination"
)

const (
	deliveryRetention = 30 * 24 * time.Hour
	pruneBatchSize    = 10_000
)

// Delivery is one event addressed to one webhook, with the result of its latest attempt.
type Delivery struct {
	bun.BaseModel `bun:"table:webhook_delivery" db:"-"`

	ID         int64 `bun:",pk"`
	WebhookID  int64
	Type       Type
	OccurredAt time.Time
	// Member, Date, Value and Subject are copied from the journal event.
	Member         int64
	Date           calendar.Date
	Value, Subject int64

	State          notification.State
	Attempts       int
	AttemptedAt    *time.Time
	ResponseStatus *int
	Detail         string
	Cause          *apperror.Cause
}

// DeliveryPage is a GraphQL connection.
type DeliveryPage = pagination.Page[*Delivery]

// MessageID returns the value of the Webhook-Id header. It includes OccurredAt, because a restored
// database reuses IDs.
func (d *Delivery) MessageID() string {
	return fmt.Sprintf("msg_%d_%d", d.OccurredAt.UnixMicro(), d.ID)
}

var errMemberErased = apperror.NewUserError(notification.CannotNotify, "DELIVERY_MEMBER_ERASED", "The member was erased.")

// isForErasedMember is false for a win, which is still delivered after its member is erased. A member
// event without a member ID is of no use to the receiver.
func (d *Delivery) isForErasedMember(memberIDs map[int64]string) bool {
	return d.Member != 0 && memberIDs[d.Member] == "" && !d.Type.isWinEvent()
}

// ConsumeEvents creates a delivery for each event that an enabled webhook subscribes to, and enqueues
// the deliveries in batches.
func (s *Store) ConsumeEvents(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	webhooks, err := s.List(ctx, tx)
	if err != nil {
		return err
	}
	for _, w := range webhooks {
		if !w.Enabled {
			continue
		}
		var deliveries []*Delivery
		for _, e := range events {
			if eventType := typeByEventKind[e.Kind]; slices.Contains(w.Events, eventType) {
				deliveries = append(deliveries, &Delivery{Type: eventType, OccurredAt: e.CreatedAt, Member: e.Member, Date: e.Date, Value: e.Value, Subject: e.Subject})
			}
		}
		if deliveries, err = s.filterRehearsals(ctx, tx, deliveries); err != nil {
			return err
		}
		if _, err := s.insertAndEnqueue(ctx, tx, w.ID, deliveries); err != nil {
			return err
		}
	}
	return nil
}

// filterRehearsals removes the deliveries about rehearsals, unless SendForRehearsals is set, so that a
// receiver does not ship a real prize for one.
func (s *Store) filterRehearsals(ctx context.Context, tx *db.Tx, deliveries []*Delivery) ([]*Delivery, error) {
	eventSubjects, err := loadSubjects(ctx, tx, deliveries)
	if err != nil {
		return nil, err
	}
	if deliveries = slices.DeleteFunc(deliveries, eventSubjects.isDeleted); !slices.ContainsFunc(deliveries, eventSubjects.isRehearsal) {
		return deliveries, nil
	}
	notificationSettings, err := s.notifier.GetSettings(ctx, tx)
	if err != nil || notificationSettings.SendForRehearsals {
		return deliveries, err
	}
	return slices.DeleteFunc(deliveries, eventSubjects.isRehearsal), nil
}

// insertAndEnqueue inserts deliveries and enqueues their jobs, in two statements. It returns the
// delivery IDs.
func (s *Store) insertAndEnqueue(ctx context.Context, tx *db.Tx, webhookID int64, deliveries []*Delivery) ([]int64, error) {
	count := len(deliveries)
	if count == 0 {
		return nil, nil
	}
	types, times, dates := make([]string, count), make([]time.Time, count), make([]int32, count)
	members, values, subjects := make([]int64, count), make([]int64, count), make([]int64, count)
	for i, d := range deliveries {
		types[i], times[i], dates[i], members[i], values[i], subjects[i] = string(d.Type), d.OccurredAt, int32(d.Date), d.Member, d.Value, d.Subject
	}
	ids, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `
		INSERT INTO webhook_delivery (webhook_id, type, occurred_at, date, member, value, subject)
		SELECT $1, * FROM unnest($2::text[], $3::timestamptz[], $4::integer[], $5::bigint[], $6::bigint[], $7::bigint[]) RETURNING id`,
		webhookID, types, times, dates, members, values, subjects)
	if err != nil {
		return nil, fmt.Errorf("insert deliveries for webhook %d: %w", webhookID, err)
	}
	return ids, s.enqueueJobs(ctx, tx, webhookID, ids)
}

func (s *Store) enqueueJobs(ctx context.Context, tx *db.Tx, webhookID int64, deliveryIDs []int64) error {
	var requests []outbox.Request[job]
	for batch := range slices.Chunk(deliveryIDs, maxDeliveriesPerJob) {
		requests = append(requests, outbox.Request[job]{Key: formatJobKey(webhookID), Payload: job{Webhook: webhookID, Deliveries: batch}})
	}
	return s.jobKind.Enqueue(ctx, tx, requests...)
}

func formatJobKey(webhookID int64) string { return strconv.FormatInt(webhookID, 10) }

// prepareManualSend returns a user error unless webhookID exists and is enabled. It cancels the
// endpoint's Retry-After, because an admin expects the request to be sent now.
func prepareManualSend(ctx context.Context, tx *db.Tx, webhookID int64, notFoundErr error) error {
	var isEnabled bool
	switch err := tx.QueryRow(ctx, `SELECT enabled FROM webhook WHERE id = $1`, webhookID).Scan(&isEnabled); {
	case db.IsNoRows(err):
		return notFoundErr
	case err != nil:
		return fmt.Errorf("load webhook %d: %w", webhookID, err)
	case !isEnabled:
		return apperror.NewUserError(notification.CannotNotify, "WEBHOOK_PAUSED", "The webhook is paused. Resume it first.")
	}
	queueRetryAfterReset(tx, webhookID)
	return nil
}

// Ping enqueues a delivery of type Ping, with empty data, to webhookID.
func (s *Store) Ping(ctx context.Context, webhookID int64) (*Delivery, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Delivery, error) {
		if err := prepareManualSend(ctx, tx, webhookID, errWebhookNotFound); err != nil {
			return nil, err
		}
		ids, err := s.insertAndEnqueue(ctx, tx, webhookID, []*Delivery{{Type: Ping, OccurredAt: time.Now()}})
		if err != nil {
			return nil, err
		}
		d := &Delivery{ID: ids[0]}
		if err := tx.NewSelect().Model(d).WherePK().Scan(ctx); err != nil {
			return nil, fmt.Errorf("load delivery %d: %w", d.ID, err)
		}
		return d, nil
	})
}

// Redeliver resets the delivery with the given id to Pending and enqueues it, regardless of its state.
// It returns a user error and changes nothing if the delivery would not be sent.
func (s *Store) Redeliver(ctx context.Context, id int64) (*Delivery, error) {
	errNotFound := apperror.NewNotFoundError("deliveryId", "delivery")
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Delivery, error) {
		d := &Delivery{ID: id}
		err := tx.NewUpdate().Model(d).Set("state = ?", notification.Pending).WherePK().Returning("*").Scan(ctx)
		if db.IsNoRows(err) {
			return nil, errNotFound
		}
		if err != nil {
			return nil, fmt.Errorf("reset delivery %d: %w", id, err)
		}
		if err := prepareManualSend(ctx, tx, d.WebhookID, errNotFound); err != nil {
			return nil, err
		}
		memberIDs, err := loadMemberIDs(ctx, tx, []*Delivery{d})
		if err != nil {
			return nil, err
		}
		if d.isForErasedMember(memberIDs) {
			return nil, errMemberErased
		}
		return d, s.enqueueJobs(ctx, tx, d.WebhookID, []int64{id})
	})
}

// ListDeliveries returns a page of the deliveries of webhookID, newest first, filtered by state unless
// that is nil.
func (s *Store) ListDeliveries(ctx context.Context, webhookID int64, state *notification.State, request pagination.Request) (*DeliveryPage, error) {
	return pagination.NewListByDescendingID(func(d *Delivery) int64 { return d.ID }, func() *bun.SelectQuery {
		query := s.db.NewSelect().Model((*Delivery)(nil)).Where("webhook_id = ?", webhookID)
		if state != nil {
			query.Where("state = ?", *state)
		}
		return query
	}).FetchPage(ctx, request)
}

// PruneDeliveries deletes the deliveries older than deliveryRetention, pruneBatchSize rows per
// statement.
func (s *Store) PruneDeliveries(ctx context.Context) error {
	for {
		commandTag, err := s.db.Exec(ctx, `
			DELETE FROM webhook_delivery WHERE id = ANY (ARRAY (
				SELECT id FROM webhook_delivery WHERE occurred_at < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED))`,
			deliveryRetention, pruneBatchSize)
		if err != nil {
			return fmt.Errorf("delete expired deliveries: %w", err)
		}
		if commandTag.RowsAffected() < pruneBatchSize {
			return nil
		}
	}
}
