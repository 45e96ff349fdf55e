package wheel

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/wheelproof"
)

const receiptPathPrefix = "/receipts/wheels/"

// ReceiptRoute is the ServeMux pattern of a period's public receipt.
const ReceiptRoute = "GET " + receiptPathPrefix + "{commitment}"

const (
	// Each receipt is built in memory, so their number is limited.
	maxConcurrentReceipts = 8
	downloadTimeout       = time.Minute
)

// winRow is a listed win of one period.
type winRow struct {
	PeriodRef
	wheelproof.Win
}

// winTable is write-only.
var winTable = &member.Table[SpinRef, winRow]{Save: db.NewBulkInsert("wheel_win", "",
	db.NewColumn("wheel_id", "bigint", func(w winRow) int64 { return w.WheelID }),
	db.NewColumn("period", "integer", func(w winRow) int32 { return int32(w.Number) }),
	db.NewColumn("position", "integer", func(w winRow) int32 { return int32(w.Position) }),
	db.NewColumn("slice_id", "bigint", func(w winRow) int64 { return int64(w.Slice) }),
	db.NewColumn("nonce", "bytea", func(w winRow) []byte { return w.Nonce[:] }),
).Queue}

// ReceiptPath returns the URL path of the period's public receipt.
func (p *Period) ReceiptPath() string { return receiptPathPrefix + p.Commitment() }

// newReceipt returns the receipt of p without its wins. It contains the seed, even if p has not ended.
func (p *Period) newReceipt() *wheelproof.Receipt {
	receipt := &wheelproof.Receipt{
		Scheme: wheelproof.Scheme, Wheel: wheelproof.ID(p.WheelID), Period: p.Number, Date: p.Date.String(),
		Seed: p.secretSeed, Commitment: p.committed, SpinCount: p.SpinCount,
	}
	if p.EndReason != nil {
		receipt.EndReason, receipt.Head = *p.EndReason, wheelproof.Hash(p.headHash)
	}
	for i, slice := range p.slices {
		receipt.Slices = append(receipt.Slices, wheelproof.Slice{
			ID: wheelproof.ID(slice.ID), Label: slice.Label, Weight: slice.Weight, Gift: formatGift(slice.getGift()),
			Prize: (*wheelproof.ID)(slice.getGift().PrizeID), Stock: slice.getAvailableStock(), WinsPerMember: slice.WinsPerMember,
			Fallback: slice.Fallback, SampledCount: p.sampledCounts[i], GivenCount: p.givenCounts[i],
		})
	}
	return receipt
}

// formatGift is part of every stored commitment, so its output for an existing gift must never change.
func formatGift(g gift.Gift) string {
	var parts []string
	if g.Points > 0 {
		parts = append(parts, fmt.Sprint("points=", g.Points))
	}
	if g.Freezes > 0 {
		parts = append(parts, fmt.Sprint("freezes=", g.Freezes))
	}
	if g.WheelID != nil {
		parts = append(parts, fmt.Sprintf("spins=%d wheel=%d", g.Spins, *g.WheelID))
	}
	return strings.Join(parts, " ")
}

func (s *Spin) toReceiptSpin() wheelproof.Spin {
	spin := wheelproof.Spin{
		Number: s.Number, Key: s.IdempotencyKey, Position: s.position, Sampled: wheelproof.ID(s.SampledSlice().ID), Given: wheelproof.ID(s.Slice().ID),
		FallbackReason: s.FallbackReason, PriorWins: s.priorWins,
	}
	spin.Hash = spin.ComputeHash(s.Period.committed, s.nonce)
	return spin
}

// loadReceipt returns the receipt of p with its wins.
func (p *Period) loadReceipt(ctx context.Context, q db.Querier) (_ *wheelproof.Receipt, err error) {
	receipt := p.newReceipt()
	receipt.Wins, err = db.QueryRows(ctx, q, func(row pgx.CollectableRow) (win wheelproof.Win, err error) {
		var nonce []byte
		err = row.Scan(&win.Position, (*int64)(&win.Slice), &nonce)
		copy(win.Nonce[:], nonce)
		return win, err
	}, `SELECT position, slice_id, nonce FROM wheel_win WHERE wheel_id = $1 AND period = $2 ORDER BY position`, p.WheelID, p.Number)
	if err != nil {
		return nil, fmt.Errorf("load the wins of period %s: %w", p.ID(), err)
	}
	return receipt, nil
}

// encodeReceipt returns the receipt of p, which must have ended, as JSON. spins may be nil.
func (s *Store) encodeReceipt(ctx context.Context, p *Period, spins *wheelproof.MemberSpins) ([]byte, error) {
	if err := s.receiptSemaphore.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.receiptSemaphore.Release(1)
	receipt, err := p.loadReceipt(ctx, s.db)
	if err != nil {
		return nil, err
	}
	receipt.Member = spins
	return json.Marshal(receipt)
}

