// Package access_test tests authentication, authorization, request limits and the GraphQL transports.
package access_test

import (
	"fmt"

	"luckyday/e2e/fixture"
)

const setClockMutation = `mutation { setClock(input: {}) { now userErrors { code } } }`

// createPublishedActivity returns a published activity with one tier that has a seat for each guest.
func createPublishedActivity(server *fixture.Server, guestCount int) *fixture.Activity {
	return server.NewAdminClient().CreateActivity(fixture.ActivityOptions{Seats: []int{guestCount}}).AddGuests(guestCount).Publish()
}

// formatBoardSubscription returns a drawResults subscription to activity that selects selection.
func formatBoardSubscription(activity *fixture.Activity, selection string) string {
	return fmt.Sprintf(`subscription { drawResults(boardKey: %q) { %s } }`, activity.BoardKey, selection)
}

// lockSiteRow blocks setClockMutation, which updates that row, until the lock is released.
func lockSiteRow(server *fixture.Server) *fixture.RowLock {
	return server.LockRows(`SELECT FROM site FOR UPDATE`)
}
