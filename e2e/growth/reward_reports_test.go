package growth_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShopAndWheelReports(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 1000, "")
	itemID := s.admin.MustMutate("createShopItem", "item { id }", `name: "Lucky bag", price: 30, gift: {points: 4}`).Get("item.id")
	// Both slices pay the same, so that the totals do not depend on the samples.
	wheelID := s.admin.MustMutate("createWheel", "wheel { id }", `name: "Daily", price: 20, freeSpinsPerDay: 1, slices: [
		{label: "Rare", weight: 1000000, stock: 1, gift: {points: 7}}, {label: "Common", weight: 1, fallback: true, gift: {points: 7}}]`).Get("wheel.id")
	var lastOrderID string
	for _, date := range []string{"2030-01-01", "2030-01-01", "2030-01-02", "2030-01-02", "2030-01-03", "2030-01-03", "2030-01-03"} {
		s.setClock(date).admin.MustMutatef("spin", "", `memberId: "ada", wheelId: %q, idempotencyKey: %q`, wheelID, rand.Text())
		lastOrderID = s.admin.MustMutatef("redeem", "order { id }", `memberId: "ada", itemId: %q, idempotencyKey: %q`, itemID, rand.Text()).Get("order.id").String()
	}
	s.admin.MustMutatef("cancelShopOrder", "", `orderId: %q`, lastOrderID)
	const dates, export = `from: "2030-01-02", to: "2030-01-04"`, " export(format: CSV) { base64 }"
	require.Equal(t, []string{"2030-01-02 942 55 210 30 0 4 813 0"}, s.listPointFlows(dates+", per: WEEK"))
	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)

	shop := s.queryReport("shopReport("+dates+")", "items { name orderCount orderCounts cancelledCount pointsSpent }"+export)
	require.JSONEq(t, `[["Lucky bag", 4, [2, 2, 0], 1, 120]]`, shop.Get("items.#.@values").Raw)
	require.Equal(t, []string{"2030-01-03", "2030-01-03", "1", "Lucky bag", "2", "1", "60"}, s.decodeCSV(shop.Get("export"))[2])

	wheels := s.queryReport("wheelReport("+dates+")", "wheels { name spinCount spinCounts paidSpinCount pointsSpent pointsWon }"+export)
	require.JSONEq(t, `[["Daily", 5, [2, 3, 0], 3, 60, 35]]`, wheels.Get("wheels.#.@values").Raw)
	require.Equal(t, []string{"2030-01-03", "2030-01-03", "1", "Daily", "3", "2", "40", "21"}, s.decodeCSV(wheels.Get("export"))[2])

	slices := s.queryReport(`wheelReport(from: "2030-01-01", to: "2030-01-04")`, "wheels { slices { label givenCount sampledCount } } slicesExport(format: CSV) { base64 }")
	require.JSONEq(t, `[["Rare", 1], ["Common", 6]]`, slices.Get("wheels.0.slices.#.[label,givenCount]").Raw)
	require.Greater(t, slices.Get("wheels.0.slices.0.sampledCount").Int(), int64(1))
	require.Len(t, s.decodeCSV(slices.Get("slicesExport")), 3)
	s.RequireHealthy()
}