// getEndedPeriod returns p after its end, which may be overdue, or nil if it is still in use.
func (s *Store) getEndedPeriod(ctx context.Context, p *Period) (*Period, error) {
	if p.EndedAt != nil {
		return p, nil
	}
	if hasExpired, err := s.rotateExpired(ctx, []*Period{p}); err != nil || !hasExpired {
		return nil, err
	}
	return db.GetFirst(queryPeriods(ctx, s.db, `WHERE wheel_id = $1 AND number = $2 AND ended_at IS NOT NULL`, p.WheelID, p.Number))
}

// EncodeSpinReceipt returns the receipt of the period of spin, with the spins of its member, whose id is
// memberID. Of more than wheelproof.MaxMemberSpins, it has those nearest to spin. It returns nil until the period has ended.
func (s *Store) EncodeSpinReceipt(ctx context.Context, spin *Spin, memberID string) ([]byte, error) {
	period, err := s.getEndedPeriod(ctx, spin.Period)
	if period == nil {
		return nil, err
	}
	var salt []byte
	if err := s.db.QueryRow(ctx, `SELECT salt FROM wheel WHERE id = $1`, spin.WheelID).Scan(&salt); err != nil {
		return nil, fmt.Errorf("load the salt of wheel %d: %w", spin.WheelID, err)
	}
	spins, err := querySpins(ctx, s.db, `WHERE member = $1 AND id IN (
		SELECT id FROM wheel_spin WHERE member = $1 AND wheel_id = $2 AND period = $3 ORDER BY abs(number - $4), number LIMIT $5) ORDER BY number`,
		spin.MemberNumber, spin.WheelID, period.Number, spin.Number, wheelproof.MaxMemberSpins)
	if len(spins) == 0 {
		return nil, err
	}
	memberSpins := &wheelproof.MemberSpins{Ticket: sampling.ComputeTicket(salt, spin.WheelID, memberID)}
	for _, spin := range spins {
		memberSpins.Spins = append(memberSpins.Spins, spin.toReceiptSpin())
	}
	return s.encodeReceipt(ctx, period, memberSpins)
}

// encodePublicReceipt returns nil unless a period with commitment has ended.
func (s *Store) encodePublicReceipt(ctx context.Context, commitment wheelproof.Hash) ([]byte, error) {
	period, err := db.GetFirst(queryPeriods(ctx, s.db, `WHERE commitment = $1`, commitment[:]))
	if period != nil {
		period, err = s.getEndedPeriod(ctx, period)
	}
	if period == nil {
		return nil, err
	}
	return s.encodeReceipt(ctx, period, nil)
}

// NewReceiptHandler returns the handler for ReceiptRoute.
func (s *Store) NewReceiptHandler(log *slog.Logger) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), downloadTimeout)
		defer cancel()
		var commitment wheelproof.Hash
		_ = commitment.UnmarshalText([]byte(r.PathValue("commitment"))) // A malformed commitment matches no period.
		w.Header().Set("Access-Control-Allow-Origin", "*")              // The commitment is the only credential.
		w.Header().Set("Cache-Control", "no-store")
		switch encoded, err := s.encodePublicReceipt(ctx, commitment); {
		case err != nil:
			log.WarnContext(ctx, "wheel receipt download failed", "error", err)
			w.Header().Set("Retry-After", "5")
			http.Error(w, "The receipt cannot be made just now. Try again shortly.", http.StatusServiceUnavailable)
		case encoded == nil:
			http.Error(w, "No period that has ended has this commitment.", http.StatusNotFound)
		default:
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTimeout)) // Every network connection supports deadlines.
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="luckyday-wheel-%.8s.json"`, commitment))
			_, _ = w.Write(encoded) // An error means that the client has gone.
		}
	}
}

// VerifyStoredPeriods verifies the receipt of every period, as if the current ones had just ended, and calls
// onInvalid for each that fails. q must be a snapshot transaction.
func VerifyStoredPeriods(ctx context.Context, q db.Querier, onInvalid func(PeriodRef, error)) error {
	for last := (PeriodRef{}); ; {
		periods, err := queryPeriods(ctx, q, `WHERE (wheel_id, number) > ($1, $2) ORDER BY wheel_id, number LIMIT 100`, last.WheelID, last.Number)
		if len(periods) == 0 {
			return err
		}
		for _, p := range periods {
			receipt, err := p.loadReceipt(ctx, q)
			if err != nil {
				return err
			}
			if p.EndedAt == nil {
				receipt.Head = receipt.ComputeHead(p.winsHash)
			}
			if err := receipt.Verify(); err != nil {
				onInvalid(p.PeriodRef, err)
			}
			last = p.PeriodRef
		}
	}
}
