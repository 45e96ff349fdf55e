package wheel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/wheelproof"
)

// User error codes for Spin.
const (
	NotAvailable     apperror.Code = "WHEEL_NOT_AVAILABLE"
	OddsChanged      apperror.Code = "ODDS_CHANGED"
	PeriodEnded      apperror.Code = "PERIOD_ENDED"
	SpinCountChanged apperror.Code = "SPIN_COUNT_CHANGED"
	LimitReached     apperror.Code = "LIMIT_REACHED"
)

// retryTimeout bounds the retries of a spin that keeps meeting the end of a period.
const retryTimeout = 30 * time.Second

var (
	errNotAvailable     = apperror.NewUserError(NotAvailable, "WHEEL_NOT_AVAILABLE", "This wheel is not on offer today.").WithFieldPath("wheelId")
	errOddsChanged      = apperror.NewUserError(OddsChanged, "WHEEL_ODDS_CHANGED", "The wheel's slices have changed. Load it again.")
	errPeriodEnded      = apperror.NewUserError(PeriodEnded, "WHEEL_PERIOD_ENDED", "The wheel has a new commitment. Load it again, and spin with a new key.").WithFieldPath("commitment")
	errSpinCountChanged = apperror.NewUserError(SpinCountChanged, "WHEEL_SPIN_COUNT_CHANGED", "The member has spun this wheel since it was loaded. Load it again, and spin with a new key.").WithFieldPath("spinCount")

	// Spin retries after these errors.
	errOutdatedLocks = errors.New("the wheel changed before the command locked it")
	errPeriodExpired = errors.New("the wheel's current period must be rotated")
)

// SpinRequest is a request to spin once. Price, Revision, Commitment and SpinCount are what the member saw, or nil.
type SpinRequest struct {
	WheelID        int64
	MemberID       string
	IdempotencyKey string
	Price          *int64
	Revision       *int
	Commitment     *string
	SpinCount      *int
}

// SpinResult is a spin and the state immediately after it. For a retry, it is the current state.
type SpinResult struct {
	Spin        *Spin
	MemberWheel *MemberWheel
	Member      *member.Member
}

// spinOutcome has a zero result if the command replayed the spin with seq.
type spinOutcome struct {
	seq    int64
	result SpinResult
}

// Spin charges, samples and pays in one transaction, once per member and idempotency key.
func (s *Store) Spin(ctx context.Context, request SpinRequest) (SpinResult, error) {
	// The key's input omits what the member saw, so a retry that has reloaded the wheel still returns the first spin.
	key, err := idempotency.NewKey("spin:"+request.MemberID, request.IdempotencyKey, request.WheelID)
	if err != nil {
		return SpinResult{}, err
	}
	for deadline := time.Now().Add(retryTimeout); time.Now().Before(deadline); {
		// The cached snapshot suffices: the command detects an outdated one, and its batch refreshes the cache.
		snapshot, err := s.settings.GetSnapshotAtLeast(ctx, s.db, 0)
		if err != nil {
			return SpinResult{}, err
		}
		outcome, err := s.newSpinCommand(request, key, s.findActive(snapshot, request.WheelID)).Execute(ctx, s.executor)
		switch {
		case errors.Is(err, errOutdatedLocks):
		case errors.Is(err, errPeriodExpired):
			if err := s.rotatePeriod(ctx, request.WheelID); err != nil {
				return SpinResult{}, err
			}
		case err != nil:
			return SpinResult{}, s.refineRejection(ctx, request, err)
		case outcome.Result.result.Spin == nil:
			return s.loadSpinResult(ctx, SpinRef{request.WheelID, outcome.Result.seq}, outcome.Member)
		default:
			return outcome.Result.result, nil
		}
	}
	return SpinResult{}, apperror.New(apperror.Unavailable, "The wheel is being changed. Try again in a moment.")
}

