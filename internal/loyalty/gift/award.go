package gift

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
	"luckyday/internal/prizes/award"
)

// AwardStatus is the fulfilment state of an award.
type AwardStatus string

// AwardStatus values.
const (
	Pending    AwardStatus = "PENDING"
	Issued     AwardStatus = "ISSUED"
	Unclaimed  AwardStatus = "UNCLAIMED"
	Claimed    AwardStatus = "CLAIMED"
	HandedOver AwardStatus = "HANDED_OVER"
	Unrecorded AwardStatus = "UNRECORDED"
	Cancelled  AwardStatus = "CANCELLED"
)

// AwardRef is the primary key of an award. Seq counts the member's awards from 1, so another table of the
// member refers to an award with one integer column.
type AwardRef struct{ Member, Seq int64 }

// ID is unique among all members' awards.
func (r AwardRef) ID() string {
	return strconv.FormatInt(r.Member, 10) + "-" + strconv.FormatInt(r.Seq, 10)
}

// ParseAwardID is the inverse of AwardRef.ID. A malformed id yields a ref that matches no award.
func ParseAwardID(id string) (ref AwardRef) {
	memberNumber, seq, _ := strings.Cut(id, "-")
	ref.Member, _ = strconv.ParseInt(memberNumber, 10, 64)
	ref.Seq, _ = strconv.ParseInt(seq, 10, 64)
	return ref
}

// Award is one prize given to one member. To read its code, see GetNewCode and LoadCodes.
type Award struct {
	AwardRef
	PrizeID int64
	// PrizeName is the name at AwardedAt.
	PrizeName string
	Source    Source
	// Date is Payment.Date.
	Date      *calendar.Date
	AwardedAt time.Time
	// CodeNumber is the position of the issued code in the prize's pool.
	CodeNumber  *int32
	CancelledAt *time.Time
	award.Award

	// isCode is false for goods, even if their prize has codes by now.
	isCode bool
	// isUnrecorded is true for goods that predate the records of hand-overs, until SetHandedOver is called.
	isUnrecorded bool
	newCode      *IssuedCode
}

// GetNewCode returns the code of an award that a command has just created with one. Otherwise it returns nil.
func (a *Award) GetNewCode() *IssuedCode { return a.newCode }

// Status derives the state.
func (a *Award) Status() AwardStatus {
	switch {
	case a.CancelledAt != nil:
		return Cancelled
	case a.CodeNumber != nil:
		return Issued
	case a.HandedOverAt != nil:
		return HandedOver
	case a.ClaimedAt != nil:
		return Claimed
	case a.isCode:
		return Pending
	case a.isUnrecorded:
		return Unrecorded
	}
	return Unclaimed
}

const (
	// isPendingSQL and isUnclaimedSQL match the awards a with that status. Each is the predicate of an index.
	isPendingSQL   = `a.is_code AND a.code_number IS NULL AND a.cancelled_at IS NULL`
	isUnclaimedSQL = `NOT a.is_code AND NOT a.is_unrecorded AND a.claimed_at IS NULL AND a.cancelled_at IS NULL`

	selectAwards = `
		SELECT member, seq, prize_id, prize_name, source_kind, source_id, source_title, date, awarded_at, code_number, cancelled_at,
			delivery, claimed_at, handed_over_at, claimed_by_hand_over, is_code, is_unrecorded
		FROM award a `
)

func queryAwards(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Award, error) {
	awards, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (*Award, error) {
		a := &Award{}
		return a, row.Scan(&a.Member, &a.Seq, &a.PrizeID, &a.PrizeName, &a.Source.Kind, &a.Source.ID, &a.Source.Title, &a.Date, &a.AwardedAt,
			&a.CodeNumber, &a.CancelledAt, &a.Delivery, &a.ClaimedAt, &a.HandedOverAt, &a.IsClaimedByHandOver, &a.isCode, &a.isUnrecorded)
	}, selectAwards+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query awards: %w", err)
	}
	return awards, nil
}

// LoadAwards returns the awards that exist among refs.
func LoadAwards(ctx context.Context, q db.Querier, refs []AwardRef) (map[AwardRef]*Award, error) {
	return loadAwards(ctx, q, refs, "")
}

func loadAwards(ctx context.Context, q db.Querier, refs []AwardRef, lockSQL string) (map[AwardRef]*Award, error) {
	numbers, seqs := points.SplitRefs(refs)
	awards, err := queryAwards(ctx, q, points.JoinRefsSQL+lockSQL, numbers, seqs)
	return db.IndexRows(awards, func(a *Award) AwardRef { return a.AwardRef }), err
}

