package notification

import (
	"context"
	"fmt"

	"luckyday/db"
)

// Win contains the data about a winner that notifications and webhooks use. Unknown string fields are
// empty.
type Win struct {
	ID           int64  `json:"winnerId,string"`
	DrawID       int64  `json:"drawId,string"`
	ActivityID   int64  `json:"activityId,string"`
	ActivityName string `json:"activityName"`
	TierName     string `json:"tierName"`
	PrizeID      int64  `json:"prizeId,string"`
	PrizeName    string `json:"prizeName"`
	Rehearsal    bool   `json:"rehearsal"`
	Ref          string `json:"participantRef"`
	Name         string `json:"name"`
	MemberID     string `json:"memberId,omitempty"`

	Member                 int64  `json:"-"`
	HoldsSeat, IsVoided    bool   `json:"-"`
	Email, Phone, Language string `json:"-"`
	ClaimToken             string `json:"-"`
}

// LoadWins returns the wins with the given ids, keyed by ID. Unknown ids are omitted. Email and Phone
// come from the participant, else from the directory, else from the member.
func LoadWins(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Win, error) {
	wins, err := db.QueryRowsByKey(ctx, q, func(win *Win) int64 { return win.ID }, `
		SELECT w.id, w.draw_id, w.activity_id, w.activity_name, w.tier_name, tier.prize_id, w.prize_name, activity.rehearsal,
			p.ref, w.name, coalesce(member.id, ''), coalesce(member.number, 0), w.lost_seq IS NULL, w.status = 'VOIDED',
			coalesce(nullif(p.email, ''), nullif(person.email, ''), member.email, ''),
			coalesce(nullif(p.phone, ''), nullif(person.phone, ''), member.phone, ''),
			coalesce(member.language, ''), w.claim_token
		FROM winner w
			JOIN activity ON activity.id = w.activity_id
			JOIN tier ON tier.id = w.tier_id
			JOIN participant p ON p.id = w.participant_id
			LEFT JOIN person ON person.id = p.person_id
			LEFT JOIN member ON member.number = p.member_number
		WHERE w.id = ANY ($1)`, ids)
	if err != nil {
		return nil, fmt.Errorf("load wins: %w", err)
	}
	return wins, nil
}
