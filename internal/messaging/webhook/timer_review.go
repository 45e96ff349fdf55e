package webhook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

// timerReview sends members' due events and resets their timers, under one settings snapshot.
type timerReview struct {
	*Scheduler
	snapshot     *settings.Snapshot
	siteSettings *notification.Settings
	// subscribers lists the webhooks of each of timedTypes that has any.
	subscribers map[Type][]*Webhook
	// unsettledMembers have had a change of balance for which no ledger entry is written yet.
	unsettledMembers []*member.Member
}

// newReview returns nil if no webhook subscribes to any of timedTypes.
func (s *Scheduler) newReview(ctx context.Context, q db.Querier) (*timerReview, error) {
	snapshot, err := s.Webhooks.settings.GetCurrentSnapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	subscribers := map[Type][]*Webhook{}
	for _, w := range s.Webhooks.settingsPart.GetValue(snapshot) {
		for _, eventType := range timedTypes {
			if w.isSubscribed(eventType) {
				subscribers[eventType] = append(subscribers[eventType], &w)
			}
		}
	}
	if len(subscribers) == 0 {
		return nil, nil
	}
	return &timerReview{Scheduler: s, snapshot: snapshot, siteSettings: s.Webhooks.notifier.GetSettingsFrom(snapshot), subscribers: subscribers}, nil
}

// computeFingerprint identifies the settings that timers depend on.
func (r *timerReview) computeFingerprint() string {
	hash := sha256.New()
	fmt.Fprintln(hash, len(r.Rules.GetVersions(r.snapshot)), r.siteSettings.ReminderHours, r.siteSettings.ExpiryNoticeDays)
	for _, eventType := range timedTypes {
		for _, w := range r.subscribers[eventType] {
			fmt.Fprintln(hash, eventType, w.ID, w.Subscriptions[eventType].CreatedAt.UnixMicro())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// getSince returns the calendar time at which w subscribed to eventType, or the zero time if a sandbox's
// clock has been set back before that.
func (r *timerReview) getSince(w *Webhook, eventType Type) time.Time {
	if since := w.Subscriptions[eventType].Since; !r.Webhooks.settings.Site.Sandbox || !since.After(r.snapshot.Now()) {
		return since
	}
	return time.Time{}
}

// findEarliestSince returns the earliest getSince among the subscribers of eventType.
func (r *timerReview) findEarliestSince(eventType Type) (earliest time.Time) {
	for i, w := range r.subscribers[eventType] {
		if since := r.getSince(w, eventType); i == 0 || since.Before(earliest) {
			earliest = since
		}
	}
	return earliest
}

func (r *timerReview) reviewNumbers(ctx context.Context, tx *db.Tx, numbers []int64) error {
	members, err := r.Members.ListByNumbers(ctx, tx, numbers)
	if err != nil {
		return err
	}
	return r.reviewMembers(ctx, tx, members)
}

// reviewMembers stores the events and the timers that record them in tx, so each event is created once.
// members must have been loaded under the timer lock.
func (r *timerReview) reviewMembers(ctx context.Context, tx *db.Tx, members []*member.Member) error {
	numbers := member.ListNumbers(members)
	timers, err := loadTimers(ctx, tx, numbers)
	if err != nil {
		return err
	}
	var membersWithMissedDay []*member.Member
	for _, m := range members {
		if timers[m.Number] == nil {
			timers[m.Number] = &memberTimer{Member: m.Number, AtRiskDate: calendar.MinDate, EndedThrough: calendar.MinDate}
		}
		if r.subscribers[StreakEnded] != nil && m.FindUnmarkedDate(timers[m.Number].EndedThrough+1) < m.Today {
			membersWithMissedDay = append(membersWithMissedDay, m)
		}
	}
	endings, err := member.LoadStreakEndings(ctx, tx, membersWithMissedDay, r.findEarliestSince(StreakEnded))
	if err != nil {
		return err
	}
	var changedTimers []*memberTimer
	var events []Delivery
	for _, m := range members {
		update := r.computeUpdate(m, *timers[m.Number], endings[m.Number])
		if events = append(events, update.events...); !update.isEqual(timers[m.Number]) {
			changedTimers = append(changedTimers, &update.memberTimer)
		}
	}
	queueTimers(tx, changedTimers)
	return r.enqueueEvents(ctx, tx, events)
}

func (r *timerReview) computeUpdate(m *member.Member, timer memberTimer, endings []member.StreakEnding) *timerUpdate {
	update := &timerUpdate{memberTimer: timer, member: m}
	update.DueAt = nil
	if r.subscribers[StreakAtRisk] != nil {
		update.checkStreakAtRisk(r.siteSettings)
	}
	if r.subscribers[StreakEnded] != nil {
		update.checkStreakEnded(endings)
	}
	if r.subscribers[PointsExpiring] != nil {
		update.checkExpiringPoints(r.siteSettings.ExpiryNoticeDays)
	}
	if r.subscribers[PointsChanged] != nil {
		changeAt := points.FindNextScheduledChange(m, r.findEarliestSince(PointsChanged))
		if update.scheduleAt(changeAt); !changeAt.IsZero() && !changeAt.After(m.Now) {
			r.unsettledMembers = append(r.unsettledMembers, m)
		}
	}
	return update
}

func (r *timerReview) enqueueEvents(ctx context.Context, tx *db.Tx, events []Delivery) error {
	for _, eventType := range timedTypes {
		for _, w := range r.subscribers[eventType] {
			var deliveries []*Delivery
			for _, event := range events {
				// Only an ending can lie in the past: the other events describe the present.
				if event.Type == eventType && (eventType != StreakEnded || event.OccurredAt.After(r.getSince(w, eventType))) {
					event.OccurredAt = time.Now()
					deliveries = append(deliveries, &event)
				}
			}
			if _, err := r.Webhooks.insertAndEnqueue(ctx, tx, w.ID, deliveries); err != nil {
				return err
			}
		}
	}
	return nil
}
