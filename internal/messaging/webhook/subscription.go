package webhook

import (
	"context"
	"fmt"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/journal"
)

// subscription records when a webhook began to receive one event type.
type subscription struct {
	// Since is in calendar time. Nothing that happened before it is sent.
	Since time.Time `json:"since"`
	// CreatedAt is in real time, and so tells subscriptions apart while a sandbox's clock is stopped.
	CreatedAt time.Time `json:"createdAt"`
}

// updateSubscriptions makes Subscriptions match Events. A paused webhook has none.
func (w *Webhook) updateSubscriptions(calendarTime time.Time) {
	previous := w.Subscriptions
	w.Subscriptions = map[Type]subscription{}
	if !w.Enabled {
		return
	}
	for _, eventType := range w.Events {
		current, exists := previous[eventType]
		if !exists {
			current = subscription{Since: calendarTime, CreatedAt: time.Now()}
		}
		w.Subscriptions[eventType] = current
	}
}

func (w *Webhook) isSubscribed(eventType Type) bool {
	return w.Enabled && slices.Contains(w.Events, eventType)
}

func (s *Store) getCalendarTime(ctx context.Context) (time.Time, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return time.Time{}, err
	}
	return snapshot.Now(), nil
}

// loadJournalSubscriptions is the settings loader that turns the optional journal events on.
func loadJournalSubscriptions(ctx context.Context, q db.Querier) (kinds journal.Subscriptions, err error) {
	var types []string
	if err := q.QueryRow(ctx, `SELECT ARRAY (SELECT DISTINCT unnest(events) FROM webhook WHERE enabled)`).Scan(&types); err != nil {
		return nil, fmt.Errorf("load subscribed event types: %w", err)
	}
	for _, eventType := range types {
		switch Type(eventType) {
		case PointsChanged, PointsExpiring: // Any entry can change which points expire next.
			kinds = append(kinds, journal.PointsChanged)
		case WheelSpun:
			kinds = append(kinds, journal.WheelSpun)
		case OrderCreated:
			kinds = append(kinds, journal.OrderCreated)
		case TaskCompleted:
			kinds = append(kinds, journal.TaskCompleted)
		case StepReached:
			kinds = append(kinds, journal.StepReached)
		}
	}
	return kinds, nil
}
