package privacy

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// Preview shows whom a request would reach, without their data.
type Preview struct {
	Reach   RecordCounts
	Records []Record
	// OtherMemberIDs are members who are not reached, although their profile has the subject's email.
	OtherMemberIDs []string
}

// Record identifies one member, directory entry or participant in human-readable form.
type Record struct {
	Name, Email *string
	// MemberID is set for a member, and ActivityName for a participant.
	MemberID, ActivityName *string
}

// Preview returns the records that Export and Erase would find for subject.
func (p *RequestProcessor) Preview(ctx context.Context, subject Subject) (*Preview, error) {
	ids, err := subject.findRecords(ctx, p.db)
	if err != nil {
		return nil, err
	}
	records, err := db.QueryRows(ctx, p.db, pgx.RowToStructByPos[Record], `
		SELECT name, email, member_id, activity_name FROM (
			SELECT 1, number, nullif(display_name, ''), nullif(email, ''), id, NULL FROM member WHERE number = ANY ($1)
			UNION ALL SELECT 2, id, name, email, NULL, NULL FROM person WHERE id = ANY ($2)
			UNION ALL SELECT 3, p.id, p.name, p.email, NULL, a.name FROM participant p JOIN activity a ON a.id = p.activity_id WHERE p.id = ANY ($3)
		) AS records (kind, id, name, email, member_id, activity_name) ORDER BY kind, id`, ids.memberNumbers, ids.personIDs, ids.participantIDs)
	if err != nil {
		return nil, fmt.Errorf("describe records: %w", err)
	}
	winCount, err := db.NewCountQuery(p.db, `SELECT count(*) FROM winner WHERE participant_id = ANY ($1)`, ids.participantIDs)(ctx)
	if err != nil {
		return nil, fmt.Errorf("count wins: %w", err)
	}
	otherMemberIDs, err := subject.listOtherMemberIDs(ctx, p.db, ids)
	return &Preview{Reach: ids.countByKind(winCount), Records: records, OtherMemberIDs: otherMemberIDs}, err
}
