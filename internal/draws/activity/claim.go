package activity

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/prizes/award"
)

// ClaimStatus is the fulfilment state of a win.
type ClaimStatus string

// The statuses of a claim.
const (
	ClaimUnclaimed  ClaimStatus = "UNCLAIMED"
	ClaimClaimed    ClaimStatus = "CLAIMED"
	ClaimHandedOver ClaimStatus = "HANDED_OVER"
	ClaimForfeited  ClaimStatus = "FORFEITED"
	ClaimVoided     ClaimStatus = "VOIDED"
)

// Claim is the view of a win for its winner and the staff. It includes the secret claim token.
type Claim struct {
	// ID is the winner id.
	ID            int64       `json:"id"`
	ActivityID    int64       `json:"activityId"`
	ParticipantID int64       `json:"-"`
	PrizeID       int64       `json:"-"`
	Status        ClaimStatus `json:"status"`
	WinnerName    string      `json:"-"`
	ActivityName  string      `json:"activityName"`
	TierName      string      `json:"tierName"`
	PrizeName     string      `json:"prizeName"`
	Token         string      `json:"-"`
	WonAt         time.Time   `json:"wonAt"`
	Deadline      *time.Time  `json:"-"`
	Rehearsal     bool        `json:"-"`
	// Loss is nil while the winner holds the seat.
	Loss *ClaimLoss `json:"-"`
	award.Award
}

// ClaimLoss is how and why a winner lost their seat.
type ClaimLoss struct {
	Voided bool    `json:"voided"`
	Reason *string `json:"reason"`
}

func (c *Claim) isOverdueAt(instant time.Time) bool {
	return c.Deadline != nil && !instant.Before(*c.Deadline)
}

// Path returns the URL path of the private claim link.
func (c *Claim) Path() string { return "/claim/" + c.Token }

// ClaimPage is a page of claims.
type ClaimPage = pagination.Page[*Claim]

const (
	claimStatusSQL = `CASE WHEN w.status = 'WON' THEN 'UNCLAIMED' WHEN w.status <> 'CLAIMED' THEN w.status
		WHEN c.handed_over_at IS NULL THEN 'CLAIMED' ELSE 'HANDED_OVER' END`

	claimTables = `
		FROM winner w JOIN tier t ON t.id = w.tier_id
		LEFT JOIN claim c ON c.winner_id = w.id
		LEFT JOIN claim_deadline d ON ` + hasDeadlineSQL + ` `
	selectClaims = `
		SELECT w.id, w.activity_id, w.participant_id, t.prize_id, ` + claimStatusSQL + `, w.name, w.activity_name, w.tier_name,
			w.prize_name, w.claim_token, w.won_at, ` + claimDeadlineSQL + `,
			(SELECT rehearsal FROM activity WHERE id = w.activity_id),
			CASE WHEN w.lost_seq IS NOT NULL THEN json_build_object('voided', w.status = 'VOIDED', 'reason', w.reason) END,
			c.delivery, c.claimed_at, c.handed_over_at, coalesce(c.claimed_by_hand_over, false), coalesce(c.paid, false)` + claimTables

	wonByMemberSQL = `w.participant_id IN (
		SELECT p.id FROM participant p JOIN activity a ON a.id = p.activity_id WHERE p.member_number = $1 AND NOT a.rehearsal)`
)

// LoadClaimByToken returns the claim with the given token, or nil.
func LoadClaimByToken(ctx context.Context, q db.Querier, token string) (*Claim, error) {
	return db.GetFirst(queryClaims(ctx, q, `w.claim_token = $1`, token))
}

// LoadClaims returns the claims that exist among winnerIDs.
func LoadClaims(ctx context.Context, q db.Querier, winnerIDs []int64) (map[int64]*Claim, error) {
	claims, err := db.QueryRowsByKey(ctx, q, func(c *Claim) int64 { return c.ID }, selectClaims+`WHERE w.id = ANY ($1)`, winnerIDs)
	return claims, wrapError(err, "load claims")
}

// LoadClaimsByParticipant returns each participant's claims, oldest first.
func LoadClaimsByParticipant(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64][]*Claim, error) {
	claims, err := queryClaims(ctx, q, `w.participant_id = ANY($1) ORDER BY w.id`, participantIDs)
	byParticipant := map[int64][]*Claim{}
	for _, claim := range claims {
		byParticipant[claim.ParticipantID] = append(byParticipant[claim.ParticipantID], claim)
	}
	return byParticipant, err
}

// ListClaims returns a page of an activity's claims in selection order, whose winner name contains search. A
// nil status matches every status.
func ListClaims(ctx context.Context, q db.Querier, activityID int64, search string, status *ClaimStatus, request pagination.Request) (*ClaimPage, error) {
	const filterSQL = `w.activity_id = $1 AND ($2::text IS NULL OR $2 = ` + claimStatusSQL + `) AND strpos(lower(w.name), lower($3)) > 0`
	return listClaimPage(ctx, q, filterSQL, `w.id > coalesce($4::bigint, 0) ORDER BY w.id LIMIT $5`, request, activityID, status, strings.TrimSpace(search))
}

// ListMemberClaims returns a page of a member's claims, newest first, excluding rehearsals.
func ListMemberClaims(ctx context.Context, q db.Querier, number int64, request pagination.Request) (*ClaimPage, error) {
	return listClaimPage(ctx, q, wonByMemberSQL, `($2::bigint IS NULL OR w.id < $2) ORDER BY w.id DESC LIMIT $3`, request, number)
}

// listClaimPage returns a page of the claims that match filterSQL. pagingSQL takes the cursor and the limit as
// the two parameters after args.
func listClaimPage(ctx context.Context, q db.Querier, filterSQL, pagingSQL string, request pagination.Request, args ...any) (*ClaimPage, error) {
	return pagination.List[*Claim, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Claim, error) {
			return queryClaims(ctx, q, filterSQL+` AND `+pagingSQL, append(args, after, limit)...)
		},
		GetKey: func(claim *Claim) int64 { return claim.ID },
		Count:  db.NewCountQuery(q, `SELECT count(*)`+claimTables+`WHERE `+filterSQL, args...),
	}.FetchPage(ctx, request)
}

func queryClaims(ctx context.Context, q db.Querier, where string, args ...any) ([]*Claim, error) {
	claims, err := db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Claim], selectClaims+`WHERE `+where, args...)
	return claims, wrapError(err, "query claims")
}
