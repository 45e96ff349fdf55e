package notification

import (
	"context"
	"errors"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/settings"
)

const recordTimeout = 10 * time.Second

// recipient is the current state of the person to notify.
type recipient struct {
	memberNumber           int64
	memberID               string
	email, phone, language string
	// templateValues maps each placeholder name to its value.
	templateValues map[string]string
	// skipReason, if not nil, is why this person must not be notified.
	skipReason *apperror.Error
}

// Message is the subject and body of a template, before or after rendering.
type Message struct{ Subject, Body string }

// getSkipReason returns why notification must not be sent, or nil if it may be. It is called when the
// notification is created and again before each attempt, because a winner may forfeit or a member may
// sign in between the two.
func (n *Notifier) getSkipReason(notification *Notification, to recipient, siteSettings *Settings) *apperror.Error {
	switch channel := notification.Channel; {
	case to.skipReason != nil:
		return to.skipReason
	case channel == ChannelInbox && to.memberNumber == 0:
		return apperror.NewUserError(CannotNotify, "NO_INBOX", "They are not a member, so they have no inbox.")
	case channel == ChannelEmail && to.email == "":
		return apperror.NewUserError(CannotNotify, "NO_EMAIL_ADDRESS", "They have no email address.")
	case channel == ChannelSMS && to.phone == "":
		return apperror.NewUserError(CannotNotify, "NO_PHONE_NUMBER", "They have no phone number.")
	case channel != ChannelInbox && n.config.Settings.Site.Sandbox && !siteSettings.SendFromSandbox && !notification.isAlwaysSent():
		return apperror.NewUserError(CannotNotify, "SANDBOX_IS_SILENT", "A sandbox contacts nobody unless sendFromSandbox is on.")
	}
	return nil
}

func (n *Notifier) handleJob(ctx context.Context, job job) error {
	notification := &Notification{}
	err := n.config.DB.NewSelect().Model(notification).Where("id = ? AND state = ?", job.Notification, Pending).Scan(ctx)
	if db.IsNoRows(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("load notification %d: %w", job.Notification, err)
	}
	siteSettings, err := n.GetSettings(ctx, n.config.DB)
	if err != nil {
		return err
	}
	to, err := n.loadRecipient(ctx, n.config.DB, notification, siteSettings)
	if err != nil {
		return err
	}
	if reason := n.getSkipReason(notification, to, siteSettings); reason != nil {
		detail, cause := DescribeError(reason)
		if _, err := n.config.DB.Exec(ctx, markSkippedSQL+` AND id = $3`, detail, cause, notification.ID); err != nil {
			return fmt.Errorf("mark notification %d as skipped: %w", notification.ID, err)
		}
		return nil
	}
	pause, err := n.loadPause(ctx, notification.Channel)
	if err != nil {
		return err
	}
	// An admin's request is attempted once despite the pause, so that it can test a repaired provider.
	if pause != nil && pause.IsActive && (!notification.Requested || notification.Attempts > 0) {
		return n.deferNotification(ctx, notification, pause)
	}

	startTime := time.Now()
	sendErr := n.sendMessage(ctx, notification, to, siteSettings)
	if errors.Is(sendErr, errNoFreeConnection) || sendErr != nil && errors.Is(ctx.Err(), context.Canceled) {
		return sendErr
	}
	n.config.Metrics.ObserveAttempt(string(notification.Channel), startTime, sendErr, isChannelError(sendErr))
	if notification.Channel == ChannelInbox {
		return sendErr
	}
	// Recording ignores the cancellation of ctx, so that a message sent during shutdown is not sent again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if sendErr != nil {
		return n.recordFailure(ctx, notification, sendErr)
	}
	return n.recordSuccess(ctx, notification, pause)
}

func (n *Notifier) loadRecipient(ctx context.Context, q db.Querier, notification *Notification, siteSettings *Settings) (recipient, error) {
	if notification.WinnerID != 0 {
		wins, err := LoadWins(ctx, q, []int64{notification.WinnerID})
		return n.newWinnerRecipient(wins[notification.WinnerID], notification, siteSettings), err
	}
	if ref := notification.getAwardRef(); ref.Seq != 0 {
		recipients, err := n.loadAwardRecipients(ctx, q, []gift.AwardRef{ref})
		return recipients[ref], err
	}
	members, err := n.config.Members.GetByNumbers(ctx, q, []int64{notification.Member})
	return n.newReminderRecipient(members[notification.Member], notification.Date, siteSettings), err
}

