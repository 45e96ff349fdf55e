// Package webhook posts events to an admin's endpoints, in the Standard Webhooks format.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/settings"
)

// MaxWebhooks is the maximum number of webhooks per site.
const MaxWebhooks = 20

const (
	maxURLLength = 2000
	secretBytes  = 32
	// oldSecretGracePeriod is how long requests are also signed with the previous secret after a
	// rotation, so that the receiver has time to switch.
	oldSecretGracePeriod = 24 * time.Hour
)

// Webhook is an endpoint and the event types that it subscribes to. A value from a settings snapshot
// is shared and must not be modified.
type Webhook struct {
	bun.BaseModel `bun:"table:webhook"`

	ID             int64 `bun:",pk,autoincrement"`
	URL            string
	Description    string
	Events         []Type `bun:",array"`
	Enabled        bool
	Secret         string
	OldSecret      string
	OldSecretUntil time.Time
	CreatedAt      time.Time
	// GoneAt is set while the webhook is disabled because its endpoint returned 410.
	GoneAt        *time.Time
	Subscriptions map[Type]subscription
}

// Change is a partial update of a webhook. A nil field leaves its value unchanged.
type Change struct {
	WebhookID        int64
	URL, Description *string
	Events           []Type
	Enabled          *bool
}

// Store manages webhooks and sends their deliveries.
type Store struct {
	db           *db.DB
	settings     *settings.Store
	notifier     *notification.Notifier
	metrics      *notification.Metrics
	settingsPart settings.Part[[]Webhook]
	jobKind      outbox.Kind[job]
	// transport is used without an http.Client, so redirects are not followed.
	transport *http.Transport
}

// NewStore returns a Store, and registers its settings loader and job handler. The caller must
// register ConsumeEvents and schedule PruneDeliveries. allowPrivate permits endpoints with private or
// loopback addresses.
func NewStore(database *db.DB, settingsStore *settings.Store, jobOutbox *outbox.Outbox, notifier *notification.Notifier, metrics *notification.Metrics, allowPrivate bool) *Store {
	s := &Store{db: database, settings: settingsStore, notifier: notifier, metrics: metrics, transport: newRestrictedTransport(allowPrivate)}
	s.settingsPart = settings.RegisterPart(settingsStore, func(ctx context.Context, q db.Querier) (webhooks []Webhook, err error) {
		err = q.NewSelect().Model(&webhooks).Order("id").Scan(ctx)
		if err != nil {
			return nil, fmt.Errorf("load webhooks: %w", err)
		}
		return webhooks, nil
	})
	settings.RegisterPart(settingsStore, loadJournalSubscriptions)
	s.jobKind = outbox.RegisterKind(jobOutbox, outbox.Spec[job]{
		Name: "webhook", Queue: outbox.Notifications, RetryDelays: outbox.LongBackoff, Handle: s.handleJob,
		// Concurrency exceeds MaxWebhooks * maxJobsPerWebhook, so unresponsive endpoints cannot block
		// the others.
		Concurrency: 1024, ConcurrencyPerKey: maxJobsPerWebhook, Timeout: 5 * time.Minute,
		OnDeadLetter: func(_ context.Context, tx *db.Tx, job job, _ string) error {
			job.queueStateChange(tx, notification.Pending, notification.Failed)
			return nil
		},
		OnReplay: resumeFailedDeliveries,
	})
	return s
}

// Close closes the idle connections.
func (s *Store) Close() { s.transport.CloseIdleConnections() }

// List returns every webhook, oldest first.
func (s *Store) List(ctx context.Context, q db.Querier) ([]Webhook, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	return s.settingsPart.GetValue(snapshot), nil
}

// Get returns the webhook with the given id, or nil if it does not exist.
func (s *Store) Get(ctx context.Context, id int64) (*Webhook, error) {
	webhooks, err := s.List(ctx, s.db)
	if i := slices.IndexFunc(webhooks, func(w Webhook) bool { return w.ID == id }); i >= 0 {
		return &webhooks[i], nil
	}
	return nil, err
}

