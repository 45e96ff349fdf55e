package activity

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/prizes/award"
)

// ClaimStore updates and exports claims. Each update holds the activity's lock, so it cannot race with a forfeit.
type ClaimStore struct {
	store   *Store
	members *member.Store
}

// NewClaimStore returns a ClaimStore.
func NewClaimStore(store *Store, members *member.Store) *ClaimStore {
	return &ClaimStore{store: store, members: members}
}

// ClaimRequest identifies a win by Token, or by WinnerID if the caller is the winner or an admin.
type ClaimRequest struct {
	Token    *string
	WinnerID *int64
	// Delivery is nil to keep the stored details.
	Delivery *award.Delivery
}

// Claim claims a prize, or updates the delivery details of a prize that is not yet handed over.
func (s *ClaimStore) Claim(ctx context.Context, caller auth.Caller, request ClaimRequest) (*Claim, error) {
	realArrivalTime := time.Now()
	lookup, err := request.buildLookup(caller)
	if err == nil && request.Delivery != nil {
		err = request.Delivery.Validate()
	}
	if err != nil {
		return nil, err
	}
	currentSettings, err := s.store.settings.GetCurrentSnapshot(ctx, s.store.db)
	if err != nil {
		return nil, err
	}
	arrivedAt := currentSettings.ToCalendarTime(realArrivalTime).Truncate(time.Microsecond)
	claim, err := lookup.load(ctx, s.store.db)
	if err != nil {
		return nil, err
	}
	// The waiver commits before the wait for the activity's lock, so no instance forfeits the win meanwhile.
	if claim.Deadline != nil && !claim.isOverdueAt(arrivedAt) {
		if err := waiveDeadline(ctx, s.store.db, claim.ID); err != nil {
			return nil, err
		}
	}
	return s.updateClaim(ctx, claim.ActivityID, lookup, func(tx *db.Tx, a *Activity, claim *Claim) error {
		if claim.isOverdueAt(arrivedAt) {
			return apperror.NewUserError(award.ClaimClosed, "CLAIM_DEADLINE_PASSED", "The time to claim this prize has run out.")
		}
		if err := claim.Claim(request.Delivery, arrivedAt); err != nil {
			return err
		}
		return s.payPrize(ctx, tx, a, claim)
	})
}

// SetHandedOver records the hand-over of a prize, or restores the state before it.
func (s *ClaimStore) SetHandedOver(ctx context.Context, winnerID int64, handedOver bool) (*Claim, error) {
	lookup := newWinnerClaimLookup(winnerID)
	claim, err := lookup.load(ctx, s.store.db)
	if err != nil {
		return nil, err
	}
	return s.updateClaim(ctx, claim.ActivityID, lookup, func(tx *db.Tx, a *Activity, claim *Claim) error {
		if handedOver {
			err := s.payPrize(ctx, tx, a, claim)
			claim.HandOver(a.Now)
			return err
		}
		if claim.IsPaid {
			return award.ErrPaid
		}
		if claim.IsClaimedByHandOver {
			// The winner could not claim while the prize was marked, so a deadline that passed meanwhile is waived.
			tx.Queue(`UPDATE winner w SET deadline_waived = true FROM claim_deadline d
				WHERE w.id = $1 AND d.activity_id = w.activity_id AND `+claimDeadlineSQL+` <= $2`, claim.ID, a.Now)
		}
		claim.UndoHandOver()
		return nil
	})
}

// claimLookup is the condition that selects one claim, and the error to return if none matches.
type claimLookup struct {
	where       string
	args        []any
	notFoundErr error
}

func newWinnerClaimLookup(winnerID int64) claimLookup {
	return claimLookup{`w.id = $1`, []any{winnerID}, apperror.NewNotFoundError("winnerId", "win")}
}

