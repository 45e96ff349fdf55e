package operations_test

// seedPromotions adds a multiplier, a campaign whose first step both members have reached, and a gift of
// more freezes than they can hold.
func (s *site) seedPromotions() {
	s.admin.MustMutate("createMultiplier", "", `title: "Double", percent: 200, startsOn: "2030-06-01", endsOn: "2030-06-02"`)
	s.admin.MustMutate("createCampaign", "", `title: "Steps", startsOn: "2030-02-20", endsOn: "2030-03-10", condition: IN_TOTAL,
		steps: [{days: 4, gift: {points: 4, freezes: 1}}, {days: 9, gift: {points: 9}}]`)
	for _, id := range []string{"zelda-1", "bo"} {
		s.admin.MustMutatef("importSignIns", "", `members: [{memberId: %q, dates: ["2030-02-20"]}]`, id)
	}
	s.admin.MustMutate("giveCohortGift", "", `filter: {anyOf: ["2030-03-01"]}, title: "Thanks", gift: {points: 3, freezes: 9}, idempotencyKey: "thanks"`)
	s.WaitUntilIdle()
}
