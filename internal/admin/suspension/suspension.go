// Package suspension suspends and reinstates members. One transaction changes the member and the pools
// of every open activity that the member is in.
package suspension

import (
	"context"
	"errors"
	"slices"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

const maxAttempts = 5

var (
	errMemberNotFound  = apperror.NewNotFoundError("memberId", "member")
	errConcurrentEntry = apperror.New(apperror.Unavailable, "The member entered an activity just now, so nothing was changed. Try again.")
)

// Request names a member, and the reason to record in their timeline.
type Request struct{ MemberID, Reason string }

// Processor executes Requests.
type Processor struct {
	DB           *db.DB
	Members      *member.Store
	Campaigns    *campaign.Store
	Activities   *activity.Store
	Participants *activity.ParticipantStore
}

// SetSuspended suspends or reinstates the member of request, and returns the member. A repeat changes nothing.
func (p Processor) SetSuspended(ctx context.Context, request Request, isSuspended bool) (*member.Member, error) {
	if err := apperror.CheckName("reason", request.Reason); err != nil {
		return nil, err
	}
	if err := member.WaitForBulkReferences(ctx, p.DB); err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		m, err := db.RunTxWithResult(ctx, p.DB, func(tx *db.Tx) (*member.Member, error) { return p.applyRequest(ctx, tx, request, isSuspended) })
		if attempt == maxAttempts || !errors.Is(err, errConcurrentEntry) {
			return m, err
		}
	}
}

func (p Processor) applyRequest(ctx context.Context, tx *db.Tx, request Request, isSuspended bool) (*member.Member, error) {
	numbers, err := member.GetNumbers(ctx, tx, []string{request.MemberID})
	if err != nil {
		return nil, err
	}
	number, exists := numbers[request.MemberID]
	if !exists {
		return nil, errMemberNotFound
	}
	activities, err := p.lockActivitiesAndMember(ctx, tx, number)
	if err != nil {
		return nil, err
	}
	outcomes, err := member.ExecuteInTx(ctx, p.Members, tx, member.Command[campaign.Award]{MemberNumber: number, Decide: func(m *member.LockedMember) (campaign.Award, error) {
		m.SetSuspended(isSuspended, request.Reason)
		// A campaign that was created during the suspension skipped the member.
		return p.Campaigns.AwardOwedGifts(m, calendar.MinDate, calendar.MaxDate)
	}})
	if err != nil {
		return nil, err
	}
	if outcomes[0].Member == nil {
		return nil, errMemberNotFound
	}
	for _, a := range activities {
		if err := p.Participants.SyncSuspensions(ctx, tx, a); err != nil {
			return nil, err
		}
	}
	return outcomes[0].Member, nil
}

// lockActivitiesAndMember locks and returns the open activities of member number, and then locks the
// member. It returns errConcurrentEntry if the member entered another activity in between.
func (p Processor) lockActivitiesAndMember(ctx context.Context, tx *db.Tx, number int64) (activities []*activity.Activity, err error) {
	lockedIDs, err := activity.ListOpenActivityIDs(ctx, tx, number)
	if err != nil {
		return nil, err
	}
	for _, id := range lockedIDs {
		a, err := p.Activities.Lock(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		if a.RequireOpen() == nil {
			activities = append(activities, a)
		}
	}
	member.QueueBlockReferences(tx, number)
	currentIDs, err := activity.ListOpenActivityIDs(ctx, tx, number)
	if slices.ContainsFunc(currentIDs, func(id int64) bool { return !slices.Contains(lockedIDs, id) }) {
		return nil, errConcurrentEntry
	}
	return activities, err
}
