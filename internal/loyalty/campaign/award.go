package campaign

import (
	"cmp"
	"strconv"
	"time"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// Gift records that a member qualified for Campaign. Campaign.Gift is the reward.
type Gift struct {
	Campaign     *Campaign
	MemberNumber int64
	Date         calendar.Date
	GrantedAt    time.Time
}

// ID is unique among all gifts.
func (g *Gift) ID() string {
	return strconv.FormatInt(g.Campaign.ID, 10) + "-" + strconv.FormatInt(g.MemberNumber, 10)
}

// Award is the effect of granting one member's gifts.
type Award struct {
	// Gifts are the last steps that were reached. Steps are those reached in campaigns that have several.
	Gifts []*Gift
	Steps []Step
	gift.Receipts
}

// AwardGifts grants the gifts that m earns by having signed date. It reads the database only if m may
// have qualified.
func (s *Store) AwardGifts(m *member.LockedMember, date calendar.Date) (Award, error) {
	return s.awardGifts(m, date, date, func(step *Step) (calendar.Date, bool) {
		return date, step.Campaign.isGiftCandidate(step.Days, &m.History, date)
	})
}

// AwardOwedGifts grants the gifts that m lacks although its days meet their conditions, among the
// campaigns that overlap [from, to].
func (s *Store) AwardOwedGifts(m *member.LockedMember, from, to calendar.Date) (Award, error) {
	return s.awardGifts(m, from, to, func(step *Step) (calendar.Date, bool) {
		return step.Campaign.findQualifyingDate(step.Days, m.History.Days)
	})
}

func (s *Store) awardGifts(m *member.LockedMember, from, to calendar.Date, findGiftDate func(*Step) (calendar.Date, bool)) (award Award, err error) {
	if m.Suspended { // Backfills and imports must not fail for one member. Reinstatement awards what is owed.
		return Award{}, nil
	}
	// Every gift is looked up before an error is returned, so that the executor loads them in one round.
	var lookupErr error
	for _, campaign := range s.campaigns.GetValue(m.Settings) {
		if campaign.Cancelled || campaign.EndsOn < from || to < campaign.StartsOn {
			continue
		}
		if campaign.StartsOn < m.History.LoadedFrom {
			if err := m.RestoreHistory(); err != nil {
				return Award{}, err
			}
		}
		for i := range campaign.allSteps {
			step := &campaign.allSteps[i]
			date, isMet := findGiftDate(step)
			if !isMet {
				continue
			}
			existing, err := step.getGiftTable().Get(m, giftKey{step.StepKey, m.Number})
			if lookupErr = cmp.Or(lookupErr, err); lookupErr != nil || existing != nil {
				continue
			}
			if err := award.grantGift(m, step, date); err != nil {
				return Award{}, err
			}
		}
	}
	return award, lookupErr
}

// grantGift records and pays the gift of step, which m must not have.
func (a *Award) grantGift(m *member.LockedMember, step *Step, date calendar.Date) error {
	c, key := step.Campaign, giftKey{step.StepKey, m.Number}
	step.getGiftTable().Put(m, key, &giftRow{giftKey: key, Date: date, GrantedAt: m.Now})
	if c.Steps() != nil {
		m.EmitEventIfSubscribed(journal.Event{Kind: journal.StepReached, Date: date, Value: int64(step.Days), Subject: c.ID})
		a.Steps = append(a.Steps, *step)
	}
	if step.IsLast() {
		m.EmitEvent(journal.Event{Kind: journal.GiftGranted, Date: date, Subject: c.ID})
		a.Gifts = append(a.Gifts, &Gift{Campaign: c, MemberNumber: m.Number, Date: date, GrantedAt: m.Now})
	}
	receipt, err := gift.Pay(m, gift.Payment{
		Gift: step.Gift, Source: gift.Source{Kind: gift.SourceCampaign, ID: c.ID, Title: c.Title}, LedgerKind: points.CampaignGift, Date: &date,
	})
	a.Add(receipt)
	return err
}

// isGiftCandidate reports whether signedDate counts and the condition is met for requiredDays, unless an
// earlier sign-in must already have earned the gift. Imported days and days signed before the campaign was
// created do not imply that.
func (c *Campaign) isGiftCandidate(requiredDays int, history *calendar.History, signedDate calendar.Date) bool {
	isCounted := func(date calendar.Date) bool { return c.isCountedMark(history.Days.GetMark(date)) }
	if !isCounted(signedDate) || !c.isConditionMet(requiredDays, history.LastDate, isCounted) {
		return false
	}
	// At CreatedAt, no time zone was more than one day ahead of UTC.
	latestCreationDate := calendar.NewDate(c.CreatedAt.UTC().Date()) + 1
	return !c.isConditionMet(requiredDays, history.LastDate, func(date calendar.Date) bool {
		return date != signedDate && date > latestCreationDate && history.Days.GetMark(date) == calendar.Signed
	})
}
