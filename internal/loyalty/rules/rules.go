// Package rules stores the check-in configuration: the day boundary, rewards, make-ups, freezes and
// rest days.
package rules

import (
	"slices"
	"strings"
	"time"

	"luckyday/internal/loyalty/giftspec"
	"luckyday/internal/platform/calendar"
)

// Rules is the check-in configuration. Rules from a settings snapshot are shared and must not be modified.
type Rules struct {
	TimeZone     string    `json:"timeZone"`
	DayStartHour int       `json:"dayStartHour"`
	RestWeekdays []Weekday `json:"restWeekdays"`

	SignInPoints int64 `json:"signInPoints"`
	// DailyRewards, if not empty, replaces SignInPoints with a cycle that repeats along a streak.
	DailyRewards []int64 `json:"dailyRewards"`
	// StreakRewards is sorted by Days.
	StreakRewards   []StreakReward `json:"streakRewards"`
	RewardScope     RewardScope    `json:"rewardScope"`
	FullMonthPoints int64          `json:"fullMonthPoints"`
	// FullMonthGift holds what a full month pays besides points. See GetFullMonthGift.
	FullMonthGift *giftspec.Gift `json:"fullMonthGift,omitempty"`

	RetroactivePrices     []int64 `json:"retroactivePrices"`
	RetroactiveWindowDays int     `json:"retroactiveWindowDays"`

	MaxFreezes int `json:"maxFreezes"`
	// For each of these fields, 0 disables the feature.
	FreezePrice           int64 `json:"freezePrice"`
	FreezeEveryDays       int   `json:"freezeEveryDays"`
	RestDaysPerYear       int   `json:"restDaysPerYear"`
	PointsExpireAfterDays int   `json:"pointsExpireAfterDays"`

	zone *time.Location
}

// StreakReward pays Points and Gift for a run of Days signed days.
type StreakReward struct {
	Days   int   `json:"days"`
	Points int64 `json:"points"`
	// Gift has no points of its own, except in a Change. See GetGift.
	Gift *giftspec.Gift `json:"gift,omitempty"`
}

// RewardScope determines whether streak rewards are paid once per month or once per member.
type RewardScope string

// RewardScope values.
const (
	Month    RewardScope = "MONTH"
	Unbroken RewardScope = "UNBROKEN"
)

// Weekday is the upper-case English name of a day of the week.
type Weekday string

// NewDefaultRules returns the rules of a new site.
func NewDefaultRules() Rules {
	return Rules{
		TimeZone:          "UTC",
		SignInPoints:      10,
		StreakRewards:     []StreakReward{{Days: 3, Points: 20}, {Days: 7, Points: 50}, {Days: 15, Points: 100}},
		RewardScope:       Month,
		FullMonthPoints:   300,
		RetroactivePrices: []int64{20, 40, 80},
		MaxFreezes:        2,
		FreezePrice:       100,
		RestDaysPerYear:   14,
		zone:              time.UTC,
	}
}

// GetClock returns the clock for zone, or for r.TimeZone if zone is nil.
func (r *Rules) GetClock(zone *time.Location) calendar.Clock {
	if zone == nil {
		zone = r.zone
	}
	return calendar.Clock{Zone: zone, StartHour: r.DayStartHour}
}

// IsRestWeekday reports whether date falls on one of RestWeekdays.
func (r *Rules) IsRestWeekday(date calendar.Date) bool {
	return slices.ContainsFunc(r.RestWeekdays, func(day Weekday) bool {
		return strings.EqualFold(string(day), date.Weekday().String())
	})
}

func (r *Rules) hasSameCalendar(other *Rules) bool {
	return r.TimeZone == other.TimeZone && r.DayStartHour == other.DayStartHour && slices.Equal(r.RestWeekdays, other.RestWeekdays)
}
