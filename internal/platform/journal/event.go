// Package journal is the transactional log of domain events. Cohorts, leaderboards and notifications
// are derived from it asynchronously, so the emitting transaction only inserts one row.
package journal

import (
	"slices"
	"time"

	"luckyday/internal/platform/calendar"
)

// Kind is the type of an Event. The numeric values are persisted and must never change.
type Kind uint8

// The event kinds, each with the Event fields that it sets.
const (
	SignedIn       Kind = 1  // Member, Date, Value: the current streak.
	DayMadeUp      Kind = 2  // Member, Date, Value: the current streak. The day was purchased or repaired.
	DaysImported   Kind = 3  // Member, Date, Value: bit i is set if Date+i became signed.
	StreakAdjusted Kind = 4  // Member: a freeze, rest day or zone changed when the streak ends.
	PointsEarned   Kind = 5  // Member, Date, Value: the points.
	RewardPaid     Kind = 6  // Member, Date, Value: the points, Subject: the streak's days, or 0 for a full month.
	GiftGranted    Kind = 7  // Member, Date, Subject: the campaign.
	MemberChanged  Kind = 8  // Member: the profile was updated.
	DrawCompleted  Kind = 9  // Subject: the draw.
	PrizeWon       Kind = 10 // Subject: the winner, Member: if one is linked.
	WinClaimed     Kind = 11 // Subject: the winner.
	WinForfeited   Kind = 12 // Subject: the winner.
	MemberErased   Kind = 13 // Member: permanently deleted, with all signed days.
	DayRevoked     Kind = 14 // Member, Date: the day was signed under a wrong clock, and is no longer signed.
	OrderCancelled Kind = 27 // Member, Subject: the seq of the shop order.
)

// The kinds of an award. Each sets Member, and Subject: the award's seq.
const (
	AwardCreated    Kind = 20
	AwardCodeIssued Kind = 21 // The award was pending.
	AwardClaimed    Kind = 22
	AwardCancelled  Kind = 23
)

// The kinds that are emitted only while Subscriptions contains them.
const (
	PointsChanged Kind = 32 // Member, Subject: the seq of a new ledger entry.
	TaskCompleted Kind = 33 // Member, Date, Value: the task's points, Subject: the task.
	StepReached   Kind = 40 // Member, Date, Value: the days of the step, Subject: the campaign.
	OrderCreated  Kind = 37 // Member, Subject: the seq of the shop order.
	WheelSpun     Kind = 48 // Member, Date, Subject: the wheel, Value: the spin's seq.
)

// The kinds that reports count.
const (
	EntryAdded   Kind = 64 // Member, Subject: the seq of a new ledger entry.
	TaskRewarded Kind = 65 // Member, Date, Value: the points paid, Subject: the task.
)

// Subscriptions is the settings part that lists the kinds that webhooks need.
type Subscriptions []Kind

// Contains reports whether kind is needed.
func (s Subscriptions) Contains(kind Kind) bool { return slices.Contains(s, kind) }

// Event contains only numbers and ids, never personal data, so erasure does not need to modify the journal.
type Event struct {
	Kind Kind
	// Member is a member's number, or 0.
	Member  int64
	Date    calendar.Date
	Value   int64
	Subject int64
	// CreatedAt is the real time of the emitting transaction. It is set when the event is read.
	CreatedAt time.Time
}
