package report

import (
	"context"

	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/spreadsheet"
)

// Campaigns is the completion of the campaigns that overlap a range of dates.
type Campaigns struct {
	// Campaigns are ordered by their first day.
	Campaigns []*CampaignTotal

	dates DateRange
	store *campaign.Store
}

// CampaignTotal covers all days of Campaign, also those outside the report's range.
type CampaignTotal struct {
	Campaign *campaign.Campaign
	// ParticipantCount is the number of members who signed one of its days.
	ParticipantCount int
	QualifierCount   int
}

// BuildCampaignReport returns the report of dates.
func (s *Store) BuildCampaignReport(ctx context.Context, dates DateRange) (*Campaigns, error) {
	if err := dates.Validate(); err != nil {
		return nil, err
	}
	campaigns, err := s.Campaigns.ListOverlapping(ctx, dates.From, dates.To)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(campaigns))
	for i, c := range campaigns {
		ids[i] = c.ID
	}
	// Qualifiers are counted first, so that concurrent sign-ins cannot make them outnumber the participants.
	qualifierCounts, err := s.Campaigns.CountQualifiers(ctx, ids)
	if err != nil {
		return nil, err
	}
	report := &Campaigns{dates: dates, store: s.Campaigns}
	for _, c := range campaigns {
		participants, err := s.Cohorts.NewCohort(cohort.Filter{AnyOf: DateRange{From: c.StartsOn, To: c.EndsOn}.ListDates()})
		if err != nil {
			return nil, err
		}
		total := &CampaignTotal{Campaign: c, QualifierCount: qualifierCounts[c.ID]}
		if total.ParticipantCount, err = participants.Count(ctx); err != nil {
			return nil, err
		}
		report.Campaigns = append(report.Campaigns, total)
	}
	return report, nil
}

// Export returns one row for each step of each campaign.
func (r *Campaigns) Export(ctx context.Context, format spreadsheet.Format) (*spreadsheet.File, error) {
	var keys []campaign.StepKey
	for _, total := range r.Campaigns {
		for _, step := range total.Campaign.Steps() {
			if !step.IsLast() {
				keys = append(keys, step.StepKey)
			}
		}
	}
	stepCounts, err := r.store.CountStepQualifiers(ctx, keys)
	if err != nil {
		return nil, err
	}
	var rows [][]any
	for _, total := range r.Campaigns {
		c := total.Campaign
		addStep := func(days, qualifierCount int) {
			rows = append(rows, []any{c.ID, c.Title, c.StartsOn, c.EndsOn, total.ParticipantCount, days, qualifierCount})
		}
		for ; len(keys) > 0 && keys[0].CampaignID == c.ID; keys = keys[1:] {
			addStep(keys[0].Days, stepCounts[keys[0]])
		}
		addStep(c.Days, total.QualifierCount)
	}
	header := []string{"Campaign ID", "Campaign", "From", "To", "Participants", "Days required", "Qualifiers"}
	return buildFile(format, formatTitle("Campaigns", r.dates), header, rows)
}
