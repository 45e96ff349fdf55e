package campaign

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// visibleDaysAfterEnd is the number of days after EndsOn for which members still see a campaign.
const visibleDaysAfterEnd = 31

// ProgressStatus is a member's status in a campaign.
type ProgressStatus string

// Standing values.
const (
	Upcoming   ProgressStatus = "UPCOMING"
	InProgress ProgressStatus = "IN_PROGRESS"
	Qualified  ProgressStatus = "QUALIFIED"
	Missed     ProgressStatus = "MISSED"
)

// Progress is one member's progress in one campaign.
type Progress struct {
	// ID uses the member id, because a member without a row has no number.
	ID       string
	Campaign *Campaign
	Status   ProgressStatus
	Days     int
	// Steps has an element for each of Campaign.Steps.
	Steps []StepProgress

	history calendar.DayBitmap
}

// StepProgress is one member's status in one step.
type StepProgress struct {
	Step   *Step
	Status ProgressStatus
}

// Dates returns the days that count toward the campaign, in ascending order.
func (p *Progress) Dates() (dates []calendar.Date) {
	for date, mark := range p.history.IterateMarks(p.Campaign.StartsOn, p.Campaign.EndsOn) {
		if p.Campaign.isCountedMark(mark) {
			dates = append(dates, date)
		}
	}
	return dates
}

func (c *Campaign) isVisibleTo(m *member.Member) bool {
	return !c.Cancelled && c.EndsOn >= m.Today-visibleDaysAfterEnd
}

// NeedsQualifications reports whether m can have the gift of a campaign that it sees.
func (s *Store) NeedsQualifications(m *member.Member) bool {
	return m.Number != 0 && slices.ContainsFunc(s.campaigns.GetValue(m.Settings), func(c *Campaign) bool { return c.isVisibleTo(m) })
}

// LoadQualifications returns, for each member, the steps of the visible campaigns whose gift it has.
func (s *Store) LoadQualifications(ctx context.Context, members []*member.Member) (map[*member.Member][]StepKey, error) {
	var requested []giftKey
	var isLastStep []bool
	for _, m := range members {
		for _, campaign := range s.campaigns.GetValue(m.Settings) {
			if campaign.isVisibleTo(m) {
				for _, step := range campaign.allSteps {
					requested, isLastStep = append(requested, giftKey{step.StepKey, m.Number}), append(isLastStep, step.IsLast())
				}
			}
		}
	}
	keys, err := db.QueryRows(ctx, s.db.WithIndexScans(), pgx.RowToStructByPos[giftKey], `
		SELECT campaign_id, days, member FROM unnest($1::bigint[], $2::integer[], $3::bigint[], $4::boolean[]) AS requested (campaign_id, days, member, is_last)
		WHERE CASE
			WHEN is_last THEN (SELECT true FROM campaign_gift WHERE campaign_id = requested.campaign_id AND member = requested.member)
			ELSE (SELECT true FROM campaign_step_gift WHERE campaign_id = requested.campaign_id AND member = requested.member AND days = requested.days)
		END`, append(splitGiftKeys(requested), isLastStep)...)
	if err != nil {
		return nil, fmt.Errorf("load qualifications of %d members: %w", len(members), err)
	}
	byNumber, byMember := map[int64][]StepKey{}, make(map[*member.Member][]StepKey, len(members))
	for _, key := range keys {
		byNumber[key.MemberNumber] = append(byNumber[key.MemberNumber], key.StepKey)
	}
	for _, m := range members {
		byMember[m] = byNumber[m.Number]
	}
	return byMember, nil
}

// ListProgress returns m's progress in each visible campaign. paidSteps are from LoadQualifications.
func (s *Store) ListProgress(ctx context.Context, m *member.Member, paidSteps []StepKey) ([]Progress, error) {
	var progress []Progress
	for _, campaign := range s.campaigns.GetValue(m.Settings) {
		if !campaign.isVisibleTo(m) {
			continue
		}
		if campaign.StartsOn < m.History.LoadedFrom {
			m = m.Clone()
			if err := member.RestoreHistories(ctx, s.db, m); err != nil {
				return nil, err
			}
		}
		progress = append(progress, campaign.computeProgress(m, paidSteps))
	}
	return progress, nil
}

func (c *Campaign) computeProgress(m *member.Member, paidSteps []StepKey) Progress {
	isCounted := func(date calendar.Date) bool { return c.isCountedMark(m.History.Days.GetMark(date)) }
	p := Progress{ID: strconv.FormatInt(c.ID, 10) + ":" + m.ID, Campaign: c, history: m.History.Days}
	nextOpenDate := getNextOpenDate(m)
	best, current := c.measureProgress(nextOpenDate-1, isCounted)
	if nextOpenDate > c.EndsOn || best >= c.Days {
		current = best
	}
	p.Days = min(current, c.Days)

	computeStatus := func(requiredDays int) ProgressStatus {
		switch {
		case slices.Contains(paidSteps, StepKey{CampaignID: c.ID, Days: requiredDays}):
			return Qualified
		case m.Today < c.StartsOn:
			return Upcoming
		case c.isReachable(requiredDays, m, nextOpenDate):
			return InProgress
		}
		return Missed
	}
	p.Status = computeStatus(c.Days)
	for i, step := range c.Steps() {
		p.Steps = append(p.Steps, StepProgress{Step: &c.allSteps[i], Status: computeStatus(step.Days)})
	}
	return p
}