// Update applies change to the webhook change.WebhookID and validates the result. Resuming a webhook or
// changing its URL retries its waiting deliveries immediately.
func (s *Store) Update(ctx context.Context, change Change) (*Webhook, error) {
	calendarTime, err := s.getCalendarTime(ctx)
	if err != nil {
		return nil, err
	}
	return s.updateWebhook(ctx, change.WebhookID, func(tx *db.Tx, w *Webhook) error {
		previous := *w
		optional.Assign(&w.URL, change.URL)
		optional.Assign(&w.Description, change.Description)
		optional.Assign(&w.Enabled, change.Enabled)
		if change.Events != nil {
			w.Events = change.Events
		}
		if w.Enabled && (!previous.Enabled || w.URL != previous.URL) {
			w.GoneAt = nil
			queueRetryAfterReset(tx, w.ID)
			s.jobKind.ExpediteJobs(tx, formatJobKey(w.ID))
		}
		w.updateSubscriptions(calendarTime)
		return w.normalizeAndValidate()
	})
}

// disableGoneWebhook disables a webhook whose endpoint returned 410, unless its URL has changed since.
func (s *Store) disableGoneWebhook(ctx context.Context, gone *Webhook) error {
	return s.settings.Update(ctx, func(tx *db.Tx) error {
		tx.Queue(`UPDATE webhook SET enabled = false, gone_at = now(), subscriptions = '{}' WHERE id = $1 AND url = $2`, gone.ID, gone.URL)
		return nil
	})
}

func (s *Store) updateWebhook(ctx context.Context, id int64, edit func(*db.Tx, *Webhook) error) (*Webhook, error) {
	w := &Webhook{ID: id}
	err := s.settings.Update(ctx, func(tx *db.Tx) error {
		if err := tx.NewSelect().Model(w).WherePK().Scan(ctx); err != nil {
			return fmt.Errorf("load webhook %d: %w", id, err)
		}
		if err := edit(tx, w); err != nil {
			return err
		}
		_, err := tx.NewUpdate().Model(w).WherePK().Exec(ctx)
		if err != nil {
			return fmt.Errorf("update webhook %d: %w", id, err)
		}
		return nil
	})
	if db.IsNoRows(err) {
		return nil, errWebhookNotFound
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

var errWebhookNotFound = apperror.NewNotFoundError("webhookId", "webhook")

// Delete deletes the webhook with the given id. Its pending jobs become no-ops.
func (s *Store) Delete(ctx context.Context, id int64) error {
	return s.settings.Update(ctx, func(tx *db.Tx) error {
		result, err := tx.NewDelete().Table("webhook").Where("id = ?", id).Exec(ctx)
		if err != nil {
			return fmt.Errorf("delete webhook %d: %w", id, err)
		}
		if rowCount, _ := result.RowsAffected(); rowCount == 0 { // pgx always reports the count.
			return errWebhookNotFound
		}
		return nil
	})
}

// normalizeAndValidate trims URL, sorts and deduplicates Events, and returns a user error for each
// invalid field.
func (w *Webhook) normalizeAndValidate() error {
	w.URL, w.Events = strings.TrimSpace(w.URL), slices.Compact(slices.Sorted(slices.Values(w.Events)))
	errs := []error{apperror.CheckText("url", w.URL, maxURLLength), apperror.CheckText("description", w.Description, apperror.MaxNameLength)}
	if target, err := url.Parse(w.URL); err != nil || target.Hostname() == "" || target.Scheme != "http" && target.Scheme != "https" {
		errs = append(errs, apperror.NewInvalidInputError("url", "INVALID_WEBHOOK_URL", "url must start with https:// or http:// and name a host."))
	} else if target.User != nil {
		errs = append(errs, apperror.NewInvalidInputError("url", "WEBHOOK_URL_HAS_CREDENTIALS",
			"url must not hold a user or a password. Verify the signature instead."))
	}
	if len(w.Events) == 0 {
		errs = append(errs, apperror.NewInvalidInputError("events", "NO_WEBHOOK_EVENTS", "Choose at least one event."))
	}
	return errors.Join(errs...)
}
