package wheel

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/wheelproof"
)

// SpinRef is the primary key of a spin. Seq counts the wheel's spins from 1.
type SpinRef struct{ WheelID, Seq int64 }

// ID is unique among all wheels' spins.
func (r SpinRef) ID() string {
	return strconv.FormatInt(r.WheelID, 10) + "-" + strconv.FormatInt(r.Seq, 10)
}

// ParseSpinID is the inverse of SpinRef.ID. A malformed id yields a ref that matches no spin.
func ParseSpinID(id string) (ref SpinRef) {
	wheelID, seq, _ := strings.Cut(id, "-")
	ref.WheelID, _ = strconv.ParseInt(wheelID, 10, 64)
	ref.Seq, _ = strconv.ParseInt(seq, 10, 64)
	return ref
}

// Spin is one spin and its result.
type Spin struct {
	SpinRef
	Period       *Period
	MemberNumber int64
	// Number counts the member's spins of the wheel from 1.
	Number         int
	IdempotencyKey string
	FallbackReason *wheelproof.FallbackReason
	Payment        Payment
	Price          int64
	SpunAt         time.Time
	// AwardSeq identifies the member's award, if the gift has a prize.
	AwardSeq *int64
	// NewAward is that award, in the result of the command that created it.
	NewAward *gift.Award

	// rowID orders the spins of all wheels. It is set when the spin is loaded.
	rowID int64
	// position counts the period's spins from 1.
	position                 int
	nonce                    wheelproof.Hash
	sampledIndex, givenIndex int
	priorWins                int
}

// SpinPage is a page of spins.
type SpinPage = pagination.Page[*Spin]

// Slice is the slice that was given.
func (s *Spin) Slice() *SliceTerms { return &s.Period.slices[s.givenIndex].SliceTerms }

// SampledSlice is the slice that the sample selected.
func (s *Spin) SampledSlice() *SliceTerms { return &s.Period.slices[s.sampledIndex].SliceTerms }

// Hash is the hash of the result in a receipt.
func (s *Spin) Hash() string { return s.toReceiptSpin().Hash.String() }

var spinTable = &member.Table[SpinRef, *Spin]{
	Load: LoadSpins,
	Save: db.NewBulkInsert("wheel_spin", "",
		db.NewColumn("wheel_id", "bigint", func(s *Spin) int64 { return s.WheelID }),
		db.NewColumn("seq", "bigint", func(s *Spin) int64 { return s.Seq }),
		db.NewColumn("period", "integer", func(s *Spin) int32 { return int32(s.Period.Number) }),
		db.NewColumn("position", "integer", func(s *Spin) int32 { return int32(s.position) }),
		db.NewColumn("member", "bigint", func(s *Spin) int64 { return s.MemberNumber }),
		db.NewColumn("number", "integer", func(s *Spin) int32 { return int32(s.Number) }),
		db.NewColumn("key", "text", func(s *Spin) string { return s.IdempotencyKey }),
		db.NewColumn("nonce", "bytea", func(s *Spin) []byte { return s.nonce[:] }),
		db.NewColumn("sampled_index", "smallint", func(s *Spin) int16 { return int16(s.sampledIndex) }),
		db.NewColumn("given_index", "smallint", func(s *Spin) int16 { return int16(s.givenIndex) }),
		db.NewColumn("fallback_reason", "text", func(s *Spin) *string { return (*string)(s.FallbackReason) }),
		db.NewColumn("prior_wins", "integer", func(s *Spin) int32 { return int32(s.priorWins) }),
		db.NewColumn("payment", "text", func(s *Spin) string { return string(s.Payment) }),
		db.NewColumn("price", "bigint", func(s *Spin) int64 { return s.Price }),
		db.NewColumn("award_seq", "bigint", func(s *Spin) *int64 { return s.AwardSeq }),
		db.NewColumn("spun_at", "timestamptz", func(s *Spin) time.Time { return s.SpunAt }),
	).Queue,
}

// querySpins returns the spins that clauses select, with their periods.
func querySpins(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Spin, error) {
	var periodRefs []PeriodRef
	spins, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (*Spin, error) {
		s := &Spin{}
		var periodNumber int
		var nonce []byte
		err := row.Scan(&s.rowID, &s.WheelID, &s.Seq, &periodNumber, &s.position, &s.MemberNumber, &s.Number, &s.IdempotencyKey, &nonce,
			&s.sampledIndex, &s.givenIndex, &s.FallbackReason, &s.priorWins, &s.Payment, &s.Price, &s.AwardSeq, &s.SpunAt)
		copy(s.nonce[:], nonce)
		periodRefs = append(periodRefs, PeriodRef{s.WheelID, periodNumber})
		return s, err
	}, `SELECT id, wheel_id, seq, period, position, member, number, key, nonce,
			sampled_index, given_index, fallback_reason, prior_wins, payment, price, award_seq, spun_at
		FROM wheel_spin `+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query spins: %w", err)
	}
	if len(spins) == 0 {
		return nil, nil
	}
	periods, err := loadPeriods(ctx, q, periodRefs)
	if err != nil {
		return nil, err
	}
	for i, spin := range spins {
		spin.Period = periods[periodRefs[i]]
	}
	return spins, nil
}

// LoadSpins returns the spins that exist among refs.
func LoadSpins(ctx context.Context, q db.Querier, refs []SpinRef) (map[SpinRef]*Spin, error) {
	wheelIDs, seqs := make([]int64, len(refs)), make([]int64, len(refs))
	for i, ref := range refs {
		wheelIDs[i], seqs[i] = ref.WheelID, ref.Seq
	}
	spins, err := querySpins(ctx, q, `JOIN unnest($1::bigint[], $2::bigint[]) AS requested (wheel_id, seq) USING (wheel_id, seq)`, wheelIDs, seqs)
	return db.IndexRows(spins, func(s *Spin) SpinRef { return s.SpinRef }), err
}

// ListMemberSpins returns a page of the spins of the member with number, newest first.
func (s *Store) ListMemberSpins(ctx context.Context, number int64, request pagination.Request) (*SpinPage, error) {
	return s.newSpinList("member", number, "id", func(spin *Spin) int64 { return spin.rowID }).FetchPage(ctx, request)
}

// ListWheelSpins returns a page of the spins of wheelID, newest first.
func (s *Store) ListWheelSpins(ctx context.Context, wheelID int64, request pagination.Request) (*SpinPage, error) {
	return s.newSpinList("wheel_id", wheelID, "seq", func(spin *Spin) int64 { return spin.Seq }).FetchPage(ctx, request)
}

// newSpinList lists the spins whose filterColumn is value, by descending keyColumn.
func (s *Store) newSpinList(filterColumn string, value int64, keyColumn string, getKey func(*Spin) int64) pagination.List[*Spin, int64] {
	whereSQL := `WHERE ` + filterColumn + ` = $1`
	return pagination.List[*Spin, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Spin, error) {
			return querySpins(ctx, s.db, whereSQL+` AND `+keyColumn+` < $2 ORDER BY `+keyColumn+` DESC LIMIT $3`, value, optional.GetOrDefault(after, math.MaxInt64), limit)
		},
		GetKey: getKey,
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM wheel_spin `+whereSQL, value),
	}
}
