package growth_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const holidayWeekInput = `title: "Holiday week", startsOn: "2030-01-02", endsOn: "2030-01-08", `

func (s *site) createCampaign(input string) string {
	s.t.Helper()
	return s.admin.MustMutate("createCampaign", "campaign { id }", input).Get("campaign.id").String()
}

// mutateAndListGifts sends mutation as memberID, and returns the campaign titles of the payload's
// gifts as a JSON array.
func (s *site) mutateAndListGifts(memberID, mutation, input string) string {
	s.t.Helper()
	return s.NewMemberClient(memberID).MustMutate(mutation, "gifts { campaign { title } }", input).Get("gifts.#.campaign.title").Raw
}

func (s *site) queryCampaignProgress(memberID string) string {
	s.t.Helper()
	return s.NewMemberClient(memberID).MustExecute(`{ me { campaigns { status days } } }`).Get("me.campaigns.#.[status,days]").Raw
}

func TestCampaignConditionsOverAllWeekPatterns(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	conditions := map[string]struct {
		input   string
		isMetBy func(days string) bool
	}{
		"all":   {"condition: EVERY_DAY", func(days string) bool { return days == "1111111" }},
		"row":   {"condition: IN_A_ROW, days: 4", func(days string) bool { return strings.Contains(days, "1111") }},
		"total": {"condition: IN_TOTAL, days: 5", func(days string) bool { return strings.Count(days, "1") >= 5 }},
	}
	titles := []string{"all", "row", "total"}
	for _, title := range titles {
		s.createCampaign(fmt.Sprintf(`title: %q, startsOn: "2030-01-02", endsOn: "2030-01-08", gift: {points: 100}, %s`, title, conditions[title].input))
	}
	// Each member's ID is their sign-in pattern for the week. The days before and after it must not count.
	for day := -1; day <= 7; day++ {
		s.setClock(fmt.Sprintf("2030-01-%02d", day+2))
		isInCampaign := day >= 0 && day < 7
		for bits := range 128 {
			week := fmt.Sprintf("%07b", bits)
			if isInCampaign && week[day] == '0' {
				continue
			}
			var expectedTitles []string
			for _, title := range titles {
				if isMetBy := conditions[title].isMetBy; isInCampaign && isMetBy(week[:day+1]) && !isMetBy(week[:day]) {
					expectedTitles = append(expectedTitles, `"`+title+`"`)
				}
			}
			require.Equal(t, "["+strings.Join(expectedTitles, ",")+"]", s.mutateAndListGifts(week, "signIn", ""), "%s on day %d", week, day)
		}
	}
	require.Equal(t, `[["MISSED",6],["MISSED",3],["QUALIFIED",5]]`, s.queryCampaignProgress("1110111"))
	require.Equal(t, "[29,20,1]", s.admin.MustExecute(`{ campaigns { nodes { qualifierCount } } }`).Get("campaigns.nodes.#.qualifierCount").Raw)
	s.assertFields("1111111", "balance gifts { totalCount }", `{"balance": 390, "gifts": {"totalCount": 3}}`)
}

func TestMakeUpsCountOnlyIfCampaignAllows(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const input = `startsOn: "2030-01-02", endsOn: "2030-01-04", gift: {points: 100}`
	s.createCampaign(`title: "strict", ` + input)
	s.createCampaign(`title: "lenient", makeUpsCount: true, ` + input)
	require.Equal(t, `[["UPCOMING",0],["UPCOMING",0]]`, s.queryCampaignProgress("ada"))
	s.setClock("2030-01-02").signIn("ada")
	s.admin.MustMutate("grantFreezes", "", `memberId: "ada", count: 1, idempotencyKey: "k"`)
	require.Equal(t, `[["IN_PROGRESS",1],["IN_PROGRESS",1]]`, s.queryCampaignProgress("ada"))

	require.Equal(t, `[]`, s.setClock("2030-01-04").mutateAndListGifts("ada", "signIn", ""), "a frozen day must not count")
	require.Equal(t, `["lenient"]`, s.setClock("2030-01-06").mutateAndListGifts("ada", "retroactiveSignIn", `date: "2030-01-03"`))
	require.Equal(t, `[["MISSED",2],["QUALIFIED",3]]`, s.queryCampaignProgress("ada"))
}

func TestConcurrentSignInsEarnGiftOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.createCampaign(holidayWeekInput + `condition: IN_TOTAL, days: 1, makeUpsCount: true, gift: {points: 100, freezes: 1}`)
	s.setClock("2030-01-08")
	const memberCount = 10
	codes, replies := s.mutateConcurrently(memberCount*4, "signIn", "gifts { id }", func(i int) string { return fmt.Sprintf(`memberId: "sample-%d"`, i/4) })
	require.Equal(t, map[string]int{"": memberCount, "ALREADY_SIGNED_IN": memberCount * 3}, codes)
	codes, makeUpReplies := s.mutateConcurrently(3, "retroactiveSignIn", "gifts { id }", func(i int) string { return fmt.Sprintf(`memberId: "ada", date: "2030-01-0%d"`, i+2) })
	require.Equal(t, map[string]int{"": 3}, codes)

	giftCount := 0
	for _, reply := range append(replies, makeUpReplies...) {
		giftCount += int(reply.Payload().Get("gifts.#").Int())
	}
	require.Equal(t, memberCount+1, giftCount)
	for _, m := range s.admin.MustExecute(`{ members { nodes { streak { freezes } ledger(filter: {kinds: [CAMPAIGN_GIFT]}) { totalCount } } } }`).Get("members.nodes").Array() {
		require.Equal(t, "[1,1]", m.Get("[streak.freezes,ledger.totalCount]").Raw)
	}
}

func TestAdminListsAndExportsCampaignQualifiers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	prizeID := s.admin.MustMutate("createPrize", "prize { id }", `name: "Mug"`).Get("prize.id").String()
	id := s.createCampaign(holidayWeekInput + fmt.Sprintf(`condition: IN_TOTAL, days: 1, gift: {prizeId: %q}`, prizeID))
	s.admin.MustMutate("updateProfile", "", `memberId: "ada", displayName: "=1+1", email: "ada@example.com"`)
	s.setClock("2030-01-02")
	reply := s.NewMemberClient("ada").Mutate("signIn", "gifts { date campaign { gift { prize { name } } } }", "")
	require.Equal(t, `["2030-01-02","Mug"]`, reply.Payload().Get("gifts.0.[date,campaign.gift.prize.name]").Raw, reply.Raw)
	s.signIn("ben")
	s.admin.RequireUserError(s.admin.Mutatef("deletePrize", "", "prizeId: %q", prizeID), "PRIZE_IN_USE")

	s.admin.MustMutatef("cancelCampaign", "", "campaignId: %q", id)
	require.Equal(t, `[]`, s.mutateAndListGifts("cleo", "signIn", ""))
	require.Equal(t, `[]`, s.queryCampaignProgress("cleo"))

	const query = `query($id: ID!, $after: String) { campaign(id: $id) {
		qualifiers(first: 1, after: $after) { totalCount nodes { member { id } } pageInfo { endCursor } }
		qualifiersExport(format: CSV) { base64 }
	} }`
	firstPage := s.admin.MustExecute(query, vars{"id": id}).Get("campaign")
	secondPage := s.admin.MustExecute(query, vars{"id": id, "after": firstPage.Get("qualifiers.pageInfo.endCursor").String()}).Get("campaign")
	require.Equal(t, `[2,["ada"]]`, firstPage.Get("qualifiers.[totalCount,nodes.#.member.id]").Raw)
	require.Equal(t, `[2,["ben"]]`, secondPage.Get("qualifiers.[totalCount,nodes.#.member.id]").Raw)
	file, err := base64.StdEncoding.DecodeString(firstPage.Get("qualifiersExport.base64").String())
	require.NoError(t, err)
	require.Regexp(t, `\nada,'=1\+1,ada@example.com,,2030-01-02,.*,1\r?\nben,`, string(file))

	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Execute(`{ me { gifts { nodes { campaign { qualifiers { totalCount } } } } } }`).Code())
}

func TestInvalidCampaignInputReportsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for input, field := range map[string]string{
		`gift: {}`:                                        "gift",
		`gift: {points: -1}`:                              "points",
		`gift: {points: 1}, days: 3`:                      "days",
		`gift: {points: 1}, condition: IN_A_ROW`:          "days",
		`gift: {points: 1}, condition: IN_TOTAL, days: 8`: "days",
	} {
		s.requireFieldError("INVALID_INPUT", field, "createCampaign", holidayWeekInput+input)
	}
	for _, endsOn := range []string{"2029-11-30", "2029-12-31", "2030-12-02"} {
		s.requireFieldError("INVALID_INPUT", "endsOn", "createCampaign", fmt.Sprintf(`title: "Winter", gift: {points: 1}, startsOn: "2029-12-01", endsOn: %q`, endsOn))
	}
	s.requireFieldError("NOT_FOUND", "prizeId", "createCampaign", holidayWeekInput+`gift: {prizeId: "404"}`)
	s.requireFieldError("NOT_FOUND", "campaignId", "updateCampaign", `campaignId: "404", title: "Other"`)
}