// newSpinCommand takes the locks of cached, which is nil if the wheel appears to be archived or absent.
func (s *Store) newSpinCommand(request SpinRequest, key idempotency.Key, cached *activeWheel) member.Command[spinOutcome] {
	command := member.Command[spinOutcome]{MemberID: request.MemberID, Decide: func(m *member.LockedMember) (outcome spinOutcome, err error) {
		outcome.seq, err = member.DecideOnce(m, key, func() (int64, error) {
			w, err := s.getLockedWheel(m, request.WheelID, cached)
			if err != nil {
				return 0, err
			}
			if err := w.checkSpin(m, request); err != nil {
				return 0, err
			}
			if outcome.result, err = w.applySpin(m, request.IdempotencyKey); err != nil {
				return 0, err
			}
			return outcome.result.Spin.Seq, nil
		})
		return outcome, err
	}}
	if cached != nil {
		command.SharedRows = cached.sharedRows
		command.Prefetch = func(m *member.LockedMember) {
			member.PrefetchKey(m, key)
			usageTable.Prefetch(m, gift.SpinKey{Member: m.Number, WheelID: cached.ID})
			gift.PrefetchRows(m, gift.Gift{WheelID: &cached.ID, PrizeID: cached.anyPrizeID})
		}
	}
	return command
}

// getLockedWheel returns the wheel's state for m, if the wheel is on offer and its locked period may be used.
func (s *Store) getLockedWheel(m *member.LockedMember, wheelID int64, cached *activeWheel) (*MemberWheel, error) {
	active := s.findActive(m.Settings, wheelID)
	switch {
	case active == nil:
		return nil, errWheelNotFound
	case !active.isAvailableOn(m.Today):
		return nil, errNotAvailable
	case cached == nil || cached.SlicesRevision != active.SlicesRevision:
		return nil, errOutdatedLocks
	}
	period, err := periodTable.Get(m, wheelID)
	switch {
	case err != nil:
		return nil, err
	case period == nil || period.revision != active.SlicesRevision:
		return nil, errOutdatedLocks
	case period.findEndReason(s.settings.Site.Epoch, m.Rules.GetClock(nil).GetDate(m.Now)) != "":
		return nil, errPeriodExpired
	}
	return getMemberWheel(m, &Wheel{Terms: active.Terms, period: period})
}

// checkSpin has every rejection that could otherwise depend on the sample. If one did, a member could try keys
// without paying until one wins.
func (w *MemberWheel) checkSpin(m *member.LockedMember, request SpinRequest) error {
	switch spinsLeft := w.SpinsLeftToday(); {
	case m.Suspended:
		return member.ErrSuspended
	case request.Revision != nil && *request.Revision != w.Wheel.Revision():
		return errOddsChanged.WithFieldPath("revision")
	case request.Commitment != nil && *request.Commitment != w.Wheel.Commitment():
		return errPeriodEnded
	case spinsLeft != nil && *spinsLeft == 0:
		return apperror.NewUserError(LimitReached, "WHEEL_DAILY_LIMIT", "This wheel can be spun {max} times a day.", *w.Wheel.SpinsPerDay)
	case w.SoldOut():
		return apperror.NewUserError(gift.SoldOut, "WHEEL_SOLD_OUT", "Nothing is left on this wheel for this member to win.")
	case request.SpinCount != nil && *request.SpinCount != w.SpinCount():
		return errSpinCountChanged
	}
	var maxPoints int64
	for i := range w.Wheel.period.slices {
		maxPoints = max(maxPoints, w.Wheel.period.slices[i].getGift().Points)
	}
	if err := points.CheckEarningLimit(m, maxPoints); err != nil || w.NextPrice() == 0 {
		return err
	}
	return points.CheckPrice(w.NextPrice(), request.Price)
}

