package points

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
)

const (
	walletBatchSize = 2000
	// maxConcurrentSettlements bounds the share of the executor's batches that SettleAllMembers takes from requests.
	maxConcurrentSettlements = 100
)

// SettleAllMembers writes the EXPIRY and PENDING_RELEASE entries that are due at now, and returns the number of
// members that lacked any. A failure for one member does not stop the others.
func (l *Ledger) SettleAllMembers(ctx context.Context, currentRules *rules.Rules, now time.Time) (memberCount int, err error) {
	var group errgroup.Group
	group.SetLimit(maxConcurrentSettlements)
	for lastNumber := int64(0); ; {
		members, err := l.listScheduledWallets(ctx, lastNumber, currentRules, now)
		if err != nil || len(members) == 0 {
			return memberCount, errors.Join(err, group.Wait())
		}
		lastNumber = members[len(members)-1].Number
		for _, m := range slices.DeleteFunc(members, IsSettled) {
			memberCount++
			group.Go(func() error { return l.WriteScheduledEntries(ctx, m) })
		}
	}
}

// listScheduledWallets returns the next members after afterNumber that have expiring or pending points. It sets
// only Number and the fields that IsSettled reads.
func (l *Ledger) listScheduledWallets(ctx context.Context, afterNumber int64, currentRules *rules.Rules, now time.Time) ([]*member.Member, error) {
	members, err := db.QueryRows(ctx, l.db, func(row pgx.CollectableRow) (*member.Member, error) {
		m := &member.Member{}
		var zoneName string
		var zone *time.Location
		err := row.Scan(&m.Number, &m.Balance, &m.Lots, &m.PendingLots, &zoneName)
		if err == nil && zoneName != "" {
			zone, err = calendar.LoadZone(zoneName)
		}
		m.Today = currentRules.GetClock(zone).GetDate(now)
		return m, err
	}, `
		SELECT number, balance, lots, pending_lots, time_zone FROM member
		WHERE number > $1 AND (lots IS NOT NULL OR pending_lots IS NOT NULL) ORDER BY number LIMIT $2`,
		pgx.QueryExecModeCacheDescribe, afterNumber, walletBatchSize)
	if err != nil {
		return nil, fmt.Errorf("list members with expiring or pending points after number %d: %w", afterNumber, err)
	}
	return members, nil
}
