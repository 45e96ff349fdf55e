package wheel_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// formatSlices returns the slices of a wheel on which half of the samples land on a slice with fields.
func formatSlices(fields string, args ...any) string {
	return `slices: [{label: "A", weight: 1, ` + fmt.Sprintf(fields, args...) + `}, ` + emptyFallback + `]`
}

func (s *site) requireUnbounded(field, mutation, format string, args ...any) {
	s.t.Helper()
	require.Regexp(s.t, "^"+field+": .*gain points without limit", s.admin.RequireUserError(s.admin.Mutatef(mutation, "", format, args...), "INVALID_INPUT"))
}

func TestNoSetupPaysPointsWithoutBound(t *testing.T) {
	s := startSite(t)
	const tenPoints = `gift: {points: 10}`
	couponID := s.createPrize(1)
	createItem := func(format string, args ...any) string {
		return s.admin.MustMutatef("createShopItem", "item { id }", `name: "Bonus", `+format, args...).Get("item.id").String()
	}

	// Each of these is limited, or pays no points.
	for _, fields := range []string{
		tenPoints + `, stock: 5`, tenPoints + `, stockPerDay: 5`, tenPoints + `, winsPerMember: 1`,
		`gift: {points: 10, freezes: 1}`, `gift: {points: 10, prizeId: ` + couponID + `}`, `gift: {prizeId: ` + s.createPrize(0) + `}`,
	} {
		s.assertValues(s.queryWheel(s.createWheel(`price: 0, %s`, formatSlices("%s", fields)), "spinsPerDay"), "spinsPerDay", `[null]`)
	}
	for _, fields := range []string{
		`price: 10, ` + tenPoints, `price: 0, stock: 5, ` + tenPoints, `price: 0, gift: {points: 10, freezes: 1}`, `price: 0, gift: {points: 10, prizeId: ` + couponID + `}`,
	} {
		createItem("%s", fields)
	}

	s.requireUnbounded("spinsPerDay", "createWheel", `name: "Free", price: 0, freeSpinsPerDay: 1, %s`, formatSlices(tenPoints))
	s.requireUnbounded("spinsPerDay", "createWheel", `name: "Free", price: 0, slices: [{label: "A", weight: 1}, {label: "B", weight: 1, fallback: true, %s}]`, tenPoints)
	limitedID := s.createWheel(`price: 0, spinsPerDay: 3, %s`, formatSlices(tenPoints))
	s.requireUnbounded("spinsPerDay", "updateWheel", `wheelId: %s, spinsPerDay: null`, limitedID)
	createItem(`price: 0, gift: {spins: 9, wheelId: %s}`, limitedID)

	s.requireUnbounded("limitPerMember", "createShopItem", `name: "Bonus", price: 9, `+tenPoints)
	itemID := createItem(`price: 9, limitPerMember: 1, ` + tenPoints)
	s.requireUnbounded("limitPerMember", "updateShopItem", `itemId: %s, limitPerMember: null`, itemID)
	s.admin.MustMutatef("updateShopItem", "", `itemId: %s, limitPerMember: null, paused: true`, itemID)
	s.requireUnbounded("limitPerMember", "updateShopItem", `itemId: %s, paused: false`, itemID)

	// A spin of this wheel pays 5 points on average.
	fairID := s.createWheel(`price: 5, %s`, formatSlices(tenPoints))
	s.assertValues(s.queryWheel(fairID, "spinsPerDay"), "spinsPerDay", `[null]`)
	s.requireUnbounded("spinsPerDay", "createWheel", `name: "Free", price: 0, %s`, formatSlices(`gift: {spins: 1, wheelId: %s}`, fairID))
	s.requireUnbounded("limitPerMember", "createShopItem", `name: "Spins", price: 10, gift: {points: 1, spins: 2, wheelId: %s}`, fairID)
	createItem(`price: 10, gift: {spins: 2, wheelId: %s}`, fairID)
	s.requireUnbounded("spinsPerDay", "updateWheel", `wheelId: %s, price: 6, %s`, fairID, formatSlices(`gift: {points: 12}`))

	// Its own free spins double its payout, so it gets the default limit.
	updated := s.admin.MustMutatef("updateWheel", "wheel { spinsPerDay expectedPayout }", `wheelId: %s, %s`, fairID, formatSlices(`gift: {points: 10, spins: 1, wheelId: %s}`, fairID))
	s.assertValues(updated, "wheel.@values", `[[1000,10]]`)
	s.assertValues(s.queryMemberWheel(fairID, "ada", "spinsLeftToday"), "spinsLeftToday", `[1000]`)
	s.updateWheel(fairID, "%s", formatSlices(`gift: {points: 10, spins: 2, wheelId: %s}`, fairID))
	s.assertValues(s.queryWheel(fairID, "expectedPayout"), "expectedPayout", `[null]`)

	// Each of these writes is valid alone.
	wheelID := s.createWheel(`price: 50, %s`, formatSlices(tenPoints))
	writes := [][2]string{
		{"createShopItem", `name: "Spin", price: 5, gift: {spins: 1, wheelId: ` + wheelID + `}`},
		{"updateWheel", `wheelId: ` + wheelID + `, ` + formatSlices(`gift: {points: 20}`)},
	}
	replies := fixture.RunConcurrently(2, func(i int) fixture.Reply { return s.admin.Mutate(writes[i][0], "", writes[i][1]) })
	require.Equal(t, map[string]int{"": 1, "INVALID_INPUT": 1}, fixture.CountCodes(replies))
}

func TestOnlyTheDaysFreeSpinsEarnPoints(t *testing.T) {
	s := startSite(t)
	wheelID := s.createWheel(`price: 0, freeSpinsPerDay: 1, spinsPerDay: 2, slices: [
		{label: "Five", weight: 1, gift: {points: 5}}, {label: "Also five", weight: 1, gift: {points: 5}, fallback: true}]`)
	const paths = "spin.payment,member.balance,member.lifetimePoints"
	s.assertValues(s.mustSpin(wheelID, "ada"), paths, `["FREE",5,5]`)
	s.assertValues(s.mustSpin(wheelID, "ada"), paths, `["FREE",10,5]`)
	s.RequireHealthy()
}