func (r ClaimRequest) buildLookup(caller auth.Caller) (claimLookup, error) {
	switch {
	case (r.Token == nil) == (r.WinnerID == nil):
		return claimLookup{}, apperror.NewInvalidInputError("token", "CLAIM_IDENTIFIER_REQUIRED", "Give either token or winnerId.")
	case r.Token != nil:
		return claimLookup{`w.claim_token = $1`, []any{*r.Token}, apperror.NewUserError(apperror.NotFound, "INVALID_CLAIM_LINK", "This claim link is not valid.").WithFieldPath("token")}, nil
	case caller.HasAnyRole(auth.RoleAdmin):
		return newWinnerClaimLookup(*r.WinnerID), nil
	case caller.MemberID == "":
		return claimLookup{}, apperror.New(apperror.Unauthenticated, "Sign in, or claim with the token from the private link.")
	}
	// Another member's win is reported as not found.
	lookup := newWinnerClaimLookup(*r.WinnerID)
	lookup.where += ` AND EXISTS (
		SELECT FROM participant p JOIN member m ON m.number = p.member_number WHERE p.id = w.participant_id AND m.id = $2)`
	lookup.args = append(lookup.args, caller.MemberID)
	return lookup, nil
}

func (l claimLookup) load(ctx context.Context, q db.Querier) (*Claim, error) {
	claim, err := db.GetFirst(queryClaims(ctx, q, l.where, l.args...))
	if err == nil && claim == nil {
		return nil, l.notFoundErr
	}
	return claim, err
}

// updateClaim locks the claim's activity, calls update, and saves the award and the status of the win.
func (s *ClaimStore) updateClaim(ctx context.Context, activityID int64, lookup claimLookup, update func(*db.Tx, *Activity, *Claim) error) (*Claim, error) {
	return runWithLock(ctx, s.store, byActivityID, activityID, func(tx *db.Tx, a *Activity) (*Claim, error) {
		// The win may have been forfeited, or its token replaced, during the lock wait.
		claim, err := lookup.load(ctx, tx)
		switch {
		case err != nil:
			return nil, err
		case claim.Status == ClaimForfeited:
			return nil, apperror.NewUserError(award.ClaimClosed, "WIN_FORFEITED", "This win was forfeited, so its prize can no longer be claimed.")
		case claim.Status == ClaimVoided:
			return nil, apperror.NewUserError(award.ClaimClosed, "WIN_VOIDED", "This win's draw was voided, so it holds no seat.")
		}
		wasClaimed := claim.ClaimedAt != nil
		if err := update(tx, a, claim); err != nil {
			return nil, err
		}
		if isClaimed := claim.ClaimedAt != nil; isClaimed != wasClaimed {
			s.setWinClaimed(ctx, tx, a, claim.ID, isClaimed)
		}
		s.store.notifyEntries(ctx, tx, claim.ParticipantID)
		claim.Save(tx, claim.ID)
		return lookup.load(ctx, tx)
	})
}

// RevokeClaims replaces the claim tokens of the wins of participantIDs, erases their delivery details, and
// returns the winner ids. Their activities must be locked.
func RevokeClaims(ctx context.Context, tx *db.Tx, participantIDs []int64) ([]int64, error) {
	winnerIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `UPDATE winner SET claim_token = DEFAULT WHERE participant_id = ANY ($1) RETURNING id`, participantIDs)
	if err != nil {
		return nil, fmt.Errorf("replace claim tokens: %w", err)
	}
	award.EraseDeliveries(tx, winnerIDs)
	return winnerIDs, nil
}

// setWinClaimed switches a win of a locked activity between WinnerWon and WinnerClaimed.
func (s *ClaimStore) setWinClaimed(ctx context.Context, tx *db.Tx, a *Activity, winnerID int64, isClaimed bool) {
	status := WinnerWon
	if isClaimed {
		status = WinnerClaimed
		journal.EmitEvents(tx, journal.Event{Kind: journal.WinClaimed, Subject: winnerID})
	}
	tx.Queue(`UPDATE winner SET status = $2 WHERE id = $1`, winnerID, status)
	s.store.publishThrottledChange(ctx, tx, a)
	s.store.invalidateWinnersCache(ctx, tx, a)
}
