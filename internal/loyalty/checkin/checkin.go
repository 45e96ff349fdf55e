// Package checkin implements daily sign-ins, make-ups, repairs, freeze purchases and imports.
//
// A member can sign in once per local date. A sign-in pays the daily points, each streak reward that
// it reaches and, if it completes the month, the full-month reward. The rules are in this file,
// rewards.go, makeup.go and late.go, and only modify a member in memory. Processor runs them as member
// commands.
package checkin

import (
	"strconv"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// AlreadySignedIn is the user error code for signing a date twice.
const AlreadySignedIn apperror.Code = "ALREADY_SIGNED_IN"

// signedDay is a date that has been signed in memory, with the ledger entries and the gifts to pay for it.
type signedDay struct {
	date          calendar.Date
	postings      []points.Posting
	payments      []gift.Payment
	freezesEarned int
}

// signIn signs m.Today and pays for it.
func signIn(m *member.LockedMember) (*signedDay, error) {
	if m.HasSigned(m.Today) {
		return nil, newAlreadySignedInError(m.Today)
	}
	day := &signedDay{date: m.Today}
	if dailyPoints := getDailyPoints(m.Member); dailyPoints > 0 {
		day.postings = append(day.postings, newDailyPosting(&day.date, dailyPoints, findTodayRate(m.Member)))
	} else {
		m.AddSignInNote()
	}
	day.sign(m, calendar.Signed, journal.SignedIn)
	return day, nil
}

func newAlreadySignedInError(date calendar.Date) error {
	return apperror.NewUserError(AlreadySignedIn, "ALREADY_SIGNED_IN", "You have already signed in on {date}.", date)
}

// getDailyPoints returns the points for today's sign-in, excluding multipliers and streak and full-month rewards.
func getDailyPoints(m *member.Member) int64 {
	if day := GetCycleDay(m); day != nil {
		return m.Rules.DailyRewards[*day-1]
	}
	return m.Rules.SignInPoints
}

// sign sets mark on the date and applies the rewards from computeRewards.
func (d *signedDay) sign(m *member.LockedMember, mark calendar.Mark, eventKind journal.Kind) {
	earned := computeRewards(m.Member, d.date)
	m.SignDay(d.date, mark)
	m.EmitEvent(journal.Event{Kind: eventKind, Date: d.date, Value: int64(m.History.GetCurrentStreak(m.Today))})
	d.applyRewards(m, &d.date, earned)
}

// applyRewards records the rewards that marking date has earned.
func (d *signedDay) applyRewards(m *member.LockedMember, date *calendar.Date, earned rewards) {
	m.MarkEarning() // The day counts even if it pays nothing.
	for _, reward := range earned.streak {
		m.Usage.AddReward(date.Month(), reward.Days)
		d.addPosting(date, points.StreakReward, reward.Points, formatRewardNote(reward.Days))
		d.addPayment(date, reward.GetGift(), gift.SourceStreakReward, formatRewardNote(reward.Days))
		m.EmitEvent(journal.Event{Kind: journal.RewardPaid, Date: *date, Value: reward.Points, Subject: int64(reward.Days)})
	}
	if !earned.fullMonth.IsEmpty() {
		d.addPosting(date, points.FullMonthReward, earned.fullMonth.Points, date.Month().String())
		d.addPayment(date, earned.fullMonth, gift.SourceFullMonth, date.Month().String())
		m.EmitEvent(journal.Event{Kind: journal.RewardPaid, Date: *date, Value: earned.fullMonth.Points})
	}
	freezeCount := m.AddFreezes(earned.freezes, "Earned by the streak")
	gift.RecordStreakFreezes(m, *date, freezeCount)
	d.freezesEarned += freezeCount
}

func (d *signedDay) addPosting(date *calendar.Date, kind points.Kind, amount int64, note string) {
	if amount != 0 {
		d.postings = append(d.postings, points.Posting{Kind: kind, Amount: amount, Date: date, Note: note})
	}
}

// addPayment adds the parts of reward other than its points, which are a posting.
func (d *signedDay) addPayment(date *calendar.Date, reward gift.Gift, kind gift.SourceKind, title string) {
	if otherParts := reward.WithoutPoints(); !otherParts.IsEmpty() {
		d.payments = append(d.payments, gift.Payment{Gift: otherParts, Source: gift.Source{Kind: kind, Title: title}, Date: date})
	}
}

func formatRewardNote(days int) string { return strconv.Itoa(days) + "-day streak" }

// ResetStreakRewards lets m earn the streak rewards among voidedEntries and revokedPayments again.
func ResetStreakRewards(m *member.LockedMember, voidedEntries []*points.Entry, revokedPayments []gift.Payment) {
	for _, reward := range m.Rules.StreakRewards {
		note := formatRewardNote(reward.Days)
		for _, entry := range voidedEntries {
			if entry.Kind == points.StreakReward && entry.Note == note {
				m.Usage.RemoveReward(entry.Date.Month(), reward.Days)
			}
		}
		for _, payment := range revokedPayments {
			if payment.Source.Kind == gift.SourceStreakReward && payment.Source.Title == note {
				m.Usage.RemoveReward(payment.Date.Month(), reward.Days)
			}
		}
	}
}
