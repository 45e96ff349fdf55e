package points

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
)

// Kind is the cause of an entry.
type Kind string

// Kind values.
const (
	SignIn            Kind = "SIGN_IN"
	StreakReward      Kind = "STREAK_REWARD"
	FullMonthReward   Kind = "FULL_MONTH_REWARD"
	RetroactiveSignIn Kind = "RETROACTIVE_SIGN_IN"
	FreezePurchase    Kind = "FREEZE_PURCHASE"
	CampaignGift      Kind = "CAMPAIGN_GIFT"
	DailyTask         Kind = "DAILY_TASK"
	OneOffTask        Kind = "ONE_OFF_TASK"
	Adjustment        Kind = "ADJUSTMENT"
	Grant             Kind = "GRANT"
	Spend             Kind = "SPEND"
	Refund            Kind = "REFUND"
	DrawEntry         Kind = "DRAW_ENTRY"
	DrawEntryRefund   Kind = "DRAW_ENTRY_REFUND"
	Expiry            Kind = "EXPIRY"
	OpeningBalance    Kind = "OPENING_BALANCE"
	PendingGrant      Kind = "PENDING_GRANT"
	PendingRelease    Kind = "PENDING_RELEASE"
	Reversal          Kind = "REVERSAL"
	CohortGift        Kind = "COHORT_GIFT"
	DrawPrize         Kind = "DRAW_PRIZE"
)

// earningKinds are the kinds of the entries whose points count as earned, and can be reversed.
var earningKinds = []Kind{SignIn, StreakReward, FullMonthReward, CampaignGift, CohortGift, DailyTask, OneOffTask, Adjustment, Grant, PendingGrant, FreeSpinReward}

// refundKinds maps each refundable kind to the kind of its refund.
var refundKinds = map[Kind]Kind{Spend: Refund, DrawEntry: DrawEntryRefund, ShopOrder: ShopRefund}

// Entry is one row of a member's ledger.
type Entry struct {
	Member       int64
	Seq          int64
	Kind         Kind
	Amount       int64
	BalanceAfter int64
	Date         *calendar.Date
	MadeOn       calendar.Date
	Note         string
	TimeZone     string
	CreatedAt    time.Time
	// APIKeyID is the API key whose request wrote the entry, if any.
	APIKeyID *int64
	// LastDay is the last day of the points that the entry earned, released or reversed, if they expire.
	LastDay *calendar.Date
	// MultiplierPercent is the multiplier that Amount includes, if any.
	MultiplierPercent *int

	// PendingAmount is the change of the pending points that become available on AvailableOn.
	PendingAmount int64
	AvailableOn   *calendar.Date
	// OriginalSeq is the entry that a refund or a reversal undoes, or 0.
	OriginalSeq int64
	// Shortfall and ExpiredAmount are the parts of a reversal that it did not take.
	Shortfall, ExpiredAmount int64
	// expiredLots encodes a reversal's ExpiredAmount, or the lots that a refund extended to MadeOn.
	expiredLots []byte
}

// GetEarnedAmount returns the points that e added to the lifetime total and the leaderboards.
func (e *Entry) GetEarnedAmount() int64 {
	if !slices.Contains(earningKinds, e.Kind) {
		return 0
	}
	return max(0, e.Amount+e.PendingAmount)
}

// ReversedAmount returns the points that e subtracted from the lifetime total.
func (e *Entry) ReversedAmount() int64 {
	if e.Kind != Reversal {
		return 0
	}
	return e.Shortfall + e.ExpiredAmount - e.Amount - e.PendingAmount
}

// OriginalEntryID returns the ID of the entry that e undoes, or nil.
func (e *Entry) OriginalEntryID() *string {
	if e.OriginalSeq == 0 {
		return nil
	}
	return new((&Entry{Member: e.Member, Seq: e.OriginalSeq}).ID())
}

func (e *Entry) getLastDay() calendar.Date { return optional.GetOrDefault(e.LastDay, noExpiry) }

func (e *Entry) setLastDay(lastDay calendar.Date) {
	if lastDay != noExpiry {
		e.LastDay = new(lastDay)
	}
}

// Ref identifies an entry.
type Ref struct{ Member, Seq int64 }

// Ref returns the entry's primary key.
func (e *Entry) Ref() Ref { return Ref{Member: e.Member, Seq: e.Seq} }

// ID is unique among all members' entries.
func (e *Entry) ID() string {
	return strconv.FormatInt(e.Member, 10) + "-" + strconv.FormatInt(e.Seq, 10)
}

// ParseEntryID is the inverse of Entry.ID. A malformed id yields a Ref that matches no entry.
func ParseEntryID(id string) Ref {
	memberNumber, seq, _ := strings.Cut(id, "-")
	var ref Ref
	ref.Member, _ = strconv.ParseInt(memberNumber, 10, 64)
	ref.Seq, _ = strconv.ParseInt(seq, 10, 64)
	return ref
}

