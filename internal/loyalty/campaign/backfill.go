package campaign

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

const (
	// scanBatchSize also bounds the members that one backfill transaction locks.
	scanBatchSize = 1000

	// A transaction that read the settings before a campaign was created awards no gift for it, and may
	// commit after the first pass has scanned its member. The second pass starts after those have ended.
	backfillPassCount = 2
	backfillPassDelay = time.Minute
)

// CountImmediateQualifiers returns the number of members who already meet the condition of the unsaved draft.
func (s *Store) CountImmediateQualifiers(ctx context.Context, draft Campaign) (count int, err error) {
	if err := draft.checkTerms(calendar.MinDate); err != nil {
		return 0, err
	}
	draft.allSteps = []Step{{StepKey: StepKey{Days: draft.Days}}}
	for afterNumber := int64(0); ; {
		batch, err := draft.scanMembers(ctx, s.db, afterNumber)
		if count += len(batch.owedNumbers); err != nil || batch.isLast {
			return count, err
		}
		afterNumber = batch.lastNumber
	}
}

// backfillCursor is the stored progress of one campaign's backfill.
type backfillCursor struct {
	CampaignID, AfterNumber int64
	Pass                    int
}

// BackfillGifts awards the gifts of members who met a campaign's condition before it was created. It
// resumes after an interruption, and may run concurrently with itself.
func (s *Store) BackfillGifts(ctx context.Context) error {
	for {
		cursors, err := db.QueryRows(ctx, s.db, pgx.RowToStructByPos[backfillCursor],
			`SELECT id, backfill_after, backfill_pass FROM campaign WHERE backfill_due_at <= now() AND NOT cancelled ORDER BY id DESC`)
		if err != nil {
			return fmt.Errorf("list due campaign backfills: %w", err)
		}
		if len(cursors) == 0 {
			return nil
		}
		for _, cursor := range cursors {
			if err := s.backfillBatch(ctx, cursor); err != nil {
				return fmt.Errorf("backfill campaign %d after member %d: %w", cursor.CampaignID, cursor.AfterNumber, err)
			}
		}
	}
}

func (s *Store) backfillBatch(ctx context.Context, cursor backfillCursor) error {
	campaign, err := s.Get(ctx, cursor.CampaignID)
	if err != nil {
		return err
	}
	batch, err := campaign.scanMembers(ctx, s.db, cursor.AfterNumber)
	if err != nil {
		return err
	}
	commands := make([]member.Command[Award], len(batch.owedNumbers))
	for i, number := range batch.owedNumbers {
		commands[i] = member.Command[Award]{MemberNumber: number, Decide: func(m *member.LockedMember) (Award, error) {
			return s.AwardOwedGifts(m, campaign.StartsOn, campaign.EndsOn)
		}}
	}
	return s.db.RunTx(ctx, func(tx *db.Tx) error {
		if _, err := member.ExecuteInTx(ctx, s.members, tx, commands...); err != nil {
			return err
		}
		const ifUnchanged = ` WHERE id = $1 AND backfill_after = $2 AND backfill_pass = $3`
		if batch.isLast {
			tx.Queue(`
				UPDATE campaign SET backfill_after = 0, backfill_pass = backfill_pass + 1,
					backfill_due_at = CASE WHEN backfill_pass < $4 THEN now() + $5::interval END`+ifUnchanged,
				cursor.CampaignID, cursor.AfterNumber, cursor.Pass, backfillPassCount, backfillPassDelay)
		} else {
			tx.Queue(`UPDATE campaign SET backfill_after = $4`+ifUnchanged, cursor.CampaignID, cursor.AfterNumber, cursor.Pass, batch.lastNumber)
		}
		return nil
	})
}

// scannedBatch is the result of scanMembers.
type scannedBatch struct {
	// owedNumbers are the members who have reached a step and do not have its gift.
	owedNumbers []int64
	lastNumber  int64
	isLast      bool
}

// scanMembers checks up to scanBatchSize candidates whose number is greater than afterNumber, without locking them.
func (c *Campaign) scanMembers(ctx context.Context, q db.Querier, afterNumber int64) (batch scannedBatch, err error) {
	type candidate struct {
		Number       int64
		EncodedDays  []byte
		LoadedFrom   calendar.Date
		PaidStepDays []int
	}
	minDays := c.allSteps[0].Days
	candidates, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[candidate], `
		SELECT number, days, days_from, ARRAY (SELECT paid.days FROM campaign_step_gift paid WHERE campaign_id = $4 AND paid.member = number)
		FROM member
		WHERE number > $1 AND last_marked >= $2 AND total >= $3 AND NOT suspended
			AND NOT EXISTS (SELECT FROM campaign_gift WHERE campaign_id = $4 AND member = number)
		ORDER BY number LIMIT $5`, afterNumber, c.StartsOn+calendar.Date(minDays)-1, minDays, c.ID, scanBatchSize)
	if err != nil {
		return batch, fmt.Errorf("scan campaign candidates after member %d: %w", afterNumber, err)
	}
	var archivedNumbers []int64
	for _, m := range candidates {
		if c.StartsOn < m.LoadedFrom {
			archivedNumbers = append(archivedNumbers, m.Number)
		}
	}
	archives, err := member.LoadArchives(ctx, q, archivedNumbers)
	if err != nil {
		return batch, err
	}
	for _, m := range candidates {
		history := calendar.History{LoadedFrom: m.LoadedFrom}
		if history.Days, err = calendar.DecodeDayBitmap(m.EncodedDays); err != nil {
			return batch, fmt.Errorf("decode days of member %d: %w", m.Number, err)
		}
		if archived, exists := archives[m.Number]; exists {
			history.RestoreArchive(archived)
		}
		// The query excludes members with the last step's gift, so a step is always found.
		nextStepIndex := slices.IndexFunc(c.allSteps, func(step Step) bool { return !slices.Contains(m.PaidStepDays, step.Days) })
		if _, isMet := c.findQualifyingDate(c.allSteps[nextStepIndex].Days, history.Days); isMet {
			batch.owedNumbers = append(batch.owedNumbers, m.Number)
		}
		batch.lastNumber = m.Number
	}
	batch.isLast = len(candidates) < scanBatchSize
	return batch, nil
}

// findQualifyingDate returns the first date by which days meet the condition for requiredDays.
func (c *Campaign) findQualifyingDate(requiredDays int, days calendar.DayBitmap) (date calendar.Date, isMet bool) {
	isCounted := func(date calendar.Date) bool { return c.isCountedMark(days.GetMark(date)) }
	for date, count := range c.iterateCounts(c.EndsOn, isCounted) {
		if count >= requiredDays {
			return date, true
		}
	}
	return 0, false
}
