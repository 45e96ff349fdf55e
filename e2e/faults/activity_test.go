//go:build unix

package faults_test

import (
	"fmt"

	"luckyday/e2e/fixture"
)

// createPublishedActivity returns an activity with one tier that has enough seats for a test to draw
// in a loop. Its guests have no contact details.
func createPublishedActivity(admin *fixture.Client) *fixture.Activity {
	const seatCount = 2000
	guests := make([]vars, seatCount)
	for i := range guests {
		guests[i] = vars{"ref": fmt.Sprint("g", i), "name": fmt.Sprint("Guest ", i)}
	}
	return admin.CreateActivity(fixture.ActivityOptions{Seats: []int{seatCount}}).AddParticipants(guests...).Publish()
}
