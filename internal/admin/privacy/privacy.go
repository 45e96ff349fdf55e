// Package privacy exports and erases one person's data. It finds the person's records, and delegates exporting
// and erasing them to the packages that own the tables.
package privacy

import (
	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
)

// RequestProcessor executes personal data export and erasure requests.
type RequestProcessor struct {
	db           *db.DB
	members      *member.Store
	participants *activity.ParticipantStore
}

// NewRequestProcessor returns a RequestProcessor.
func NewRequestProcessor(database *db.DB, members *member.Store, participants *activity.ParticipantStore) *RequestProcessor {
	return &RequestProcessor{db: database, members: members, participants: participants}
}

// Subject identifies one person. At least one field must be set.
type Subject struct {
	MemberID                *string
	PersonID, ParticipantID *int64
	Email                   *string
}

// RecordCounts counts a person's records.
type RecordCounts struct{ Members, People, Participants, Wins int }
