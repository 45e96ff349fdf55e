package rules

import (
	"errors"
	"slices"
	"strconv"

	"luckyday/internal/loyalty/giftspec"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
)

// Limits on rule values.
const (
	// MaxWindowDays is the maximum age, in days, of a date that can be made up or repaired.
	MaxWindowDays = 365
	// MaxStreakDays is the maximum streak length in a rule.
	MaxStreakDays = 10_000
	// MaxAmount is the maximum reward or price. It is far below the maximum balance.
	MaxAmount = giftspec.MaxPoints

	maxDayStartHour = 12
	maxListLength   = 366
	maxFreezes      = 365
	maxRestDays     = 366
	maxExpiryDays   = 3650
	daysPerWeek     = 7
	maxDaysPerMonth = 31
)

// Change is a partial update of Rules. A nil field leaves the current value unchanged.
type Change struct {
	TimeZone              *string
	DayStartHour          *int
	RestWeekdays          []Weekday
	SignInPoints          *int64
	DailyRewards          []int64
	StreakRewards         []StreakReward
	RewardScope           *RewardScope
	FullMonthPoints       *int64
	FullMonthGift         *giftspec.Gift
	RetroactivePrices     []int64
	RetroactiveWindowDays *int
	MaxFreezes            *int
	FreezePrice           *int64
	FreezeEveryDays       *int
	RestDaysPerYear       *int
	PointsExpireAfterDays *int
}

// ApplyChange returns a copy of r with change applied. The error joins one user error per invalid field.
func (r Rules) ApplyChange(change Change) (Rules, error) {
	previous := r
	optional.Assign(&r.TimeZone, change.TimeZone)
	optional.Assign(&r.DayStartHour, change.DayStartHour)
	assignSlice(&r.RestWeekdays, change.RestWeekdays)
	optional.Assign(&r.SignInPoints, change.SignInPoints)
	assignSlice(&r.DailyRewards, change.DailyRewards)
	giftErr := r.applyGiftChanges(change)
	optional.Assign(&r.RewardScope, change.RewardScope)
	assignSlice(&r.RetroactivePrices, change.RetroactivePrices)
	optional.Assign(&r.RetroactiveWindowDays, change.RetroactiveWindowDays)
	optional.Assign(&r.MaxFreezes, change.MaxFreezes)
	optional.Assign(&r.FreezePrice, change.FreezePrice)
	optional.Assign(&r.FreezeEveryDays, change.FreezeEveryDays)
	optional.Assign(&r.RestDaysPerYear, change.RestDaysPerYear)
	optional.Assign(&r.PointsExpireAfterDays, change.PointsExpireAfterDays)

	zone, err := calendar.LoadZone(r.TimeZone)
	if err != nil {
		err = apperror.NewInvalidInputError("timeZone", "INVALID_TIME_ZONE", "{detail}.", err)
	}
	r.zone = zone
	err = errors.Join(err, giftErr, r.checkFields(), r.checkRewardsReachable(&previous))
	r.StreakRewards = slices.SortedFunc(slices.Values(r.StreakRewards), func(a, b StreakReward) int { return a.Days - b.Days })
	return r, err
}

func (r *Rules) checkFields() error {
	return errors.Join(
		checkRange(r.DayStartHour, 0, maxDayStartHour, "dayStartHour"),
		checkWeekdays(r.RestWeekdays),
		checkRange(r.SignInPoints, 0, MaxAmount, "signInPoints"),
		checkAmounts(r.DailyRewards, "dailyRewards"),
		checkStreakRewards(r.StreakRewards),
		checkRange(r.FullMonthPoints, 0, MaxAmount, "fullMonthPoints"),
		checkAmounts(r.RetroactivePrices, "retroactivePrices"),
		checkRange(r.RetroactiveWindowDays, 0, MaxWindowDays, "retroactiveWindowDays"),
		checkRange(r.MaxFreezes, 0, maxFreezes, "maxFreezes"),
		checkRange(r.FreezePrice, 0, MaxAmount, "freezePrice"),
		checkRange(r.FreezeEveryDays, 0, MaxStreakDays, "freezeEveryDays"),
		checkRange(r.RestDaysPerYear, 0, maxRestDays, "restDaysPerYear"),
		checkRange(r.PointsExpireAfterDays, 0, maxExpiryDays, "pointsExpireAfterDays"),
	)
}

