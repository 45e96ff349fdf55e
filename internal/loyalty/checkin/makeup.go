package checkin

import (
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// User error codes for make-ups and repairs.
const (
	DateNotInPast           apperror.Code = "DATE_NOT_IN_PAST"
	DateOutsideWindow       apperror.Code = "DATE_OUTSIDE_WINDOW"
	RetroactiveLimitReached apperror.Code = "RETROACTIVE_LIMIT_REACHED"
)

// makeUpDay signs a past date in exchange for points. It earns streak and full-month rewards, but
// not the daily points.
func makeUpDay(m *member.LockedMember, date calendar.Date, expectedPrice *int64) (*signedDay, error) {
	price, userErr := quoteMakeUp(m.Member, date)
	if userErr != nil {
		return nil, userErr
	}
	if err := points.CheckPrice(price, expectedPrice); err != nil {
		return nil, err
	}
	day := &signedDay{date: date}
	day.addPosting(&day.date, points.RetroactiveSignIn, -price, "")
	m.Usage.AddMakeUp(m.Today.Month())
	m.AddNote(member.DayMadeUp, date, "Bought for %d points.", price)
	day.sign(m, calendar.Retroactive, journal.DayMadeUp)
	return day, nil
}

// repairDay is a free make-up by support staff. It ignores Rules.RetroactiveWindowDays and the
// monthly limit.
func repairDay(m *member.LockedMember, date calendar.Date, reason string) (*signedDay, error) {
	if userErr := checkMissedDay(m.Member, date, m.Today-rules.MaxWindowDays); userErr != nil {
		return nil, userErr
	}
	day := &signedDay{date: date}
	m.AddNote(member.DayRepaired, date, "%s", reason)
	day.sign(m, calendar.Retroactive, journal.DayMadeUp)
	return day, nil
}

// quoteMakeUp returns the price of making up date, or the user error of the first check that fails.
func quoteMakeUp(m *member.Member, date calendar.Date) (int64, *apperror.Error) {
	prices := getRemainingPrices(m)
	switch code := getMakeUpErrorCode(m, date, getWindowStart(m)); code {
	case "":
		return prices[0], nil
	case member.MemberSuspended:
		return 0, member.ErrSuspended
	case RetroactiveLimitReached:
		return 0, apperror.NewUserError(code, "RETROACTIVE_LIMIT_REACHED",
			"No make-up is left this month; the limit is {max}.", len(m.Rules.RetroactivePrices))
	case points.InsufficientPoints:
		return 0, apperror.NewUserError(code, "INSUFFICIENT_POINTS",
			"This make-up costs {required} points and the balance is {balance}.", prices[0], points.GetBalance(m))
	}
	return 0, checkMissedDay(m, date, getWindowStart(m))
}

// getMakeUpErrorCode returns the code of the first check that a make-up of date fails, or "". A calendar
// calls it for every day, so it builds no error.
func getMakeUpErrorCode(m *member.Member, date, windowStart calendar.Date) apperror.Code {
	if code := getMissedDayErrorCode(m, date, windowStart); code != "" {
		return code
	}
	switch prices := getRemainingPrices(m); {
	case m.Suspended:
		return member.MemberSuspended
	case len(prices) == 0:
		return RetroactiveLimitReached
	case points.GetBalance(m) < prices[0]:
		return points.InsufficientPoints
	}
	return ""
}

// checkMissedDay returns the user error for the result of getMissedDayErrorCode, or nil.
func checkMissedDay(m *member.Member, date, earliest calendar.Date) *apperror.Error {
	switch code := getMissedDayErrorCode(m, date, earliest); code {
	case DateNotInPast:
		return apperror.NewUserError(code, "DATE_NOT_IN_PAST", "Only a day before today, {today}, can be made up.", m.Today).WithFieldPath("date")
	case DateOutsideWindow:
		return apperror.NewUserError(code, "DATE_OUTSIDE_WINDOW", "No day before {earliest} can be made up.", max(earliest, m.History.LoadedFrom)).WithFieldPath("date")
	case AlreadySignedIn:
		return apperror.NewUserError(code, "ALREADY_SIGNED_IN", "{date} is signed already.", date).WithFieldPath("date")
	}
	return nil
}

// getMissedDayErrorCode returns "" if date is an unsigned day from earliest to yesterday.
func getMissedDayErrorCode(m *member.Member, date, earliest calendar.Date) apperror.Code {
	switch {
	case date >= m.Today:
		return DateNotInPast
	// A westward zone change across New Year can leave the first day of a 365-day window archived.
	case date < max(earliest, m.History.LoadedFrom):
		return DateOutsideWindow
	case m.HasSigned(date):
		return AlreadySignedIn
	}
	return ""
}

// getWindowStart returns the earliest date that m can make up.
func getWindowStart(m *member.Member) calendar.Date { return m.Rules.GetMakeUpWindowStart(m.Today) }

// getRemainingPrices returns the prices of the make-ups that m can still buy in the current month.
func getRemainingPrices(m *member.Member) []int64 {
	prices := m.Rules.RetroactivePrices
	return prices[min(m.Usage.CountMakeUps(m.Today.Month()), len(prices)):]
}
