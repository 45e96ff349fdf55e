package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// MaxSteps is the maximum number of steps in a campaign: one for each day of a month.
const MaxSteps = 31

// StepKey identifies a Step.
type StepKey struct {
	CampaignID int64
	Days       int
}

// Step is a gift for meeting a campaign's condition for Days days. Every campaign has a last step, which
// is its own Days and Gift. The others are rows of campaign_step.
type Step struct {
	bun.BaseModel `bun:"table:campaign_step"`

	StepKey
	Gift     gift.Gift `bun:"embed:gift_"`
	Campaign *Campaign `bun:"-"`
}

// ID is unique among all steps.
func (s *Step) ID() string { return strconv.FormatInt(s.CampaignID, 10) + "-" + strconv.Itoa(s.Days) }

// IsLast reports whether reaching s qualifies a member for the campaign.
func (s *Step) IsLast() bool { return s.Days == s.Campaign.Days }

// Steps returns all steps by ascending Days, or nil if there is only the last.
func (c *Campaign) Steps() []Step {
	if len(c.allSteps) < 2 {
		return nil
	}
	return c.allSteps
}

// attachSteps loads the steps of the stored campaigns.
func attachSteps(ctx context.Context, q db.Querier, campaigns ...*Campaign) error {
	ids := make([]int64, len(campaigns))
	for i, c := range campaigns {
		ids[i] = c.ID
	}
	var rows []Step
	if err := q.NewSelect().Model(&rows).Where("campaign_id = ANY (?)", pgdialect.Array(ids)).Order("days").Scan(ctx); err != nil {
		return fmt.Errorf("load steps of %d campaigns: %w", len(ids), err)
	}
	earlierSteps := map[int64][]Step{}
	for _, step := range rows {
		earlierSteps[step.CampaignID] = append(earlierSteps[step.CampaignID], step)
	}
	for _, c := range campaigns {
		c.allSteps = slices.Concat(earlierSteps[c.ID], []Step{{StepKey: StepKey{CampaignID: c.ID, Days: c.Days}, Gift: c.Gift}})
		for i := range c.allSteps {
			c.allSteps[i].Campaign = c
		}
	}
	return nil
}

// applySteps validates the terms of the draft c. Unless steps is empty, it sets Days and Gift to those of
// the last step.
func (c *Campaign) applySteps(ctx context.Context, q db.Querier, steps []Step, today calendar.Date) error {
	if len(steps) == 0 {
		return errors.Join(c.checkTerms(today), c.Gift.Validate(ctx, q, "gift"))
	}
	switch err := c.checkDates(today); {
	case err != nil:
		return err
	case c.Days != 0 || !c.Gift.IsEmpty():
		return apperror.NewInvalidInputError("steps", "CAMPAIGN_STEPS_WITH_GIFT", "steps replaces days and gift, so leave those out.")
	case len(steps) > MaxSteps:
		return apperror.NewInvalidInputError("steps", "TOO_MANY_ITEMS", "A campaign has at most {max} steps, not {count}.", MaxSteps, len(steps))
	case len(steps) > 1 && c.Condition == EveryDay:
		return apperror.NewInvalidInputError("condition", "CAMPAIGN_STEPS_NOT_APPLICABLE", "Several steps need the condition IN_A_ROW or IN_TOTAL.")
	}
	var validationErrs []error
	previousDays := 0
	for i, step := range steps {
		index := strconv.Itoa(i)
		if step.Days < 1 || step.Days > c.durationDays() {
			validationErrs = append(validationErrs, apperror.NewRangeError("days", 1, int64(c.durationDays())).WithFieldPath("steps", index))
		} else if step.Days <= previousDays {
			validationErrs = append(validationErrs, apperror.NewInvalidInputError("days", "CAMPAIGN_STEPS_NOT_ASCENDING",
				"days must be greater than the previous step's, {previousDays}.", previousDays).WithFieldPath("steps", index))
		}
		validationErrs, previousDays = append(validationErrs, step.Gift.Validate(ctx, q, "steps", index, "gift")), step.Days
	}
	if err := errors.Join(validationErrs...); err != nil {
		return err
	}
	c.Days, c.Gift = previousDays, steps[len(steps)-1].Gift
	return c.checkTerms(today)
}

// insertEarlierSteps stores all but the last of steps for campaignID.
func insertEarlierSteps(ctx context.Context, tx *db.Tx, campaignID int64, steps []Step) error {
	if len(steps) < 2 {
		return nil
	}
	rows := steps[:len(steps)-1]
	for i := range rows {
		rows[i].CampaignID = campaignID
	}
	if _, err := tx.NewInsert().Model(&rows).Exec(ctx); err != nil {
		return fmt.Errorf("insert steps of campaign %d: %w", campaignID, err)
	}
	return nil
}

// CountStepQualifiers returns the number of members who reached each of keys, none of which is a last step.
func (s *Store) CountStepQualifiers(ctx context.Context, keys []StepKey) (map[StepKey]int, error) {
	campaignIDs := make([]int64, len(keys))
	for i, key := range keys {
		campaignIDs[i] = key.CampaignID
	}
	counts := map[StepKey]int{}
	if _, err := db.QueryRows(ctx, s.db, func(row pgx.CollectableRow) (key StepKey, err error) {
		var count int
		err = row.Scan(&key.CampaignID, &key.Days, &count)
		counts[key] = count
		return key, err
	}, `SELECT campaign_id, days, count(*) FROM campaign_step_gift WHERE campaign_id = ANY ($1) AND `+isRecipientActiveSQL+` GROUP BY 1, 2`, campaignIDs); err != nil {
		return nil, fmt.Errorf("count qualifiers of %d steps: %w", len(keys), err)
	}
	return counts, nil
}
