package notification

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// GetStreakRiskStart returns the instant from which m's streak is at risk, or the zero time if there is no streak.
func (s *Settings) GetStreakRiskStart(m *member.Member) time.Time {
	deadline := m.GetStreakDeadline()
	if deadline.IsZero() {
		return deadline
	}
	return deadline.Add(-s.reminderLeadTime())
}

// IsStreakAtRisk reports whether m's streak ends within ReminderHours. Reminders and webhooks both use it.
func (s *Settings) IsStreakAtRisk(m *member.Member) bool {
	riskStart := s.GetStreakRiskStart(m)
	return !riskStart.IsZero() && !riskStart.After(m.Now)
}

// EnqueueReminders creates reminders for each member who has opted in and whose streak ends within
// Settings.ReminderHours.
func (n *Notifier) EnqueueReminders(ctx context.Context) error {
	for lastNumber := int64(0); ; {
		snapshot, err := n.config.Settings.GetCurrentSnapshot(ctx, n.config.DB)
		if err != nil {
			return err
		}
		siteSettings, now := n.settingsPart.GetValue(snapshot), snapshot.Now()
		numbers, err := db.QueryRows(ctx, n.config.DB, pgx.RowTo[int64], `
			SELECT number FROM member
			WHERE reminders AND NOT suspended AND number > $1 AND streak_ends_at > $2 AND streak_ends_at <= $3
				AND NOT EXISTS (SELECT FROM notification n WHERE n.member = number AND n.streak_ends_at = member.streak_ends_at)
			ORDER BY number LIMIT $4`, lastNumber, now, now.Add(siteSettings.reminderLeadTime()), batchSize)
		if err != nil {
			return fmt.Errorf("list members to remind: %w", err)
		}
		if len(numbers) == 0 {
			return nil
		}
		if err := n.config.DB.RunTx(ctx, func(tx *db.Tx) error { return n.createReminders(ctx, tx, numbers, siteSettings) }); err != nil {
			return err
		}
		lastNumber = numbers[len(numbers)-1]
	}
}

// createReminders creates an inbox reminder for each member, and at most one external reminder: email
// if possible, otherwise SMS.
func (n *Notifier) createReminders(ctx context.Context, tx *db.Tx, numbers []int64, siteSettings *Settings) error {
	members, err := n.config.Members.ListByNumbers(ctx, tx, numbers)
	if err != nil {
		return err
	}
	var notifications []*Notification
	for _, m := range members {
		to := n.newReminderRecipient(m, m.Today, siteSettings)
		for _, alternatives := range [][]Channel{{ChannelInbox}, {ChannelEmail, ChannelSMS}} {
			for _, channel := range alternatives {
				reminder := &Notification{
					Occasion: OccasionStreakReminder, Channel: channel, State: Pending, Member: m.Number, Date: m.Today, StreakEndsAt: m.GetStreakDeadline(),
				}
				if slices.Contains(siteSettings.Channels, channel) && n.getSkipReason(reminder, to, siteSettings) == nil {
					notifications = append(notifications, reminder)
					break
				}
			}
		}
	}
	_, err = n.insertAndEnqueue(ctx, tx, notifications)
	return err
}

// newReminderRecipient returns m as the recipient of the reminder for date, evaluated in the member's
// time zone. It sets skipReason if the reminder does not apply, as when a freeze or a rest day will
// preserve the streak.
func (n *Notifier) newReminderRecipient(m *member.Member, date calendar.Date, siteSettings *Settings) recipient {
	switch {
	case m == nil || !m.Reminders:
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "REMINDERS_TURNED_OFF", "The member no longer wants reminders.")}
	case m.HasSigned(date):
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "SIGNED_IN_BEFORE_REMINDER", "The member signed in first.")}
	case m.Today != date || !siteSettings.IsStreakAtRisk(m):
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "STREAK_NOT_ENDING", "The streak is no longer about to end.")}
	}
	return recipient{
		memberNumber: m.Number, memberID: m.ID, email: m.Email, phone: m.Phone, language: m.Language,
		templateValues: map[string]string{
			"name": m.DisplayName, "streak": strconv.Itoa(m.Streak().Current()),
			"deadline": m.GetStreakDeadline().In(m.Clock().Zone).Format("15:04"), "link": n.config.PublicURL + "/me",
		},
	}
}
