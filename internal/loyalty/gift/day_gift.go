package gift

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// daySourceKinds are the sources that pay for signing Payment.Date. They pay again if that day is undone and
// another one meets their condition.
var daySourceKinds = []SourceKind{SourceStreakReward, SourceFullMonth, SourceCampaign}

// DayGift records the freezes and free spins that signing Date paid. Points and prizes have their own dated
// records: ledger entries and awards.
type DayGift struct {
	Member  int64
	Date    calendar.Date
	Kind    SourceKind
	Title   string
	Freezes int
	Spins   int
	WheelID *int64
}

const dayGiftColumns = `member, date, source_kind, source_title, freezes, spins, wheel_id`

// dayGiftTable is only inserted into, so each row is its own key.
var dayGiftTable = &member.Table[*DayGift, *DayGift]{Save: db.NewBulkInsert("day_gift", "",
	db.NewColumn("member", "bigint", func(g *DayGift) int64 { return g.Member }),
	db.NewColumn("date", "integer", func(g *DayGift) int32 { return int32(g.Date) }),
	db.NewColumn("source_kind", "text", func(g *DayGift) string { return string(g.Kind) }),
	db.NewColumn("source_title", "text", func(g *DayGift) string { return g.Title }),
	db.NewColumn("freezes", "integer", func(g *DayGift) int32 { return int32(g.Freezes) }),
	db.NewColumn("spins", "integer", func(g *DayGift) int32 { return int32(g.Spins) }),
	db.NewColumn("wheel_id", "bigint", func(g *DayGift) *int64 { return g.WheelID }),
).Queue}

// RecordStreakFreezes records the count freezes that m's streak earned on date.
func RecordStreakFreezes(m *member.LockedMember, date calendar.Date, count int) {
	if count > 0 {
		record := &DayGift{Member: m.Number, Date: date, Kind: SourceStreakReward, Freezes: count}
		dayGiftTable.Put(m, record, record)
	}
}

func (p Payment) isForSignedDay() bool {
	return p.Date != nil && slices.Contains(daySourceKinds, p.Source.Kind)
}

// recordDayGift records p, of which m received freezeCount freezes, if it has parts that only a DayGift dates.
func recordDayGift(m *member.LockedMember, p Payment, freezeCount int) {
	if p.isForSignedDay() && (p.Gift.Freezes > 0 || p.Gift.WheelID != nil) {
		record := &DayGift{
			Member: m.Number, Date: *p.Date, Kind: p.Source.Kind, Title: p.Source.Title, Freezes: freezeCount, Spins: p.Gift.Spins, WheelID: p.Gift.WheelID,
		}
		dayGiftTable.Put(m, record, record)
	}
}

// Revocation is what one member was paid, other than points, for the days that are being undone.
type Revocation struct {
	gifts  []DayGift
	awards []*Award
}

// PrepareRevocations deletes the DayGifts of the locked members in numbers that are dated after date, and returns
// each member's Revocation. The caller must apply them in tx.
func PrepareRevocations(ctx context.Context, tx *db.Tx, numbers []int64, date calendar.Date) (map[int64]Revocation, error) {
	gifts, err := db.QueryRows(ctx, tx, pgx.RowToStructByPos[DayGift],
		`DELETE FROM day_gift WHERE member = ANY ($1) AND date > $2 RETURNING `+dayGiftColumns, numbers, date)
	if err != nil {
		return nil, fmt.Errorf("delete the gifts of days after %s: %w", date, err)
	}
	awards, err := queryAwards(ctx, tx, `WHERE member = ANY ($1) AND date > $2 AND source_kind = ANY ($3) AND cancelled_at IS NULL`,
		numbers, date, daySourceKinds)
	revocations := map[int64]Revocation{}
	for _, g := range gifts {
		r := revocations[g.Member]
		r.gifts = append(r.gifts, g)
		revocations[g.Member] = r
	}
	for _, a := range awards {
		r := revocations[a.Member]
		r.awards = append(r.awards, a)
		revocations[a.Member] = r
	}
	return revocations, err
}

// Apply takes back the freezes and free spins, as far as m still holds any, and cancels the awards. One that cannot
// be cancelled is carried over: see takeCarriedAward. It returns the source and date of each payment.
func (r Revocation) Apply(m *member.LockedMember) (revoked []Payment, err error) {
	for _, g := range r.gifts {
		m.Freezes = max(0, m.Freezes-g.Freezes)
		if g.WheelID != nil {
			if _, err := AddFreeSpins(m, *g.WheelID, -g.Spins); err != nil {
				return nil, err
			}
		}
		revoked = append(revoked, Payment{Source: Source{Kind: g.Kind, Title: g.Title}, Date: &g.Date})
	}
	for _, a := range r.awards {
		if _, err := CancelAward(m, a.Seq); apperror.HasCode(err, NotCancellable) {
			redateAward(m, *a, a.Source, nil)
		} else if err != nil {
			return nil, err
		}
		revoked = append(revoked, Payment{Source: a.Source, Date: a.Date})
	}
	return revoked, nil
}

// carriedAwardTable holds each member's carried-over awards: those of daySourceKinds that have no date. redateAward saves them.
var carriedAwardTable = &member.Table[int64, []*Award]{
	Load: func(ctx context.Context, q db.Querier, numbers []int64) (map[int64][]*Award, error) {
		awards, err := queryAwards(ctx, q, `WHERE member = ANY ($1) AND date IS NULL AND source_kind = ANY ($2) AND cancelled_at IS NULL ORDER BY seq`,
			numbers, daySourceKinds)
		byMember := map[int64][]*Award{}
		for _, a := range awards {
			byMember[a.Member] = append(byMember[a.Member], a)
		}
		return byMember, err
	},
	Save: func(*db.Tx, [][]*Award) {},
}

var awardDateTable = &member.Table[AwardRef, *Award]{Save: func(tx *db.Tx, awards []*Award) {
	for _, a := range awards {
		tx.Queue(`UPDATE award SET date = $3, source_title = $4 WHERE member = $1 AND seq = $2`, a.Member, a.Seq, (*int32)(a.Date), a.Source.Title)
	}
}}

func redateAward(m *member.LockedMember, a Award, source Source, date *calendar.Date) *Award {
	a.Source, a.Date = source, date
	awardDateTable.Put(m, a.AwardRef, &a)
	return &a
}

// takeCarriedAward returns an award of the prize of p that the same source gave m for a day that was undone, or nil.
// That award then counts as the prize of p, so a code or goods that could not be taken back are not given twice.
func takeCarriedAward(m *member.LockedMember, p Payment) (*Award, error) {
	if p.Gift.PrizeID == nil || !p.isForSignedDay() {
		return nil, nil
	}
	carried, err := carriedAwardTable.Get(m, m.Number)
	index := slices.IndexFunc(carried, func(a *Award) bool {
		return a.PrizeID == *p.Gift.PrizeID && a.Source.Kind == p.Source.Kind && a.Source.ID == p.Source.ID
	})
	if index < 0 {
		return nil, err
	}
	carriedAwardTable.Put(m, m.Number, slices.Concat(carried[:index], carried[index+1:]))
	return redateAward(m, *carried[index], p.Source, p.Date), nil
}