// applySpin charges m, then samples a slice and pays it.
func (w *MemberWheel) applySpin(m *member.LockedMember, key string) (result SpinResult, err error) {
	m.MarkEarning()
	switch w.selectPayment() {
	case PaidWithGift:
		_, err = gift.AddFreeSpins(m, w.Wheel.ID, -1)
	case PaidWithPoints:
		_, err = points.Post(m, points.Posting{Kind: points.WheelSpin, Amount: -w.Wheel.Price, Note: w.Wheel.Name})
	case Free:
	}
	if err != nil {
		return result, err
	}

	spin := w.sampleSpin(m, key)
	// Only the day's free spins can raise a leaderboard rank: any other spin can be bought or repeated.
	ledgerKind := points.WheelPayout
	if w.hasDailyFreeSpin() {
		ledgerKind = points.FreeSpinReward
	}
	paid, err := gift.Pay(m, gift.Payment{
		Gift: spin.Slice().getGift(), Source: gift.Source{Kind: gift.SourceWheel, ID: w.Wheel.ID, Title: w.Wheel.Name}, LedgerKind: ledgerKind,
	})
	if err != nil {
		return result, err
	}
	if paid.Award != nil {
		spin.AwardSeq, spin.NewAward = &paid.Award.Seq, paid.Award
	}

	period, win := spin.Period.addSpin(spin)
	spin.Period = period
	periodTable.Put(m, w.Wheel.ID, period)
	spinTable.Put(m, spin.SpinRef, spin)
	if win != nil {
		winTable.Put(m, spin.SpinRef, winRow{period.PeriodRef, *win})
	}
	updated := w.usage.addSpin(spin)
	usageTable.Put(m, updated.SpinKey, updated)
	m.EmitEventIfSubscribed(journal.Event{Kind: journal.WheelSpun, Date: m.Today, Subject: w.Wheel.ID, Value: spin.Seq})

	result = SpinResult{Spin: spin, Member: m.Member}
	result.MemberWheel, err = getMemberWheel(m, &Wheel{Terms: w.Wheel.Terms, period: period})
	return result, err
}

func (w *MemberWheel) sampleSpin(m *member.LockedMember, key string) *Spin {
	period := w.Wheel.period
	spin := &Spin{
		SpinRef: SpinRef{w.Wheel.ID, int64(period.results.SpinCount) + 1}, Period: period, position: period.SpinCount + 1,
		MemberNumber: m.Number, Number: w.usage.SpinCount + 1, IdempotencyKey: key,
		Payment: w.selectPayment(), Price: w.NextPrice(), SpunAt: m.Now,
	}
	spin.nonce = wheelproof.ComputeNonce(w.computeTicket(), spin.Number, key)
	spin.sampledIndex = wheelproof.SampleIndex(period.secretSeed, spin.nonce, period.listWeights())
	spin.givenIndex, spin.priorWins = spin.sampledIndex, w.usage.Wins[spin.SampledSlice().ID]
	if spin.FallbackReason = w.findUnavailableReason(spin.sampledIndex); spin.FallbackReason != nil {
		spin.givenIndex = period.findFallbackIndex()
	}
	return spin
}

// refineRejection replaces the two rejections that need a query which the batch should not wait for.
func (s *Store) refineRejection(ctx context.Context, request SpinRequest, rejection error) error {
	query, args, refined := `SELECT count(*) FROM wheel WHERE id = $1`, []any{request.WheelID}, errNotAvailable
	switch {
	case errors.Is(rejection, errWheelNotFound):
	case errors.Is(rejection, errPeriodEnded):
		var commitment wheelproof.Hash
		_ = commitment.UnmarshalText([]byte(*request.Commitment)) // A malformed commitment matches no period.
		query = `SELECT count(*) FROM wheel WHERE id = $1 AND revision IS DISTINCT FROM (SELECT revision FROM wheel_period WHERE commitment = $2 AND wheel_id = $1)`
		args, refined = append(args, commitment[:]), errOddsChanged.WithFieldPath("commitment")
	default:
		return rejection
	}
	matchCount, err := db.NewCountQuery(s.db, query, args...)(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("look up wheel %d: %w", request.WheelID, err)
	case matchCount > 0:
		return refined
	}
	return rejection
}

// loadSpinResult returns the result of a retry by m.
func (s *Store) loadSpinResult(ctx context.Context, ref SpinRef, m *member.Member) (SpinResult, error) {
	spins, err := LoadSpins(ctx, s.db, []SpinRef{ref})
	if err != nil || spins[ref] == nil {
		return SpinResult{}, cmp.Or[error](err, member.ErrErased)
	}
	terms := &Terms{ID: ref.WheelID}
	if err := s.db.NewSelect().Model(terms).WherePK().Scan(ctx); err != nil {
		return SpinResult{}, fmt.Errorf("load wheel %d: %w", ref.WheelID, err)
	}
	memberWheels, err := s.loadMemberWheels(ctx, map[*member.Member][]*Terms{m: {terms}})
	if err != nil {
		return SpinResult{}, err
	}
	return SpinResult{Spin: spins[ref], MemberWheel: &memberWheels[m][0], Member: m}, nil
}
