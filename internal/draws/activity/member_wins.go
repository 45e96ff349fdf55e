package activity

import (
	"context"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// FindMembersWithWins returns the set of member numbers that have a win of any status. Most members have
// none, and need not pay for planning the query of ListMemberClaims.
func FindMembersWithWins(ctx context.Context, database *db.DB, numbers []int64) (map[int64]bool, error) {
	winnerNumbers, err := db.QueryRows(ctx, database.WithIndexScans(), pgx.RowTo[int64], `
		SELECT member_number FROM participant p
		WHERE member_number = ANY ($1) AND (SELECT true FROM winner WHERE participant_id = p.id LIMIT 1)`, numbers)
	hasWins := make(map[int64]bool, len(winnerNumbers))
	for _, number := range winnerNumbers {
		hasWins[number] = true
	}
	return hasWins, wrapError(err, "find members with wins")
}
