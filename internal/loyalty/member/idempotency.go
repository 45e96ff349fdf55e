package member

import (
	"context"
	"encoding/json"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
)

// ErrErased rejects the retry of a write whose member has been erased since.
var ErrErased = apperror.NewUserError(apperror.NotFound, "RETRY_AFTER_ERASURE",
	"This request was carried out before, and its member has been erased since.").WithFieldPath("idempotencyKey")

var (
	idempotencyKeys = &Table[idempotency.ID, *idempotency.Record]{Load: idempotency.LoadRecords, Save: idempotency.InsertRecords.Queue}
	existingNumbers = &Table[int64, bool]{Load: func(ctx context.Context, q db.Querier, numbers []int64) (map[int64]bool, error) {
		return db.QueryMap[int64, bool](ctx, q, `SELECT number, true FROM member WHERE number = ANY ($1)`, numbers)
	}}
)

// PrefetchKey requests the row that DecideOnce reads for key.
func PrefetchKey(m *LockedMember, key idempotency.Key) { idempotencyKeys.Prefetch(m, key.ID) }

// DecideOnce calls decide and stores its result as JSON under key. If key was used before, it returns
// the stored result instead, or ErrErased. The member's id must be part of key's scope or input.
func DecideOnce[Result any](m *LockedMember, key idempotency.Key, decide func() (Result, error)) (Result, error) {
	var result Result
	record, err := idempotencyKeys.Get(m, key.ID)
	if err != nil {
		return result, err
	}
	if record != nil {
		if err := record.Replay(key, &result); err != nil {
			return result, err
		}
		return result, m.checkSameMember(record.MemberNumber)
	}
	if result, err = decide(); err != nil {
		return result, err
	}
	record = &idempotency.Record{Key: key, MemberNumber: m.Number}
	record.Result, err = json.Marshal(result)
	idempotencyKeys.Put(m, key.ID, record)
	return result, err
}

// checkSameMember returns an error unless m is the member that had m.ID and number when a key was
// stored. number is 0 if the key does not record it.
func (m *LockedMember) checkSameMember(number int64) error {
	if number == 0 && m.isStored || number != 0 && number == m.Number {
		return nil
	}
	exists, err := existingNumbers.Get(m, number)
	switch {
	case err != nil:
		return err
	case exists:
		// The first attempt created the member, and committed after this transaction looked for it.
		return errMemberLocked
	}
	return ErrErased
}
