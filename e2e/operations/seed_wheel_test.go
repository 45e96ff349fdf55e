package operations_test

// seedWheelData creates a wheel with one ended period, in which both members won its slice with stock.
func (s *site) seedWheelData() {
	const slicesFormat = `slices: [{label: "Sticker", weight: 1000000, stock: %d}, {label: "Thanks", weight: 1, fallback: true}]`
	wheelID := s.admin.MustMutatef("createWheel", "wheel { id }", `name: "Lucky", price: 3, `+slicesFormat, 5).Get("wheel.id")
	for _, id := range []string{"zelda-1", "bo"} {
		s.admin.MustMutatef("spin", "", `wheelId: %q, memberId: %q, idempotencyKey: "%[2]s spins"`, wheelID, id)
	}
	s.admin.MustMutatef("giveCohortGift", "", `filter: {anyOf: ["2030-03-01"]}, title: "Free spins", gift: {spins: 2, wheelId: %q}, idempotencyKey: "spins"`, wheelID)
	s.admin.MustMutatef("updateWheel", "", `wheelId: %q, `+slicesFormat, wheelID, 6)
}
