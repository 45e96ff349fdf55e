//go:build unix

package faults_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// seriesDelayDays is the number of sandbox days from a daily period to the first one that starts after its drawAt.
const seriesDelayDays = 2

// promotionWorkload is the work that background loops do for many members at once: cohort gifts and a daily draw series.
type promotionWorkload struct {
	giftPrizeID, seriesID string
	// isClaimed is keyed by the activity ID of a period.
	isClaimed map[string]bool
	// expectedGifts has the member's ID and the gift's title for each member of each acknowledged cohort gift.
	expectedGifts []string
}

// preparePromotions uses prizes without points, so that they change no balance. A claimed code ends its period.
func (w *memberWorkload) preparePromotions(admin *fixture.Client) {
	w.promotions.giftPrizeID = admin.MustMutate("createPrize", "prize { id }", `name: "Sticker"`).Get("prize.id").String()
	seriesPrizeID := admin.MustMutate("createPrize", "prize { id }", `name: "Voucher"`).Get("prize.id").String()
	codes := make([]string, 2000)
	for i := range codes {
		codes[i] = fmt.Sprint("VOUCHER-", i)
	}
	w.mustExecute(`mutation($input: AddPrizeCodesInput!) { addPrizeCodes(input: $input) { userErrors { code } } }`,
		vars{"input": vars{"prizeId": seriesPrizeID, "codes": codes}})
	w.setClock(0)
	w.promotions.seriesID = admin.MustMutatef("createDrawSeries", "series { id }",
		`name: "Daily", period: DAY, tiers: [{name: "Daily", prizeId: %q, quantity: 2}]`, seriesPrizeID).Get("series.id").String()
	w.promotions.isClaimed = map[string]bool{}
}

// giveCohortGift gives a prize to the members who signed in today but not yesterday. No session may be running.
func (w *memberWorkload) giveCohortGift() {
	today, previousCount := formatDate(w.dayIndex), len(w.promotions.expectedGifts)
	for _, m := range w.listAllMembers() {
		if m.signedDays[w.dayIndex] && !m.signedDays[w.dayIndex-1] {
			w.promotions.expectedGifts = append(w.promotions.expectedGifts, m.id+" "+today)
		}
	}
	if len(w.promotions.expectedGifts) == previousCount {
		return
	}
	results := w.executeOnInstances([]int{0, 1}, w.adminToken, `mutation($input: GiveCohortGiftInput!) {
		giveCohortGift(input: $input) { cohortGift { id } userErrors { code } } }`, vars{"input": vars{
		"filter": vars{"anyOf": []string{today}, "noneOf": []string{formatDate(w.dayIndex - 1)}},
		"title":  today, "gift": vars{"prizeId": w.promotions.giftPrizeID}, "idempotencyKey": today,
	}})
	w.getAcceptedID("the cohort gift of "+today, results, "cohortGift.id")
}

// claimSeriesWins claims the wins of each newly drawn period, on both API instances at once.
func (w *memberWorkload) claimSeriesWins() {
	series := w.executeWithRetry(0, w.adminToken, `query($id: ID!) { drawSeries(id: $id) { activities { nodes { id } } } }`, vars{"id": w.promotions.seriesID})
	for _, activityID := range fixture.GetStrings(series.Result, "activities.nodes.#.id") {
		if w.promotions.isClaimed[activityID] {
			continue
		}
		claims := w.executeWithRetry(1, w.adminToken, `query($id: ID!) { claims(activityId: $id) { nodes { token } } }`, vars{"id": activityID})
		for _, token := range fixture.GetStrings(claims.Result, "nodes.#.token") {
			results := w.executeOnInstances([]int{0, 1}, w.adminToken,
				`mutation($token: String) { claimPrize(input: {token: $token}) { claim { id } userErrors { code } } }`, vars{"token": token})
			w.getAcceptedID("a claim in activity "+activityID, results, "claim.id")
			w.promotions.isClaimed[activityID] = true
		}
	}
}

// countDuePeriods returns the number of periods whose drawAt has passed. Call it after run has returned.
func (w *memberWorkload) countDuePeriods() int { return w.dayIndex - seriesDelayDays }

func (w *memberWorkload) waitForPromotions() {
	fixture.WaitUntil(w.t, "the cohort gifts and the due periods to finish", func() (isFinished bool) {
		w.claimSeriesWins()
		err := w.db.QueryRow(w.ctx, `
			SELECT NOT EXISTS (SELECT FROM cohort_gift WHERE finished_at IS NULL) AND count(*) >= $1 FROM draw_series_period WHERE is_finished`,
			w.countDuePeriods()).Scan(&isFinished)
		require.NoError(w.t, err)
		return isFinished
	})
}

func (c checker) checkCohortGifts(t *testing.T) {
	requireSameElements(t, "cohort gifts", c.promotions.expectedGifts,
		c.queryStrings(t, `SELECT member.id || ' ' || source_title FROM award JOIN member ON number = award.member WHERE source_kind = 'COHORT'`))
}

// checkSeries leaves out scripted members, whose late sign-ins race with the fixing of the pool.
func (c checker) checkSeries(t *testing.T) {
	const dateColumn = `DATE '1970-01-01' + starts_on`
	var entries, periods []string
	for day := range c.countDuePeriods() {
		periods = append(periods, formatDate(day)+": 1 draw, 2 winners, 2 codes")
		for _, m := range c.members {
			if m.signedDays[day] {
				entries = append(entries, m.id+" "+formatDate(day))
			}
		}
	}
	requireSameElements(t, "entries in the series", entries, c.queryStrings(t, `
		SELECT concat_ws(' ', member.id, `+dateColumn+`)
		FROM draw_series_period JOIN participant USING (activity_id) JOIN member ON number = member_number WHERE member.id NOT LIKE 'scripted%'`))
	requireSameElements(t, "drawn periods", periods, c.queryStrings(t, `
		SELECT format('%s: %s draw, %s winners, %s codes', `+dateColumn+`, count(DISTINCT draw.id), count(winner.id), count(DISTINCT code_number))
		FROM draw_series_period JOIN draw USING (activity_id) LEFT JOIN winner ON draw_id = draw.id
			LEFT JOIN award ON source_kind = 'DRAW' AND source_id = winner.id
		GROUP BY starts_on`))
}
