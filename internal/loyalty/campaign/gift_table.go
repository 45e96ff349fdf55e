package campaign

import (
	"context"
	"fmt"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// giftKey identifies the gift of one step to one member.
type giftKey struct {
	StepKey
	MemberNumber int64
}

// giftRow is a row of campaign_gift for a last step, and of campaign_step_gift for any other.
type giftRow struct {
	giftKey
	Date      calendar.Date
	GrantedAt time.Time
}

var giftColumns = []db.Column[*giftRow]{
	db.NewColumn("campaign_id", "bigint", func(g *giftRow) int64 { return g.CampaignID }),
	db.NewColumn("member", "bigint", func(g *giftRow) int64 { return g.MemberNumber }),
	db.NewColumn("date", "integer", func(g *giftRow) int32 { return int32(g.Date) }),
	db.NewColumn("granted_at", "timestamptz", func(g *giftRow) time.Time { return g.GrantedAt }),
}

var (
	lastStepGiftTable = newGiftTable(`campaign_gift USING (campaign_id, member)`, db.NewBulkInsert("campaign_gift", "", giftColumns...))

	earlierStepGiftTable = newGiftTable(`campaign_step_gift USING (campaign_id, days, member)`, db.NewBulkInsert("campaign_step_gift", "",
		append(slices.Clone(giftColumns), db.NewColumn("days", "integer", func(g *giftRow) int32 { return int32(g.Days) }))...))
)

func (s *Step) getGiftTable() *member.Table[giftKey, *giftRow] {
	if s.IsLast() {
		return lastStepGiftTable
	}
	return earlierStepGiftTable
}

func newGiftTable(joinSQL string, insert db.BulkStatement[*giftRow]) *member.Table[giftKey, *giftRow] {
	query := `
		SELECT campaign_id, days, member, date, granted_at
		FROM unnest($1::bigint[], $2::integer[], $3::bigint[]) AS requested (campaign_id, days, member) JOIN ` + joinSQL
	return &member.Table[giftKey, *giftRow]{
		Load: func(ctx context.Context, q db.Querier, keys []giftKey) (map[giftKey]*giftRow, error) {
			rows, err := db.QueryRowsByKey(ctx, q, func(g *giftRow) giftKey { return g.giftKey }, query, splitGiftKeys(keys)...)
			if err != nil {
				return nil, fmt.Errorf("load %d campaign gifts: %w", len(keys), err)
			}
			return rows, nil
		},
		Save: insert.Queue,
	}
}

// splitGiftKeys returns the arrays of the campaign ids, days and member numbers of keys.
func splitGiftKeys(keys []giftKey) []any {
	campaignIDs, days, numbers := make([]int64, len(keys)), make([]int32, len(keys)), make([]int64, len(keys))
	for i, key := range keys {
		campaignIDs[i], days[i], numbers[i] = key.CampaignID, int32(key.Days), key.MemberNumber
	}
	return []any{campaignIDs, days, numbers}
}
