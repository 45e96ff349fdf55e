package notification

import (
	"context"
	"slices"
	"strconv"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/shop"
	"luckyday/internal/platform/journal"
)

// OccasionOrderCancelled is sent only to the inbox.
const OccasionOrderCancelled Occasion = "ORDER_CANCELLED"

// notifyCancelledOrders writes an inbox message for each OrderCancelled event among events.
func (n *Notifier) notifyCancelledOrders(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	for _, e := range events {
		if e.Kind != journal.OrderCancelled {
			continue
		}
		if err := n.notifyCancelledOrder(ctx, tx, points.Ref{Member: e.Member, Seq: e.Subject}); err != nil {
			return err
		}
	}
	return nil
}

func (n *Notifier) notifyCancelledOrder(ctx context.Context, tx *db.Tx, ref points.Ref) error {
	siteSettings, err := n.GetSettings(ctx, tx)
	if err != nil || !slices.Contains(siteSettings.Channels, ChannelInbox) {
		return err
	}
	members, err := member.LoadContacts(ctx, tx, []int64{ref.Member})
	if err != nil {
		return err
	}
	orders, err := shop.LoadOrders(ctx, tx, []points.Ref{ref})
	m, order := members[ref.Member], orders[ref]
	if err != nil || m == nil || order == nil {
		return err
	}
	n.queueInboxRows(ctx, tx, []inboxRow{siteSettings.newInboxRow(OccasionOrderCancelled, recipient{
		memberNumber: m.Number, memberID: m.ID, language: m.Language,
		templateValues: map[string]string{
			"name": m.DisplayName, "item": order.ItemName, "points": strconv.FormatInt(order.Price, 10), "link": n.config.PublicURL + "/me",
		},
	})})
	return nil
}
