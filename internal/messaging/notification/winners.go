package notification

import (
	"context"
	"fmt"
	"slices"

	"github.com/uptrace/bun/dialect/pgdialect"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/journal"
)

// CannotNotify is the user error code for a requested notification that cannot be sent.
const CannotNotify apperror.Code = "CANNOT_NOTIFY"

// batchSize is the maximum number of recipients per statement, which also bounds memory use.
const batchSize = 1000

// ConsumeEvents creates a notification on each configured channel for each PrizeWon event, the
// corrections of voided wins, and the notifications of awards.
func (n *Notifier) ConsumeEvents(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	subjectsByKind := map[journal.Kind][]int64{}
	for _, e := range events {
		switch e.Kind {
		case journal.PrizeWon, journal.WinForfeited:
			subjectsByKind[e.Kind] = append(subjectsByKind[e.Kind], e.Subject)
		case journal.MemberErased:
			// The erasure could not see the messages that an earlier call had yet to commit.
			ErasePerson(tx, e.Member, nil)
		}
	}
	for batch := range slices.Chunk(subjectsByKind[journal.WinForfeited], batchSize) {
		if err := n.createCorrections(ctx, tx, batch); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(subjectsByKind[journal.PrizeWon], batchSize) {
		siteSettings, err := n.GetSettings(ctx, tx)
		if err != nil {
			return err
		}
		wins, err := LoadWins(ctx, tx, batch)
		if err != nil {
			return err
		}
		var notifications []*Notification
		for _, id := range batch {
			to := n.newWinnerRecipient(wins[id], &Notification{Occasion: OccasionWin}, siteSettings)
			for _, channel := range siteSettings.Channels {
				notification := &Notification{Occasion: OccasionWin, Channel: channel, WinnerID: id, State: Pending}
				if reason := n.getSkipReason(notification, to, siteSettings); reason != nil {
					notification.Detail, notification.Cause = DescribeError(reason)
					notification.State = Skipped
				}
				notifications = append(notifications, notification)
			}
		}
		if _, err := n.insertAndEnqueue(ctx, tx, notifications); err != nil {
			return err
		}
	}
	if err := n.notifyCancelledOrders(ctx, tx, events); err != nil {
		return err
	}
	return n.notifyAwardHolders(ctx, tx, events)
}

func (n *Notifier) newWinnerRecipient(win *Win, notification *Notification, siteSettings *Settings) recipient {
	switch {
	case win == nil:
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "WIN_DELETED", "The win no longer exists.")}
	case !win.HoldsSeat && notification.Occasion == OccasionWin:
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "SEAT_LOST_BEFORE_SENDING", "The seat was lost before the message was sent.")}
	case win.Rehearsal && !siteSettings.SendForRehearsals && !notification.isAlwaysSent():
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "REHEARSAL_IS_SILENT", "A rehearsal contacts nobody unless sendForRehearsals is on.")}
	}
	return recipient{
		memberNumber: win.Member, memberID: win.MemberID, email: win.Email, phone: win.Phone, language: win.Language,
		templateValues: map[string]string{
			"name": win.Name, "activity": win.ActivityName, "tier": win.TierName, "prize": win.PrizeName,
			"link": n.config.PublicURL + "/claim/" + win.ClaimToken,
		},
	}
}

// NotifyWinner enqueues a new notification to winnerID on channel. It supersedes any that is still
// pending for that winner and channel.
func (n *Notifier) NotifyWinner(ctx context.Context, winnerID int64, channel Channel, request idempotency.Request) (*Notification, error) {
	return db.RunTxWithResult(ctx, n.config.DB, func(tx *db.Tx) (*Notification, error) {
		var notification Notification
		_, err := request.InsertOnce(ctx, tx, "notifyWinner", &notification, &notification.ID, func() error {
			inserted, err := n.insertRequested(ctx, tx, winnerID, channel)
			if err == nil {
				notification = *inserted
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		return &notification, nil
	})
}

func (n *Notifier) insertRequested(ctx context.Context, tx *db.Tx, winnerID int64, channel Channel) (*Notification, error) {
	siteSettings, err := n.GetSettings(ctx, tx)
	if err != nil {
		return nil, err
	}
	wins, err := LoadWins(ctx, tx, []int64{winnerID})
	if err != nil {
		return nil, err
	}
	notification := &Notification{Occasion: OccasionWin, Channel: channel, WinnerID: winnerID, State: Pending, Requested: true}
	switch reason := n.getSkipReason(notification, n.newWinnerRecipient(wins[winnerID], notification, siteSettings), siteSettings); {
	case wins[winnerID] == nil:
		return nil, apperror.NewNotFoundError("winnerId", "winner")
	case !slices.Contains(siteSettings.Channels, channel):
		return nil, newChannelNotConfiguredError(channel).WithFieldPath("channel")
	case reason != nil:
		return nil, reason.WithFieldPath("winnerId")
	}
	detail, cause := DescribeError(apperror.NewUserError(CannotNotify, "MESSAGE_SUPERSEDED", "A newer message took its place."))
	tx.Queue(markSkippedSQL+` AND winner_id = $3 AND channel = $4`, detail, cause, winnerID, channel)
	inserted, err := n.insertAndEnqueue(ctx, tx, []*Notification{notification})
	if err != nil {
		return nil, err
	}
	return inserted[0], nil
}

// LoadLatestByWinner returns the latest notification on each channel, keyed by winner ID.
func (n *Notifier) LoadLatestByWinner(ctx context.Context, winnerIDs []int64) (map[int64][]Notification, error) {
	var latest []Notification
	err := n.config.DB.NewSelect().Model(&latest).DistinctOn("winner_id, channel").
		Where("winner_id = ANY (?)", pgdialect.Array(winnerIDs)).Order("winner_id", "channel", "id DESC").Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load notifications of winners: %w", err)
	}
	byWinner := map[int64][]Notification{}
	for _, notification := range latest {
		byWinner[notification.WinnerID] = append(byWinner[notification.WinnerID], notification)
	}
	return byWinner, nil
}
