package checkin

import (
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/multiplier"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
)

// rewards holds what signing a day earns in addition to the daily points. Calendar previews and
// sign-ins both use computeRewards, so they cannot disagree.
type rewards struct {
	streak    []rules.StreakReward
	fullMonth gift.Gift
	freezes   int
}

// computeRewards returns the rewards for signing date, which must be unsigned.
func computeRewards(m *member.Member, date calendar.Date) rewards {
	earned := computeRunRewards(m, date, calendar.Signed)
	if first, last := date.Month().FirstDate(), date.Month().LastDate(); last <= m.Today && m.History.Days.CountSigned(first, last) == int(last-first) {
		earned.fullMonth = m.Rules.GetFullMonthGift()
	}
	return earned
}

// computeRunRewards returns the streak rewards and freezes for the run that setting mark on date would produce.
func computeRunRewards(m *member.Member, date calendar.Date, mark calendar.Mark) rewards {
	var earned rewards
	run, rewardPeriod := previewRewardRun(m, date)
	run.IsUnsigned = !mark.IsSigned()
	for _, reward := range m.Rules.StreakRewards {
		if run.IsThresholdCrossed(reward.Days) && !m.Usage.HasReward(rewardPeriod, reward.Days) {
			earned.streak = append(earned.streak, reward)
		}
	}
	if interval := m.Rules.FreezeEveryDays; interval > 0 {
		run.RunLengths = m.PreviewRun(date, calendar.MinDate, calendar.MaxDate).RunLengths
		earned.freezes = run.CountNewMultiples(interval)
	}
	return earned
}

func (r rewards) sumPoints() int64 {
	sum := r.fullMonth.Points
	for _, reward := range r.streak {
		sum += reward.Points
	}
	return sum
}

// previewRewardRun returns the run that signing date would produce within Rules.RewardScope, and
// the period in which each streak reward is paid once: the month of date, or member.AllTime.
func previewRewardRun(m *member.Member, date calendar.Date) (calendar.RunMerge, calendar.Month) {
	if m.Rules.RewardScope == rules.Unbroken {
		return m.PreviewRun(date, calendar.MinDate, calendar.MaxDate), member.AllTime
	}
	month := date.Month()
	return m.PreviewRun(date, month.FirstDate(), month.LastDate()), month
}

// GetCycleDay returns today's 1-based index in Rules.DailyRewards, or nil if that list is empty.
func GetCycleDay(m *member.Member) *int {
	if len(m.Rules.DailyRewards) == 0 {
		return nil
	}
	precedingDays := m.History.GetCurrentStreak(m.Today)
	if m.HasSigned(m.Today) {
		precedingDays--
	}
	return new(precedingDays%len(m.Rules.DailyRewards) + 1)
}

// PreviewTodayPoints returns the points that a sign-in would pay now, excluding campaign gifts.
func PreviewTodayPoints(m *member.Member) int64 {
	if m.HasSigned(m.Today) {
		return 0
	}
	return multiplier.Multiply(getDailyPoints(m), findTodayRate(m).Percent) + computeRewards(m, m.Today).sumPoints()
}

// NextReward is the streak reward that a member reaches first by signing in every day.
type NextReward struct {
	rules.StreakReward
	// DaysToGo is the number of sign-ins required, the last of them on Date.
	DaysToGo int
	Date     calendar.Date
}

// FindNextReward returns m's next streak reward, or nil if none can still be earned.
func FindNextReward(m *member.Member) *NextReward {
	nextOpenDate := m.Today
	if m.HasSigned(nextOpenDate) {
		nextOpenDate++
	}
	// A reward that does not fit in the rest of this month may fit in the next, or in the one after
	// if the next is February.
	const lookaheadMonths = 3
	start := nextOpenDate
	for range lookaheadMonths {
		run, rewardPeriod := previewRewardRun(m, start)
		for _, reward := range m.Rules.StreakRewards {
			date := start + calendar.Date(reward.Days-run.Length())
			if date >= start && !m.Usage.HasReward(rewardPeriod, reward.Days) && (rewardPeriod == member.AllTime || date.Month() == rewardPeriod) {
				return &NextReward{StreakReward: reward, DaysToGo: int(date-nextOpenDate) + 1, Date: date}
			}
		}
		if rewardPeriod == member.AllTime {
			break
		}
		start = (rewardPeriod + 1).FirstDate()
	}
	return nil
}