const entryColumns = `member, seq, kind, amount, balance_after, date, made_on, note, time_zone, created_at, api_key_id, expires_on,
	coalesce(pending, 0), available_on, coalesce(original_seq, 0), coalesce(shortfall, 0), coalesce(expired, 0), expired_lots, multiplier_percent`

func (e *Entry) getScanTargets() []any {
	return []any{
		&e.Member, &e.Seq, &e.Kind, &e.Amount, &e.BalanceAfter, &e.Date, &e.MadeOn, &e.Note, &e.TimeZone, &e.CreatedAt, &e.APIKeyID, &e.LastDay,
		&e.PendingAmount, &e.AvailableOn, &e.OriginalSeq, &e.Shortfall, &e.ExpiredAmount, &e.expiredLots, &e.MultiplierPercent,
	}
}

func scanEntry(row pgx.CollectableRow) (*Entry, error) {
	e := &Entry{}
	return e, row.Scan(e.getScanTargets()...)
}

var plainColumns = []db.Column[*Entry]{
	db.NewColumn("member", "bigint", func(e *Entry) int64 { return e.Member }),
	db.NewColumn("seq", "bigint", func(e *Entry) int64 { return e.Seq }),
	db.NewColumn("kind", "text", func(e *Entry) string { return string(e.Kind) }),
	db.NewColumn("amount", "bigint", func(e *Entry) int64 { return e.Amount }),
	db.NewColumn("balance_after", "bigint", func(e *Entry) int64 { return e.BalanceAfter }),
	db.NewColumn("date", "integer", func(e *Entry) *int32 { return (*int32)(e.Date) }),
	db.NewColumn("made_on", "integer", func(e *Entry) int32 { return int32(e.MadeOn) }),
	db.NewColumn("note", "text", func(e *Entry) string { return e.Note }),
	db.NewColumn("time_zone", "text", func(e *Entry) string { return e.TimeZone }),
	db.NewColumn("created_at", "timestamptz", func(e *Entry) time.Time { return e.CreatedAt }),
	db.NewColumn("api_key_id", "bigint", func(e *Entry) *int64 { return e.APIKeyID }),
	db.NewColumn("expires_on", "integer", func(e *Entry) *int32 { return (*int32)(e.LastDay) }),
}

var (
	insertPlainEntries = db.NewBulkInsert("ledger_entry", "", plainColumns...)
	insertFullEntries  = db.NewBulkInsert("ledger_entry", "", append(slices.Clone(plainColumns),
		db.NewColumn("pending", "bigint", func(e *Entry) *int64 { return nilIfZero(e.PendingAmount) }),
		db.NewColumn("available_on", "integer", func(e *Entry) *int32 { return (*int32)(e.AvailableOn) }),
		db.NewColumn("original_seq", "bigint", func(e *Entry) *int64 { return nilIfZero(e.OriginalSeq) }),
		db.NewColumn("shortfall", "bigint", func(e *Entry) *int64 { return nilIfZero(e.Shortfall) }),
		db.NewColumn("expired", "bigint", func(e *Entry) *int64 { return nilIfZero(e.ExpiredAmount) }),
		db.NewColumn("expired_lots", "bytea", func(e *Entry) []byte { return e.expiredLots }),
		db.NewColumn("multiplier_percent", "smallint", func(e *Entry) *int { return e.MultiplierPercent }),
	)...)
)

func nilIfZero(value int64) *int64 {
	if value == 0 {
		return nil
	}
	return new(value)
}

// saveEntries queues one statement. It sends the columns of pending points, refunds, reversals and multipliers
// only if an entry needs them.
func saveEntries(tx *db.Tx, entries []*Entry) {
	if slices.ContainsFunc(entries, func(e *Entry) bool { return e.PendingAmount != 0 || e.OriginalSeq != 0 || e.MultiplierPercent != nil }) {
		insertFullEntries.Queue(tx, entries)
	} else {
		insertPlainEntries.Queue(tx, entries)
	}
}

var entryTable = &member.Table[Ref, *Entry]{Load: LoadEntries, Save: saveEntries}

// LoadEntries returns the entries that exist among refs.
func LoadEntries(ctx context.Context, q db.Querier, refs []Ref) (map[Ref]*Entry, error) {
	numbers, seqs := SplitRefs(refs)
	entries, err := db.QueryRows(ctx, q, scanEntry, `SELECT `+entryColumns+` FROM ledger_entry `+JoinRefsSQL, numbers, seqs)
	if err != nil {
		return nil, fmt.Errorf("load %d ledger entries: %w", len(refs), err)
	}
	return db.IndexRows(entries, (*Entry).Ref), nil
}

// JoinRefsSQL restricts a table to the rows whose keys are the results of SplitRefs.
const JoinRefsSQL = `JOIN unnest($1::bigint[], $2::bigint[]) AS requested (member, seq) USING (member, seq) `

// SplitRefs returns the columns of refs, as the arguments of an unnest.
func SplitRefs[R ~struct{ Member, Seq int64 }](refs []R) (numbers, seqs []int64) {
	for _, ref := range refs {
		numbers, seqs = append(numbers, Ref(ref).Member), append(seqs, Ref(ref).Seq)
	}
	return numbers, seqs
}
