package registration

import (
	"context"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/batch"
)

// The user error codes of a join.
const (
	ListLocked     apperror.Code = "JOINING_LOCKED"
	ListFull       apperror.Code = "JOINING_FULL"
	SignInRequired apperror.Code = "SIGN_IN_REQUIRED"
	NotOnRoster    apperror.Code = "NOT_ON_ROSTER"
	AlreadyJoined  apperror.Code = "ALREADY_JOINED"
)

var errJoinKeyNotFound = apperror.NewUserError(apperror.NotFound, "INVALID_JOIN_LINK",
	"This link is not valid. It may have been replaced, or the activity is not published yet.").WithFieldPath("joinKey")

// joinQueue batches the requests for one join key. Many guests scan the QR code at the same time and every
// join needs the activity's lock, so the waiting requests share one transaction.
type joinQueue = batch.Queue[joinRequest, *joinRequest]

// joinRequest is one Request with its state during batch processing.
type joinRequest struct {
	Request
	memberID   string
	deviceHash []byte

	memberNumber int64
	// linkedParticipantID is the participant already linked to the member, or 0.
	linkedParticipantID int64
	// validationErr reports missing or invalid details. It applies only if the caller has no entry yet.
	validationErr error
	// openListRef is the ref that the request would create on an open list.
	openListRef string

	// The result is either userErr, or participant and its entry.
	userErr     error
	participant *participantHandle
	entry       *activity.Entry
}

// participantHandle identifies a participant. A new participant has only a ref until saveDecisions sets id.
type participantHandle struct {
	id  int64
	ref string
}

// Join returns the entry that the device or the member holds, and creates it if there is none. memberID is
// empty for a guest.
func (r *Registrar) Join(ctx context.Context, memberID string, request Request) (*activity.Entry, error) {
	if err := request.normalize(); err != nil {
		return nil, err
	}
	queue, err := r.getJoinQueue(ctx, request.JoinKey)
	if err != nil {
		return nil, err
	}
	processed, err := queue.Do(ctx, joinRequest{Request: request, memberID: memberID, deviceHash: hashDeviceKey(request.DeviceKey)})
	if err != nil {
		return nil, err
	}
	return processed.entry, processed.userErr
}

func (r *Registrar) getJoinQueue(ctx context.Context, key string) (*joinQueue, error) {
	if queue, ok := r.joinQueues.Load(key); ok {
		return queue.(*joinQueue), nil
	}
	invitation, err := r.LoadInvitation(ctx, key, false)
	if err != nil {
		return nil, err
	}
	if invitation == nil {
		return nil, errJoinKeyNotFound
	}
	queue, _ := r.joinQueues.LoadOrStore(key, batch.NewTxQueue(r.db, func(ctx context.Context, tx *db.Tx, inputs []joinRequest) ([]*joinRequest, error) {
		// Each attempt works on copies, so that a rolled back attempt leaves no state in a request.
		requests := make([]*joinRequest, len(inputs))
		for i, input := range inputs {
			requests[i] = &input
		}
		return requests, r.processJoins(ctx, tx, invitation.ActivityID, key, requests)
	}, isActivityError))
	return queue.(*joinQueue), nil
}

// isActivityError reports whether err concerns the activity, and therefore every request of a batch.
func isActivityError(err error) bool {
	return apperror.HasCode(err, apperror.NotFound) || apperror.HasCode(err, apperror.Unavailable)
}

// processJoins decides and stores a batch of requests in a fixed number of statements.
func (r *Registrar) processJoins(ctx context.Context, tx *db.Tx, activityID int64, key string, requests []*joinRequest) error {
	a, err := r.activities.Lock(ctx, tx, activityID)
	if err != nil {
		return err
	}
	s, err := loadActivitySettings(ctx, tx, activityID)
	if err != nil {
		return err
	}
	if s.Key != key {
		r.joinQueues.Delete(key)
		return errJoinKeyNotFound
	}
	joins := &joinBatch{activity: a, settings: s}
	if err := joins.loadState(ctx, tx, requests); err != nil {
		return err
	}
	for _, request := range requests {
		request.userErr = joins.decideJoin(request)
	}
	if err := joins.saveDecisions(ctx, tx, r.participants); err != nil {
		return err
	}
	r.db.RefreshStatistics(ctx, tx, r.log, "guest (activity_id, member_number)", s.Joins-len(joins.accepted), s.Joins)

	var ids []int64
	for _, request := range requests {
		if request.participant != nil {
			ids = append(ids, request.participant.id)
		}
	}
	entries, err := activity.LoadEntries(ctx, tx, ids)
	for _, request := range requests {
		if request.participant != nil {
			request.entry = entries[request.participant.id]
		}
	}
	return err
}
