// Package deadletter resolves the ids in a dead letter's payload to names that an admin recognizes.
package deadletter

import (
	"context"
	"fmt"

	"luckyday/db"
)

// Subject is what a dead letter's job was about. A field is nil if it does not apply or its row was deleted.
type Subject struct {
	DeadLetterID int64
	ActivityID   *int64
	ActivityName *string
	WinnerName   *string
	WebhookID    *int64
	WebhookURL   *string
	MemberID     *string
}

// LoadSubjects returns the subjects of the dead letters with the given ids.
func LoadSubjects(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Subject, error) {
	// The payload is matched as text, because a dead letter may hold malformed JSON.
	subjects, err := db.QueryRowsByKey(ctx, q, func(s *Subject) int64 { return s.DeadLetterID }, `
		SELECT d.id, activity.id, activity.name, winner.name, webhook.id, webhook.url, member.id FROM dead_letter d
		LEFT JOIN draw ON draw.id = substring(d.payload FROM '"draw": "(\d{1,18})"')::bigint AND d.kind IS NOT NULL
		LEFT JOIN webhook ON webhook.id = substring(d.payload FROM '"webhook": (\d{1,18})')::bigint AND d.kind IS NOT NULL
		LEFT JOIN notification n ON n.id = substring(d.payload FROM '"notification": (\d{1,18})')::bigint AND d.kind IS NOT NULL
		LEFT JOIN winner ON winner.id = n.winner_id
		LEFT JOIN member ON member.number = n.member
		LEFT JOIN activity ON activity.id = coalesce(draw.activity_id, winner.activity_id)
		WHERE d.id = ANY ($1)`, ids)
	if err != nil {
		return nil, fmt.Errorf("load subjects of dead letters: %w", err)
	}
	return subjects, nil
}
