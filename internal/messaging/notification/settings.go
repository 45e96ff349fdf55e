package notification

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/branding"
	"luckyday/internal/platform/settings"
)

const (
	maxReminderHours    = 12
	maxExpiryNoticeDays = 90
)

// Settings are the site's notification settings. A value is shared between goroutines and must not be
// modified.
type Settings struct {
	bun.BaseModel `bun:"table:notification_settings"`

	Language          Language
	ReminderHours     int
	ExpiryNoticeDays  int
	SendFromSandbox   bool
	SendForRehearsals bool

	// Channels lists the channels that are configured in this process.
	Channels  []Channel  `bun:"-"`
	Templates []Template `bun:"-"`

	brand branding.Branding
}

// SettingsChange is a partial update of Settings. A nil field leaves its setting unchanged.
type SettingsChange struct {
	Language                           *Language
	ReminderHours, ExpiryNoticeDays    *int
	SendFromSandbox, SendForRehearsals *bool
}

func (s *Settings) reminderLeadTime() time.Duration {
	return time.Duration(s.ReminderHours) * time.Hour
}

// GetSettings returns the current notification settings.
func (n *Notifier) GetSettings(ctx context.Context, q db.Querier) (*Settings, error) {
	snapshot, err := n.config.Settings.GetCurrentSnapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	return n.GetSettingsFrom(snapshot), nil
}

// GetSettingsFrom returns the notification settings in snapshot.
func (n *Notifier) GetSettingsFrom(snapshot *settings.Snapshot) *Settings {
	return n.settingsPart.GetValue(snapshot)
}

func (n *Notifier) loadSettings(ctx context.Context, q db.Querier) (*Settings, error) {
	s := &Settings{Language: English, ReminderHours: 3, ExpiryNoticeDays: 7}
	if err := q.NewSelect().Model(s).Scan(ctx); err != nil && !db.IsNoRows(err) {
		return nil, fmt.Errorf("load notification settings: %w", err)
	}
	if n.config.Mailer != nil {
		s.Channels = append(s.Channels, ChannelEmail)
	}
	if n.config.SMSSender != nil {
		s.Channels = append(s.Channels, ChannelSMS)
	}
	s.Channels = append(s.Channels, ChannelInbox)
	var err error
	if s.brand, err = branding.Load(ctx, q); err != nil {
		return nil, err
	}
	s.Templates, err = loadTemplates(ctx, q)
	return s, err
}

// UpdateSettings validates and applies change, and returns the updated settings.
func (n *Notifier) UpdateSettings(ctx context.Context, change SettingsChange) (*Settings, error) {
	if hours := change.ReminderHours; hours != nil && (*hours < 1 || *hours > maxReminderHours) {
		return nil, apperror.NewRangeError("reminderHours", 1, maxReminderHours)
	}
	if days := change.ExpiryNoticeDays; days != nil && (*days < 1 || *days > maxExpiryNoticeDays) {
		return nil, apperror.NewRangeError("expiryNoticeDays", 1, maxExpiryNoticeDays)
	}
	return n.writeSettings(ctx, func(tx *db.Tx) error {
		current, err := n.loadSettings(ctx, tx)
		if err != nil {
			return err
		}
		tx.Queue(`DELETE FROM notification_settings`)
		tx.Queue(`INSERT INTO notification_settings (language, reminder_hours, expiry_notice_days, send_from_sandbox, send_for_rehearsals) VALUES ($1, $2, $3, $4, $5)`,
			cmp.Or(change.Language, &current.Language), cmp.Or(change.ReminderHours, &current.ReminderHours), cmp.Or(change.ExpiryNoticeDays, &current.ExpiryNoticeDays),
			cmp.Or(change.SendFromSandbox, &current.SendFromSandbox), cmp.Or(change.SendForRehearsals, &current.SendForRehearsals))
		return nil
	})
}

func (n *Notifier) writeSettings(ctx context.Context, write func(*db.Tx) error) (*Settings, error) {
	if err := n.config.Settings.Update(ctx, write); err != nil {
		return nil, err
	}
	return n.GetSettings(ctx, n.config.DB)
}
