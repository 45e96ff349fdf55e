package privacy

import (
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/access/audit"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/directory"
	"luckyday/internal/draws/registration"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/cohortgift"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/apperror"
)

var errConcurrentEntry = apperror.New(apperror.Unavailable, "The person entered an activity just now, so nothing was erased. Try again.")

// Erase removes the personal data of subject, in one transaction.
func (p *RequestProcessor) Erase(ctx context.Context, subject Subject) (*RecordCounts, error) {
	if err := member.WaitForBulkReferences(ctx, p.db); err != nil {
		return nil, err
	}
	return db.RunTxWithResult(ctx, p.db, func(tx *db.Tx) (*RecordCounts, error) {
		activity.BlockCopies(tx)
		records, err := subject.findRecords(ctx, tx)
		if err != nil {
			return nil, err
		}
		return p.eraseRecords(ctx, tx, records)
	})
}

func (p *RequestProcessor) eraseRecords(ctx context.Context, tx *db.Tx, records recordIDs) (*RecordCounts, error) {
	// Joining as a roster row does not link the row to the member, but its delivery details are the member's data.
	heldParticipantIDs, err := registration.ListHeldParticipantIDs(ctx, tx, records.memberNumbers)
	if err != nil {
		return nil, err
	}
	// Activities are locked before members. Once they are locked, the subject cannot win or claim again.
	if err := p.participants.LockActivities(ctx, tx, slices.Concat(records.participantIDs, heldParticipantIDs)); err != nil {
		return nil, err
	}
	if err := records.lockAndCheckLinks(ctx, tx); err != nil {
		return nil, err
	}
	records.queueTombstones(tx)
	winCount, err := p.eraseParticipants(ctx, tx, records.participantIDs)
	if err != nil {
		return nil, err
	}
	if _, err := activity.RevokeClaims(ctx, tx, heldParticipantIDs); err != nil {
		return nil, err
	}
	for _, id := range records.personIDs {
		directory.Erase(tx, id)
	}
	if err := p.eraseMembers(ctx, tx, records.memberNumbers); err != nil {
		return nil, err
	}
	return new(records.countByKind(winCount)), p.participants.SyncUnlinkedParticipants(ctx, tx, heldParticipantIDs)
}

func (p *RequestProcessor) eraseParticipants(ctx context.Context, tx *db.Tx, ids []int64) (winCount int, err error) {
	if err := p.participants.Erase(ctx, tx, ids); err != nil {
		return 0, err
	}
	winnerIDs, err := activity.RevokeClaims(ctx, tx, ids)
	if err != nil {
		return 0, err
	}
	registration.EraseGuests(tx, ids)
	notification.ErasePerson(tx, 0, winnerIDs)
	return len(winnerIDs), nil
}

// lockAndCheckLinks locks the person and member rows, which blocks new participants from linking to them. It
// returns errConcurrentEntry if a participant was linked after findRecords, because that row would keep its
// name.
func (r recordIDs) lockAndCheckLinks(ctx context.Context, tx *db.Tx) error {
	tx.Queue(`SELECT FROM person WHERE id = ANY ($1) ORDER BY id FOR UPDATE`, r.personIDs)
	member.QueueBlockReferences(tx, r.memberNumbers...)
	linked, err := r.addLinkedRecords(ctx, tx)
	if err == nil && linked.countTotal() > r.countTotal() {
		return errConcurrentEntry
	}
	return err
}

func (p *RequestProcessor) eraseMembers(ctx context.Context, tx *db.Tx, numbers []int64) error {
	members, err := p.members.LockByNumbers(ctx, tx, numbers...)
	if err != nil {
		return err
	}
	for _, m := range members {
		if err := points.SettleBeforeErasure(ctx, p.members, tx, m); err != nil {
			return err
		}
		audit.EraseMember(tx, m.ID)
		campaign.EraseMember(tx, m.Number)
		cohortgift.EraseMember(tx, m.Number)
		gift.EraseMember(tx, m.Number)
		notification.ErasePerson(tx, m.Number, nil)
		points.EraseMember(tx, m.Number)
		task.EraseMember(tx, m.Number)
		wheel.EraseMember(tx, m.Number)
		p.members.Erase(ctx, tx, m)
		if err := points.CloseLedger(ctx, tx, m); err != nil {
			return err
		}
	}
	return nil
}