func (n *Notifier) sendMessage(ctx context.Context, notification *Notification, to recipient, siteSettings *Settings) error {
	template := siteSettings.selectTemplate(notification.Occasion, notification.Channel, to.language)
	switch channel := notification.Channel; {
	case channel == ChannelInbox:
		return n.sendToInbox(ctx, notification, to, template.render(to.templateValues))
	case channel == ChannelEmail && n.config.Mailer != nil:
		// The Message-ID is the same on every attempt, so that mail clients can discard duplicates.
		messageID := fmt.Sprintf("%d.%d", notification.ID, notification.CreatedAt.UnixMicro())
		email, err := composeEmail(template.render(to.templateValues), to.templateValues["link"], siteSettings.brand, n.config.PublicURL)
		if err != nil {
			return err
		}
		return n.config.Mailer.Send(ctx, messageID, to.email, email)
	case channel == ChannelSMS && n.config.SMSSender != nil:
		if !n.config.SMSSender.canDeliverLinks(to.phone) {
			template = siteSettings.selectLinkFreeTemplate(template)
		}
		return n.config.SMSSender.Send(ctx, to.phone, template.render(to.templateValues).Body)
	}
	return newChannelNotConfiguredError(notification.Channel)
}

func newChannelNotConfiguredError(channel Channel) *apperror.Error {
	return apperror.NewUserError(CannotNotify, "CHANNEL_NOT_CONFIGURED", "This server is not set up for {channel}.", channel)
}

// recordSuccess marks notification as sent. It ends pause, which may be nil, unless a later failure
// has renewed it.
func (n *Notifier) recordSuccess(ctx context.Context, notification *Notification, pause *ChannelPause) error {
	err := n.config.DB.RunTx(ctx, func(tx *db.Tx) error {
		tx.Queue(markSentSQL, notification.ID)
		if pause != nil {
			tx.Queue(`DELETE FROM channel_pause WHERE channel = $1 AND retry_at = $2`, pause.Channel, pause.RetryAt)
		}
		return n.correctIfVoided(ctx, tx, notification)
	})
	if err != nil {
		return fmt.Errorf("mark notification %d as sent: %w", notification.ID, err)
	}
	return nil
}

// recordFailure stores sendErr and returns the job's error. A channelError pauses the channel and
// consumes no attempt.
func (n *Notifier) recordFailure(ctx context.Context, notification *Notification, sendErr error) error {
	shouldPause := isChannelError(sendErr) && time.Since(notification.CreatedAt) < maxPausedAge
	detail, cause := DescribeError(sendErr)
	if err := n.config.DB.RunTx(ctx, func(tx *db.Tx) error {
		tx.Queue(`UPDATE notification SET attempts = attempts + 1, detail = $2, cause = $3 WHERE id = $1 AND state = 'PENDING'`, notification.ID, detail, cause)
		if shouldPause {
			queuePause(tx, notification.Channel, sendErr)
		}
		return nil
	}); err != nil {
		return errors.Join(sendErr, fmt.Errorf("record failed attempt of notification %d: %w", notification.ID, err))
	}
	if !shouldPause {
		return sendErr
	}
	n.config.Log.Warn("provider is not accepting messages; pausing the channel", "channel", notification.Channel, "error", sendErr)
	return outbox.NewRescheduleError(time.Now())
}

const (
	setEndedAtSQL = `ended_at = ` + settings.CalendarTimeSQL
	markSentSQL   = `UPDATE notification SET state = 'SENT', detail = '', cause = NULL, attempts = attempts + 1, sent_at = now(), ` + setEndedAtSQL + `
		WHERE id = $1 AND state <> 'SENT'`
	markSkippedSQL = `UPDATE notification SET state = 'SKIPPED', detail = $1, cause = $2 WHERE state = 'PENDING'`
)
