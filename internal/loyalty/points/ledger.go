// Package points stores each member's append-only ledger and the balance that is its sum.
//
// Expiry and pending points need no nightly job: GetBalance computes their effect, and Settle writes
// their entries before the ledger is next read or appended to.
package points

import (
	"slices"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/batch"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/fairshare"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/journal"
)

// MaxBalance is the limit on a balance and a lifetime total: JavaScript's Number.MAX_SAFE_INTEGER.
const MaxBalance = 1<<53 - 1

// User error codes for payments.
const (
	InsufficientPoints apperror.Code = "INSUFFICIENT_POINTS"
	PriceChanged       apperror.Code = "PRICE_CHANGED"
)

var errOverflow = apperror.NewUserError(apperror.InvalidInput, "POINTS_OVERFLOW", "A member cannot earn more than {max} points in all.", MaxBalance)

// Ledger writes and reads entries.
type Ledger struct {
	db         *db.DB
	executor   *member.Executor
	pageQueue  *batch.Queue[pageQuery, []*Entry]
	countQueue *batch.Queue[pageQuery, int]
	// filteredQueries is keyed by member number.
	filteredQueries *fairshare.Semaphore[int64]
}

// NewLedger returns a Ledger that writes through executor.
func NewLedger(database *db.DB, executor *member.Executor) *Ledger {
	l := &Ledger{db: database, executor: executor, filteredQueries: fairshare.NewSemaphore[int64](fairshare.Unlimited, 1)}
	l.pageQueue, l.countQueue = batch.New(l.readPages), batch.New(l.readCounts)
	return l
}

// Posting describes an entry to create. For a refund, use NewRefundCommand.
type Posting struct {
	Kind   Kind
	Amount int64
	// Date is the calendar day that the entry refers to, if any.
	Date *calendar.Date
	Note string
	// MultiplierPercent is the multiplier that Amount includes, if any.
	MultiplierPercent *int

	// lastDay overrides Rules.PointsExpireAfterDays.
	lastDay *calendar.Date
}

// CheckPrice returns a PriceChanged user error unless expectedPrice is nil or equals price.
func CheckPrice(price int64, expectedPrice *int64) error {
	if expectedPrice == nil || *expectedPrice == price {
		return nil
	}
	return apperror.NewUserError(PriceChanged, "PRICE_CHANGED", "This now costs {price} points, not {expectedPrice}.", price, *expectedPrice).WithFieldPath("price")
}

// Post appends an entry to m's ledger and updates the balance. A debit takes the points that expire
// first. If Post returns an error, the command must be rejected.
func Post(m *member.LockedMember, p Posting) (*Entry, error) {
	remaining, lastDay := settleLots(m), noExpiry
	var spent lotQueue
	switch {
	case p.Amount < 0:
		if err := checkBalance(m, -p.Amount); err != nil {
			return nil, err
		}
		spent, remaining = remaining.takeEarliest(-p.Amount)
	case p.Amount > 0:
		if err := CheckEarningLimit(m, p.Amount); err != nil {
			return nil, err
		}
		lastDay = p.computeLastDay(m)
		remaining = remaining.add(Lot{Amount: p.Amount, LastDay: lastDay})
		if slices.Contains(earningKinds, p.Kind) {
			addEarnedPoints(m, p)
		}
	}
	m.Lots = remaining.encode()
	entry := appendRequestedEntry(m, p)
	entry.setLastDay(lastDay)
	if _, isRefundable := refundKinds[p.Kind]; isRefundable {
		spendTable.Put(m, entry.Ref(), &spendRow{Ref: entry.Ref(), Lots: spent.encode()})
	}
	return entry, nil
}

