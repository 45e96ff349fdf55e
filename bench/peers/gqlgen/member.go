package main

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"luckyday/bench/peers/gqlgen/generated"
)

// The definitions are constants, so a request reads only the member's progress.
var (
	campaign = &generated.Campaign{
		ID: "1", Title: "A week running", StartsOn: "2027-03-10", EndsOn: "2027-03-23",
		Condition: generated.CampaignConditionInARow, Days: 7, MakeUpsCount: true, Gift: &generated.Gift{Points: 100},
	}
	tasks = []*generated.Task{newTask("1"), newTask("2"), newTask("3")}
)

func newTask(id string) *generated.Task {
	return &generated.Task{ID: id, Title: "Read article " + id, Kind: generated.TaskKindDaily, Target: 1}
}

// memberState is what one statement returns about a member.
type memberState struct {
	balance, streak, longest, total int
	// days has a bit for each signed day of the month.
	days           int
	completedTasks []int
}

// isPageOperation reports whether the operation selects the calendar, campaigns and tasks. Field resolvers
// would be the usual way to skip them, but cost the peer a goroutine each.
func isPageOperation(ctx context.Context) bool {
	name := graphql.GetOperationContext(ctx).Operation.Name
	return name == "Me" || name == "SignIn" || name == "RetroactiveSignIn"
}

func (s memberState) toMember(ctx context.Context, id string, today time.Time) *generated.Member {
	member := &generated.Member{ID: id, Balance: s.balance, Streak: &generated.Streak{
		ID: id, Current: s.streak, Longest: s.longest, Total: s.total, SignedInToday: s.days&getDayBit(today) != 0,
	}}
	if !isPageOperation(ctx) {
		return member
	}
	member.TimeZone, member.Today, member.Calendar = "UTC", today.Format(time.DateOnly), s.toCalendar(id, today)
	member.Streak.NextDayStartsAt, member.Streak.TodayPays = today.AddDate(0, 0, 1).Format(time.RFC3339), signInPoints
	member.Streak.NextReward = &generated.NextReward{Days: 7, Points: 50, DaysToGo: 7 - s.streak}
	member.Campaigns = []*generated.CampaignProgress{{ID: id + ":1", Status: generated.CampaignProgressStatusInProgress, Days: s.streak, Campaign: campaign}}
	for i, task := range tasks {
		progress := &generated.TaskProgress{ID: id + ":" + strconv.Itoa(i+1), Status: generated.TaskStatusOpen, Pays: taskPoints, Task: task}
		if slices.Contains(s.completedTasks, i+1) {
			progress.Count, progress.Status = 1, generated.TaskStatusRewarded
		}
		member.Tasks = append(member.Tasks, progress)
	}
	return member
}

func (s memberState) toCalendar(id string, today time.Time) *generated.Calendar {
	first := getFirstOfMonth(today)
	month := first.Format("2006-01")
	calendar := &generated.Calendar{ID: id + ":" + month, Month: month, RetroactivePrice: new(makeUpPrice), RetroactiveRemaining: 3}
	for day, end := first, first.AddDate(0, 1, 0); day.Before(end); day = day.Add(24 * time.Hour) {
		entry := &generated.CalendarDay{Date: day.Format(time.DateOnly), Status: generated.DayStatusFuture}
		switch {
		case s.days&getDayBit(day) != 0:
			entry.Status, entry.RetroactiveRefusal = generated.DayStatusSigned, new(generated.UserErrorCodeAlreadySignedIn)
		case day.Before(today):
			entry.Status, entry.RetroactiveAvailable, entry.RetroactiveEarns = generated.DayStatusMissed, true, new(0)
		case day.Equal(today):
			entry.Status = generated.DayStatusOpen
			fallthrough
		default:
			entry.RetroactiveRefusal = new(generated.UserErrorCodeDateNotInPast)
		}
		calendar.Days = append(calendar.Days, entry)
	}
	return calendar
}
