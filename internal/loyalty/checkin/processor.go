package checkin

import (
	"context"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// Processor executes the check-in rules as member commands.
type Processor struct {
	db        *db.DB
	members   *member.Store
	executor  *member.Executor
	campaigns *campaign.Store
}

// NewProcessor returns a Processor.
func NewProcessor(database *db.DB, members *member.Store, executor *member.Executor, campaigns *campaign.Store) *Processor {
	return &Processor{db: database, members: members, executor: executor, campaigns: campaigns}
}

// SignInResult is the effect of one sign-in, make-up or repair.
type SignInResult struct {
	Date  calendar.Date
	Gifts []*campaign.Gift
	Steps []campaign.Step
	gift.Receipts
}

// SignInOutcome is a SignInResult and its member. After a user error it holds only the member, or
// nothing if the member was not loaded.
type SignInOutcome = member.Outcome[SignInResult]

// SignIn signs the member's current day and pays its rewards. A non-nil timeZone is applied first,
// even if the sign-in is rejected.
func (p *Processor) SignIn(ctx context.Context, memberID string, timeZone *string) (SignInOutcome, error) {
	command := p.newSignInCommand(memberID, signIn)
	if zone := loadDeviceZone(timeZone); zone != nil {
		// After TimeZoneChangeLimit, the current zone applies.
		command.Prepare = func(m *member.LockedMember) { _ = m.SetTimeZone(zone) }
	}
	return command.Execute(ctx, p.executor)
}

// loadDeviceZone returns nil if name is nil or unusable, such as Etc/Unknown.
func loadDeviceZone(name *string) *time.Location {
	if name == nil {
		return nil
	}
	zone, _ := calendar.LoadZone(*name)
	return zone
}

// MakeUpDay signs the past date in exchange for points. If expectedPrice is nil, any price is accepted.
func (p *Processor) MakeUpDay(ctx context.Context, memberID string, date calendar.Date, expectedPrice *int64) (SignInOutcome, error) {
	return p.newSignInCommand(memberID, func(m *member.LockedMember) (*signedDay, error) {
		return makeUpDay(m, date, expectedPrice)
	}).Execute(ctx, p.executor)
}

// RepairDay signs the past date free of charge, and records reason in the member's timeline.
func (p *Processor) RepairDay(ctx context.Context, memberID string, date calendar.Date, reason string) (SignInOutcome, error) {
	if err := apperror.CheckName("reason", reason); err != nil {
		return SignInOutcome{}, err
	}
	return p.newSignInCommand(memberID, func(m *member.LockedMember) (*signedDay, error) {
		return repairDay(m, date, reason)
	}).Execute(ctx, p.executor)
}

// newSignInCommand returns a command that calls signDay, awards the campaign gifts that the day
// earns, and pays both.
func (p *Processor) newSignInCommand(memberID string, signDay func(*member.LockedMember) (*signedDay, error)) member.Command[SignInResult] {
	return member.Command[SignInResult]{MemberID: memberID, Decide: func(m *member.LockedMember) (SignInResult, error) {
		day, err := signDay(m)
		if err != nil {
			return SignInResult{}, err
		}
		result := SignInResult{Date: day.date, Receipts: gift.Receipts{FreezeCount: day.freezesEarned}}
		if result.Entries, err = points.PostAll(m, day.postings); err != nil {
			return SignInResult{}, err
		}
		for _, payment := range day.payments {
			receipt, err := gift.Pay(m, payment)
			if err != nil {
				return SignInResult{}, err
			}
			result.Add(receipt)
		}
		award, err := p.campaigns.AwardGifts(m, day.date)
		result.Gifts, result.Steps = award.Gifts, award.Steps
		result.Merge(award.Receipts)
		return result, err
	}}
}

// SetTimeZone sets the member's time zone to the IANA zone name.
func (p *Processor) SetTimeZone(ctx context.Context, memberID, name string) (*member.Member, error) {
	zone, err := loadZone(name)
	if err != nil {
		return nil, err
	}
	return p.executor.UpdateMember(ctx, memberID, func(m *member.LockedMember) error { return m.SetTimeZone(zone) })
}

// BookRestDays books rest days in the inclusive range [from, to].
func (p *Processor) BookRestDays(ctx context.Context, memberID string, from, to calendar.Date) (*member.Member, error) {
	return p.executor.UpdateMember(ctx, memberID, func(m *member.LockedMember) error { return m.BookRestDays(from, to) })
}

// CancelRestDays cancels the rest days booked in the inclusive range [from, to].
func (p *Processor) CancelRestDays(ctx context.Context, memberID string, from, to calendar.Date) (*member.Member, error) {
	// An accepted command would create the member, and so restore an id that was erased.
	if m, err := p.members.Get(ctx, memberID); err != nil || m.Number == 0 {
		return m, err
	}
	return p.executor.UpdateMember(ctx, memberID, func(m *member.LockedMember) error { return m.CancelRestDays(from, to) })
}

func loadZone(name string) (*time.Location, error) {
	zone, err := calendar.LoadZone(name)
	if err != nil {
		return nil, apperror.NewInvalidInputError("timeZone", "INVALID_TIME_ZONE", "{detail}.", err)
	}
	return zone, nil
}