// PostAll calls Post for each of postings, in order.
func PostAll(m *member.LockedMember, postings []Posting) (entries []*Entry, err error) {
	entries = make([]*Entry, len(postings))
	for i, posting := range postings {
		if entries[i], err = Post(m, posting); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// PostOnce is member.DecideOnce for a decision that posts at most one entry. A retry returns the
// original entry.
func PostOnce(m *member.LockedMember, key idempotency.Key, decide func() (*Entry, error)) (*Entry, error) {
	seq, err := member.DecideOnce(m, key, func() (*int64, error) {
		entry, err := decide()
		if entry == nil {
			return nil, err
		}
		return &entry.Seq, err
	})
	if err != nil || seq == nil {
		return nil, err
	}
	return entryTable.Get(m, Ref{Member: m.Number, Seq: *seq})
}

// checkBalance returns an InsufficientPoints user error if the settled balance of m is less than amount.
func checkBalance(m *member.LockedMember, amount int64) error {
	if amount > m.Balance {
		return apperror.NewUserError(InsufficientPoints, "INSUFFICIENT_POINTS", "This takes {required} points and the balance is {balance}.", amount, m.Balance)
	}
	return nil
}

// CheckEarningLimit returns a user error if earning amount would take a total of m beyond MaxBalance. After
// a reversal with a shortfall, a refund can leave the balance above the lifetime total.
func CheckEarningLimit(m *member.LockedMember, amount int64) error {
	if amount > MaxBalance-max(m.Lifetime, m.Balance+sumPendingLots(m.Member)) {
		return errOverflow
	}
	return nil
}

// appendRequestedEntry is appendEntry for an entry that the command's caller is responsible for.
func appendRequestedEntry(m *member.LockedMember, p Posting) *Entry {
	entry := appendEntry(m, p)
	if occurrence := m.Occurrence; occurrence != nil {
		entry.MadeOn, entry.TimeZone, entry.CreatedAt = occurrence.Date, occurrence.TimeZone, occurrence.At
	}
	entry.APIKeyID = nilIfZero(m.APIKeyID)
	return entry
}

func appendEntry(m *member.LockedMember, p Posting) *Entry {
	m.Balance += p.Amount
	m.LedgerLength++
	entry := &Entry{
		Member: m.Number, Seq: m.LedgerLength, Kind: p.Kind, Amount: p.Amount, BalanceAfter: m.Balance,
		Date: p.Date, MadeOn: m.Today, Note: p.Note, MultiplierPercent: p.MultiplierPercent, TimeZone: m.TimeZone(), CreatedAt: m.Now,
	}
	entryTable.Put(m, entry.Ref(), entry)
	m.EmitEvent(journal.Event{Kind: journal.EntryAdded, Subject: entry.Seq})
	m.EmitEventIfSubscribed(journal.Event{Kind: journal.PointsChanged, Subject: entry.Seq})
	return entry
}

func (p Posting) computeLastDay(m *member.LockedMember) calendar.Date {
	earnedOn, days := m.Today, m.Rules.PointsExpireAfterDays
	if m.Occurrence != nil {
		earnedOn, days = m.Occurrence.Date, m.Occurrence.Rules.PointsExpireAfterDays
	}
	switch {
	case p.lastDay != nil:
		return *p.lastDay
	case days > 0:
		return max(m.Today, earnedOn+calendar.Date(days))
	}
	return noExpiry
}

// addEarnedPoints increments the totals that leaderboards rank. Weeks and months use the site's
// time zone, so that they are the same for all members.
func addEarnedPoints(m *member.LockedMember, p Posting) {
	m.MarkEarning()
	today := m.Rules.GetClock(nil).GetDate(m.Now)
	// A request that arrived before midnight may run after a later one, and must not reset the new
	// period's totals.
	if today == m.EarnedOn-1 {
		today++
	}
	if today.GetWeekStart() != m.EarnedOn.GetWeekStart() {
		m.WeekPoints = 0
	}
	if today.Month() != m.EarnedOn.Month() {
		m.MonthPoints = 0
	}
	m.EarnedOn = today
	m.Lifetime += p.Amount
	earnedOn := today
	if m.Occurrence != nil {
		earnedOn = m.Rules.GetClock(nil).GetDate(m.Occurrence.At)
	}
	if earnedOn >= today.GetWeekStart() {
		m.WeekPoints += p.Amount
	}
	if earnedOn == today || earnedOn.Month() == today.Month() {
		m.MonthPoints += p.Amount
	}
	// A sign-in already emits a SignedIn event.
	if p.Kind != SignIn {
		m.EmitEvent(journal.Event{Kind: journal.PointsEarned, Date: m.Today, Value: p.Amount})
	}
}
