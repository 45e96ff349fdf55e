package notification

import (
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
)

var awardOccasionByEventKind = map[journal.Kind]Occasion{journal.AwardCreated: OccasionAward, journal.AwardCodeIssued: OccasionCodeReady}

// notifyAwardHolders creates an inbox message and a mail for each award among events.
func (n *Notifier) notifyAwardHolders(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	var awardEvents []journal.Event
	for _, e := range events {
		if awardOccasionByEventKind[e.Kind] != "" {
			awardEvents = append(awardEvents, e)
		}
	}
	for batch := range slices.Chunk(awardEvents, batchSize) {
		if err := n.createAwardNotifications(ctx, tx, batch); err != nil {
			return err
		}
	}
	return nil
}

// createAwardNotifications writes the inbox messages itself, because a job for each would cost more than the
// purchase or the sign-in that caused it.
func (n *Notifier) createAwardNotifications(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	siteSettings, err := n.GetSettings(ctx, tx)
	if err != nil {
		return err
	}
	refs := make([]gift.AwardRef, len(events))
	for i, e := range events {
		refs[i] = gift.AwardRef{Member: e.Member, Seq: e.Subject}
	}
	recipients, err := n.loadAwardRecipients(ctx, tx, refs)
	if err != nil {
		return err
	}
	var notifications []*Notification
	var inboxRows []inboxRow
	for i, ref := range refs {
		occasion := awardOccasionByEventKind[events[i].Kind]
		for _, channel := range occasion.listChannels() {
			notification := &Notification{Occasion: occasion, Channel: channel, State: Pending, Member: ref.Member, AwardSeq: ref.Seq}
			switch {
			case !slices.Contains(siteSettings.Channels, channel) || n.getSkipReason(notification, recipients[ref], siteSettings) != nil:
			case channel == ChannelInbox:
				inboxRows = append(inboxRows, siteSettings.newInboxRow(occasion, recipients[ref]))
			default:
				notifications = append(notifications, notification)
			}
		}
	}
	n.queueInboxRows(ctx, tx, inboxRows)
	_, err = n.insertAndEnqueue(ctx, tx, notifications)
	return err
}

func (n *Notification) getAwardRef() gift.AwardRef {
	return gift.AwardRef{Member: n.Member, Seq: n.AwardSeq}
}

// loadAwardRecipients returns the holder of each of refs. No message contains a code: it links to the member page.
func (n *Notifier) loadAwardRecipients(ctx context.Context, q db.Querier, refs []gift.AwardRef) (map[gift.AwardRef]recipient, error) {
	awards, err := gift.LoadAwards(ctx, q, refs)
	if err != nil {
		return nil, err
	}
	numbers, _ := points.SplitRefs(refs)
	members, err := member.LoadContacts(ctx, q, numbers)
	recipients := make(map[gift.AwardRef]recipient, len(refs))
	for _, ref := range refs {
		recipients[ref] = n.newAwardRecipient(members[ref.Member], awards[ref])
	}
	return recipients, err
}

func (n *Notifier) newAwardRecipient(m *member.Contact, a *gift.Award) recipient {
	if m == nil || a == nil || a.Status() == gift.Cancelled {
		return recipient{skipReason: apperror.NewUserError(CannotNotify, "AWARD_WITHDRAWN_BEFORE_SENDING", "The award was taken back before the message was sent.")}
	}
	return recipient{
		memberNumber: m.Number, memberID: m.ID, email: m.Email, language: m.Language,
		templateValues: map[string]string{"name": m.DisplayName, "prize": a.PrizeName, "source": a.Source.Title, "link": n.config.PublicURL + "/me"},
	}
}
