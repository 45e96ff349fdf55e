// Package handover lists the goods that people are owed, whether they won them in a draw or were given them.
package handover

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
	"luckyday/internal/prizes/award"
)

// Filter selects goods by their status.
type Filter string

// Filter values.
const (
	Outstanding Filter = "OUTSTANDING"
	Unclaimed   Filter = "UNCLAIMED"
	Claimed     Filter = "CLAIMED"
	HandedOver  Filter = "HANDED_OVER"
	Unrecorded  Filter = "UNRECORDED"
)

// Item refers to a win or to an award. The other reference is zero. The fields are the list's sort key.
type Item struct {
	At       time.Time
	WinnerID int64
	gift.AwardRef
}

// ID is unique among wins and awards.
func (i *Item) ID() string {
	if i.WinnerID != 0 {
		return strconv.FormatInt(i.WinnerID, 10)
	}
	return i.AwardRef.ID()
}

// Page is a page of items.
type Page = pagination.Page[*Item]

// Query selects items. Search matches part of a member id, or of the name of a person or a prize.
type Query struct {
	Search string
	Filter Filter
}

// fromGoods takes Query.Filter as $1 and Query.Search as $2. It omits rehearsals, and the prizes that are, or
// will be, paid to a member as points or a code.
const fromGoods = `
	FROM (
		SELECT w.won_at AS at, w.id AS winner_id, 0 AS member, 0 AS seq, w.name, m.id AS member_id, w.prize_name,
			'DRAW' AS source_kind, w.activity_name AS source_title, coalesce(p.email, m.email) AS email, coalesce(p.phone, m.phone) AS phone,
			c.delivery, c.claimed_at, c.handed_over_at, false AS is_unrecorded
		FROM winner w JOIN activity ON activity.id = w.activity_id JOIN participant p ON p.id = w.participant_id
		JOIN tier ON tier.id = w.tier_id JOIN prize ON prize.id = tier.prize_id
		LEFT JOIN member m ON m.number = p.member_number LEFT JOIN claim c ON c.winner_id = w.id
		WHERE w.lost_seq IS NULL AND NOT activity.rehearsal
			AND NOT coalesce(c.paid, w.is_payable AND m.id IS NOT NULL AND (prize.points > 0 OR prize.id IN (SELECT prize_id FROM code_pool)))
		UNION ALL
		SELECT awarded_at, 0, member, seq, m.display_name, m.id, prize_name, source_kind, source_title, m.email, m.phone,
			delivery, claimed_at, handed_over_at, is_unrecorded
		FROM award JOIN member m ON m.number = award.member
		WHERE NOT is_code AND cancelled_at IS NULL
	) AS goods,
	LATERAL (SELECT CASE
		WHEN handed_over_at IS NOT NULL THEN 'HANDED_OVER' WHEN claimed_at IS NOT NULL THEN 'CLAIMED'
		WHEN is_unrecorded THEN 'UNRECORDED' ELSE 'UNCLAIMED' END AS status) AS derived
	WHERE (status = $1 OR $1 = 'OUTSTANDING' AND status IN ('UNCLAIMED', 'CLAIMED'))
		AND ($2 = '' OR strpos(lower(concat_ws(E'\n', name, member_id, prize_name, delivery ->> 'recipient')), lower($2)) > 0) `

const sortKeySQL = `at, winner_id, member, seq`

func (query Query) normalizeSearch() (string, error) {
	if err := apperror.CheckText("search", query.Search, apperror.MaxNameLength); err != nil {
		return "", apperror.New(apperror.BadUserInput, "%v", err)
	}
	return strings.TrimSpace(query.Search), nil
}

// List returns a page of the items that match query, oldest first.
func List(ctx context.Context, q db.Querier, query Query, request pagination.Request) (*Page, error) {
	search, err := query.normalizeSearch()
	if err != nil {
		return nil, err
	}
	return pagination.List[*Item, Item]{
		Fetch: func(ctx context.Context, after *Item, limit int) ([]*Item, error) {
			last := optional.GetOrDefault(after, Item{})
			items, err := db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Item],
				`SELECT `+sortKeySQL+fromGoods+`AND (`+sortKeySQL+`) > ($3, $4, $5, $6) ORDER BY `+sortKeySQL+` LIMIT $7`,
				query.Filter, search, last.At, last.WinnerID, last.Member, last.Seq, limit)
			if err != nil {
				return nil, fmt.Errorf("list goods to hand over: %w", err)
			}
			return items, nil
		},
		GetKey: func(item *Item) Item { return *item },
		Count:  db.NewCountQuery(q, `SELECT count(*)`+fromGoods, query.Filter, search),
	}.FetchPage(ctx, request)
}

// Export writes the items that match query to a spreadsheet, with times in zone.
func Export(ctx context.Context, q db.Querier, query Query, format spreadsheet.Format, zone *time.Location) (*spreadsheet.File, error) {
	search, err := query.normalizeSearch()
	if err != nil {
		return nil, err
	}
	header := []string{
		"Prize", "Name", "Member", "Email", "Phone", "Source", "Given for", "Status", "Recipient", "Delivery phone", "Address", "Note",
		"Given at (" + zone.String() + ")",
	}
	return spreadsheet.BuildFile(format, "Hand-over", header, func(addRow spreadsheet.AddRowFunc) error {
		rows, err := q.Query(ctx, `
			SELECT prize_name, name, member_id, email, phone, source_kind, source_title, status, coalesce(delivery, '{}'), at`+fromGoods+`
			ORDER BY `+sortKeySQL, query.Filter, search)
		if err != nil {
			return fmt.Errorf("query goods to hand over: %w", err)
		}
		var (
			prize, name, memberID, email, phone, sourceKind, sourceTitle, status *string
			delivery                                                             award.Delivery
			at                                                                   time.Time
		)
		_, err = pgx.ForEachRow(rows, []any{&prize, &name, &memberID, &email, &phone, &sourceKind, &sourceTitle, &status, &delivery, &at}, func() error {
			return addRow(prize, name, memberID, email, phone, sourceKind, sourceTitle, status,
				delivery.Recipient, delivery.Phone, delivery.Address, delivery.Note, at.In(zone))
		})
		return err
	})
}