var newAwardTable = &member.Table[AwardRef, *Award]{
	Load: LoadAwards,
	Save: func(tx *db.Tx, awards []*Award) {
		insertAwards.Queue(tx, awards)
		queueReadNewCodes(tx, awards)
	},
}

// queueReadNewCodes completes the newCode of each of awards. A transaction issues consecutive numbers of a prize,
// so one range scan replaces a lookup for each reply.
func queueReadNewCodes(tx *db.Tx, awards []*Award) {
	issuedByPrizeID := map[int64][]*Award{}
	for _, a := range awards {
		if a.newCode != nil {
			issuedByPrizeID[a.PrizeID] = append(issuedByPrizeID[a.PrizeID], a)
		}
	}
	for prizeID, issued := range issuedByPrizeID {
		byNumber := db.IndexRows(issued, func(a *Award) int32 { return *a.CodeNumber })
		tx.Queue(`SELECT number, code FROM prize_code WHERE prize_id = $1 AND number BETWEEN $2 AND $3`,
			prizeID, issued[0].CodeNumber, issued[len(issued)-1].CodeNumber).Query(func(rows pgx.Rows) error {
			var number int32
			var code string
			_, err := pgx.ForEachRow(rows, []any{&number, &code}, func() error {
				byNumber[number].newCode.Code = code
				return nil
			})
			return err
		})
	}
}

var insertAwards = db.NewBulkInsert("award", "",
	db.NewColumn("member", "bigint", func(a *Award) int64 { return a.Member }),
	db.NewColumn("seq", "bigint", func(a *Award) int64 { return a.Seq }),
	db.NewColumn("prize_id", "bigint", func(a *Award) int64 { return a.PrizeID }),
	db.NewColumn("prize_name", "text", func(a *Award) string { return a.PrizeName }),
	db.NewColumn("source_kind", "text", func(a *Award) string { return string(a.Source.Kind) }),
	db.NewColumn("source_id", "bigint", func(a *Award) int64 { return a.Source.ID }),
	db.NewColumn("source_title", "text", func(a *Award) string { return a.Source.Title }),
	db.NewColumn("date", "integer", func(a *Award) *int32 { return (*int32)(a.Date) }),
	db.NewColumn("awarded_at", "timestamptz", func(a *Award) time.Time { return a.AwardedAt }),
	db.NewColumn("is_code", "boolean", func(a *Award) bool { return a.isCode }),
	db.NewColumn("code_number", "integer", func(a *Award) *int32 { return a.CodeNumber }),
)

// lastSeqTable holds the Seq of each member's last award. It is derived from the awards, so it saves nothing.
var lastSeqTable = &member.Table[int64, int64]{
	Load: func(ctx context.Context, q db.Querier, numbers []int64) (map[int64]int64, error) {
		seqs, err := db.QueryMap[int64, int64](ctx, q, `
			SELECT number, coalesce((SELECT max(seq) FROM award WHERE member = number), 0) FROM unnest($1::bigint[]) AS number`, numbers)
		if err != nil {
			return nil, fmt.Errorf("load the last awards of %d members: %w", len(numbers), err)
		}
		return seqs, nil
	},
	Save: func(*db.Tx, []int64) {},
}

// GetAward returns m's award with seq, or nil. A retried command returns it in place of Receipt.Award.
func GetAward(m *member.LockedMember, seq int64) (*Award, error) {
	return newAwardTable.Get(m, AwardRef{m.Number, seq})
}

// createAward returns nil if the prize was deleted, which only the replaced rules of a late sign-in allow.
func createAward(m *member.LockedMember, prizeID int64, source Source, date *calendar.Date) (*Award, error) {
	prize, err := prizeTable.Get(m, prizeID)
	if err != nil || prize == nil {
		return nil, err
	}
	lastSeq, err := lastSeqTable.Get(m, m.Number)
	if err != nil {
		return nil, err
	}
	created := &Award{
		AwardRef: AwardRef{m.Number, lastSeq + 1}, PrizeID: prizeID, PrizeName: prize.Name, Source: source, Date: date,
		AwardedAt: m.Now, isCode: prize.Codes != nil,
	}
	if prize.Codes != nil && prize.Codes.RemainingCount() > 0 {
		pool := *prize.Codes
		pool.IssuedCount++
		created.CodeNumber, created.newCode = new(int32(pool.IssuedCount)), &IssuedCode{AwardRef: created.AwardRef, HolderID: m.ID}
		prizeTable.Put(m, prizeID, &prizeState{Name: prize.Name, Codes: &pool})
	}
	lastSeqTable.Put(m, m.Number, created.Seq)
	newAwardTable.Put(m, created.AwardRef, created)
	m.EmitEvent(journal.Event{Kind: journal.AwardCreated, Subject: created.Seq})
	return created, nil
}