// checkRewardsReachable rejects a streak reward that the Month scope can never pay. One that previous
// already had under that scope is accepted, so that stored rules remain editable.
func (r *Rules) checkRewardsReachable(previous *Rules) error {
	var validationErrs []error
	for i, reward := range r.StreakRewards {
		isStored := previous.RewardScope == Month &&
			slices.ContainsFunc(previous.StreakRewards, func(stored StreakReward) bool { return stored.Days == reward.Days })
		if r.RewardScope == Month && reward.Days > maxDaysPerMonth && !isStored {
			validationErrs = append(validationErrs, apperror.NewInvalidInputError("days", "STREAK_REWARD_EXCEEDS_MONTH",
				"A reward for {days} days is never paid when rewardScope is MONTH. Use at most {max} days, or UNBROKEN.",
				reward.Days, maxDaysPerMonth).WithFieldPath("streakRewards", strconv.Itoa(i)))
		}
	}
	return errors.Join(validationErrs...)
}

func checkWeekdays(days []Weekday) error {
	switch distinctCount := len(slices.Compact(slices.Sorted(slices.Values(days)))); {
	case distinctCount < len(days):
		return apperror.NewInvalidInputError("restWeekdays", "DUPLICATE_WEEKDAY", "restWeekdays names a day twice.")
	case distinctCount == daysPerWeek:
		return apperror.NewInvalidInputError("restWeekdays", "NO_SIGN_IN_WEEKDAY", "restWeekdays must leave a day to sign in on.")
	}
	return nil
}

func checkAmounts(amounts []int64, field string) error {
	return checkItems(amounts, field, func(i int, pathSegment string) error { return checkRange(amounts[i], 0, MaxAmount, field, pathSegment) })
}

func checkStreakRewards(rewards []StreakReward) error {
	const field = "streakRewards"
	return checkItems(rewards, field, func(i int, pathSegment string) error {
		reward := rewards[i]
		if slices.ContainsFunc(rewards[:i], func(earlier StreakReward) bool { return earlier.Days == reward.Days }) {
			return apperror.NewInvalidInputError("days", "DUPLICATE_STREAK_REWARD", "There are two rewards for {days} days.", reward.Days).WithFieldPath(field, pathSegment)
		}
		return errors.Join(checkRange(reward.Days, 1, MaxStreakDays, field, pathSegment, "days"), checkRange(reward.Points, 0, MaxAmount, field, pathSegment, "points"))
	})
}

func checkItems[T any](items []T, field string, checkItem func(i int, pathSegment string) error) error {
	if len(items) > maxListLength {
		return apperror.NewInvalidInputError(field, "TOO_MANY_ITEMS",
			"{field} has {count} items; the most allowed is {max}.", field, len(items), maxListLength)
	}
	validationErrs := make([]error, len(items))
	for i := range items {
		validationErrs[i] = checkItem(i, strconv.Itoa(i))
	}
	return errors.Join(validationErrs...)
}

func checkRange[N int | int64](value, minimum, maximum N, path ...string) error {
	if value < minimum || value > maximum {
		return apperror.NewUserError(apperror.InvalidInput, "OUT_OF_RANGE",
			"In {field}, expected a number from {min} to {max}, not {value}.", path[0], minimum, maximum, value).WithFieldPath(path...)
	}
	return nil
}

func assignSlice[T any](field *[]T, value []T) {
	if value != nil {
		*field = value
	}
}
