package campaign

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
)

const qualifierBatchSize = 5000

// isRecipientActiveSQL is true for a campaign_gift row unless its member is suspended.
const isRecipientActiveSQL = `member NOT IN (SELECT number FROM member WHERE suspended)`

// GiftPage is a page of gifts.
type GiftPage = pagination.Page[*Gift]

// ListQualifiers returns a page of campaign's gifts, by ascending member number.
func (s *Store) ListQualifiers(ctx context.Context, campaign *Campaign, request pagination.Request) (*GiftPage, error) {
	return pagination.List[*Gift, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Gift, error) {
			return listGiftsAfter(ctx, s.db, campaign, optional.GetOrDefault(after, 0), limit)
		},
		GetKey: func(g *Gift) int64 { return g.MemberNumber },
		Count: func(ctx context.Context) (int, error) {
			counts, err := s.CountQualifiers(ctx, []int64{campaign.ID})
			return counts[campaign.ID], err
		},
	}.FetchPage(ctx, request)
}

func listGiftsAfter(ctx context.Context, q db.Querier, campaign *Campaign, afterNumber int64, limit int) ([]*Gift, error) {
	gifts, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (*Gift, error) {
		g := &Gift{Campaign: campaign}
		return g, row.Scan(&g.MemberNumber, &g.Date, &g.GrantedAt)
	}, `SELECT member, date, granted_at FROM campaign_gift WHERE campaign_id = $1 AND member > $2 AND `+isRecipientActiveSQL+` ORDER BY member LIMIT $3`,
		campaign.ID, afterNumber, limit)
	if err != nil {
		return nil, fmt.Errorf("list gifts of campaign %d: %w", campaign.ID, err)
	}
	return gifts, nil
}

// CountQualifiers returns the number of qualifiers of each campaign in ids.
func (s *Store) CountQualifiers(ctx context.Context, ids []int64) (map[int64]int, error) {
	counts, err := db.QueryMap[int64, int](ctx, s.db, `SELECT campaign_id, count(*) FROM campaign_gift WHERE campaign_id = ANY ($1) AND `+isRecipientActiveSQL+` GROUP BY 1`, ids)
	if err != nil {
		return nil, fmt.Errorf("count campaign qualifiers: %w", err)
	}
	return counts, nil
}

// LoadGifts returns the gifts of each member number.
func (s *Store) LoadGifts(ctx context.Context, q db.Querier, numbers []int64) (map[int64][]*Gift, error) {
	campaigns, err := s.indexCampaigns(ctx, q)
	if err != nil {
		return nil, err
	}
	// Filtering by campaign_id lets the query use the primary key, so sign-ins need not maintain a
	// second index.
	gifts, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (*Gift, error) {
		var g Gift
		var id int64
		err := row.Scan(&id, &g.MemberNumber, &g.Date, &g.GrantedAt)
		g.Campaign = campaigns[id]
		return &g, err
	}, `SELECT campaign_id, member, date, granted_at FROM campaign_gift WHERE campaign_id = ANY ($1) AND member = ANY ($2)`,
		slices.Collect(maps.Keys(campaigns)), numbers)
	if err != nil {
		return nil, fmt.Errorf("load gifts of %d members: %w", len(numbers), err)
	}
	byMember := map[int64][]*Gift{}
	for _, g := range gifts {
		byMember[g.MemberNumber] = append(byMember[g.MemberNumber], g)
	}
	return byMember, nil
}

// PaginateGifts returns a page of one member's gifts from LoadGifts, newest campaign first.
func PaginateGifts(ctx context.Context, gifts []*Gift, request pagination.Request) (*GiftPage, error) {
	return paginateNewestFirst(ctx, gifts, func(g *Gift) int64 { return g.Campaign.ID }, request)
}

// ForEachQualifier calls visit for each qualifier of campaign id, by ascending member number, with
// the number of days that count. It holds a pool connection, so it must not be called inside a
// transaction.
func (s *Store) ForEachQualifier(ctx context.Context, id int64, visit func(member int64, daysSigned int) error) error {
	campaign, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	if campaign == nil {
		return apperror.NewNotFoundError("campaignId", "campaign")
	}
	return s.forEachGift(ctx, campaign, func(g *Gift, m *member.Member) error {
		return visit(g.MemberNumber, campaign.countSignedDays(m.History.Days))
	})
}

// ExportQualifiers returns a spreadsheet of campaign's qualifiers, with the contact details needed
// to deliver a prize.
func (s *Store) ExportQualifiers(ctx context.Context, campaign *Campaign, format spreadsheet.Format) (*spreadsheet.File, error) {
	header := []string{"Member", "Name", "Email", "Phone", "Qualified on", "Granted at (UTC)", "Days signed"}
	return spreadsheet.BuildFile(format, campaign.Title+" qualifiers", header, func(addRow spreadsheet.AddRowFunc) error {
		return s.forEachGift(ctx, campaign, func(g *Gift, m *member.Member) error {
			return addRow(m.ID, m.DisplayName, m.Email, m.Phone, g.Date, g.GrantedAt.UTC(), campaign.countSignedDays(m.History.Days))
		})
	})
}

func (c *Campaign) countSignedDays(days calendar.DayBitmap) int {
	count := 0
	for _, mark := range days.IterateMarks(c.StartsOn, c.EndsOn) {
		if c.isCountedMark(mark) {
			count++
		}
	}
	return count
}

// forEachGift calls visit for each of campaign's gifts in one database snapshot. Each member's
// History covers the whole campaign.
func (s *Store) forEachGift(ctx context.Context, campaign *Campaign, visit func(*Gift, *member.Member) error) error {
	return s.db.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		for after := int64(0); ; {
			gifts, err := listGiftsAfter(ctx, tx, campaign, after, qualifierBatchSize)
			if err != nil || len(gifts) == 0 {
				return err
			}
			members, err := s.loadRecipients(ctx, tx, gifts)
			if err != nil {
				return err
			}
			for _, g := range gifts {
				if err := visit(g, members[g.MemberNumber]); err != nil {
					return err
				}
				after = g.MemberNumber
			}
		}
	})
}

func (s *Store) loadRecipients(ctx context.Context, tx *db.Tx, gifts []*Gift) (map[int64]*member.Member, error) {
	numbers := make([]int64, len(gifts))
	for i, g := range gifts {
		numbers[i] = g.MemberNumber
	}
	members, err := s.members.GetByNumbers(ctx, tx, numbers)
	if err != nil {
		return nil, err
	}
	archived := slices.DeleteFunc(slices.Collect(maps.Values(members)), func(m *member.Member) bool {
		return m.History.LoadedFrom <= gifts[0].Campaign.StartsOn
	})
	return members, member.RestoreHistories(ctx, tx, archived...)
}
