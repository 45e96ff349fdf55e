package activity

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/sampling"
)

// The limits of an offer.
const (
	MaxEntryPrice       = 1_000_000_000
	MaxEntriesPerMember = 10_000
)

// EntryOffer holds the terms on which an activity sells entries.
type EntryOffer struct {
	// ID is the activity id.
	ID                                int64
	ActivityName, ActivityDescription string
	Price                             int64
	MaxPerMember                      int
}

// EntryOfferPage is a page of offers.
type EntryOfferPage = pagination.Page[*EntryOffer]

const (
	// An offer is suspended while the method is MANUAL, which ignores weights.
	offerTables  = ` FROM entry_offer o JOIN activity a ON a.id = o.activity_id AND a.method <> 'MANUAL' `
	selectOffers = `SELECT a.id, a.name, a.description, o.price, o.max_per_member` + offerTables
)

// EntrySales sells entries for points, and refunds the entries that no draw includes.
type EntrySales struct {
	store        *Store
	participants *ParticipantStore
	members      *member.Store
}

// NewEntrySales returns an EntrySales that posts payments and refunds to ledger.
func NewEntrySales(store *Store, participants *ParticipantStore, members *member.Store) *EntrySales {
	return &EntrySales{store: store, participants: participants, members: members}
}

// SetPrice creates or updates an activity's offer. A nil price deletes it.
func (s *EntrySales) SetPrice(ctx context.Context, activityID int64, price *int64, maxPerMember int) (*Activity, error) {
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		if price == nil {
			tx.Queue(`DELETE FROM entry_offer WHERE activity_id = $1`, a.ID)
			return nil
		}
		validationErrs := []error{a.RequireOpen()}
		if a.Rehearsal {
			validationErrs = append(validationErrs, apperror.NewInvalidInputError("activityId", "REHEARSAL_SALE", "A rehearsal cannot sell entries, since the points would be real."))
		}
		if a.Method == sampling.Manual {
			validationErrs = append(validationErrs, apperror.NewInvalidInputError("activityId", "MANUAL_SALE",
				"A MANUAL activity cannot sell entries, since the organiser names its winners."))
		}
		if *price < 1 || *price > MaxEntryPrice {
			validationErrs = append(validationErrs, apperror.NewInvalidInputError("price", "OUT_OF_RANGE", "price must be from {min} to {max} points.", 1, MaxEntryPrice))
		}
		if maxPerMember < 1 || maxPerMember > MaxEntriesPerMember {
			validationErrs = append(validationErrs, apperror.NewRangeError("maxPerMember", 1, MaxEntriesPerMember))
		}
		if err := errors.Join(validationErrs...); err != nil {
			return err
		}
		tx.Queue(`
			INSERT INTO entry_offer (activity_id, price, max_per_member) VALUES ($1, $2, $3)
			ON CONFLICT (activity_id) DO UPDATE SET price = $2, max_per_member = $3`, a.ID, price, maxPerMember)
		return nil
	})
}

// copyEntryOffer copies source's offer to target, unless target is a rehearsal.
func copyEntryOffer(tx *db.Tx, source, target *Activity) {
	if !target.Rehearsal {
		tx.Queue(`
			INSERT INTO entry_offer (activity_id, price, max_per_member)
			SELECT $2, price, max_per_member FROM entry_offer WHERE activity_id = $1`, source.ID, target.ID)
	}
}

// LoadEntryOffers returns the offers that exist for activityIDs.
func LoadEntryOffers(ctx context.Context, q db.Querier, activityIDs []int64) (map[int64]*EntryOffer, error) {
	offers, err := db.QueryRowsByKey(ctx, q, func(o *EntryOffer) int64 { return o.ID }, selectOffers+`WHERE a.id = ANY ($1)`, activityIDs)
	return offers, wrapError(err, "load entry offers")
}

// ListOffers returns a page of the offers of running activities, newest first.
func (s *EntrySales) ListOffers(ctx context.Context, request pagination.Request) (*EntryOfferPage, error) {
	const whereRunning = `WHERE a.status = 'RUNNING'`
	return pagination.List[*EntryOffer, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*EntryOffer, error) {
			return db.QueryRows(ctx, s.store.db, pgx.RowToAddrOfStructByPos[EntryOffer],
				selectOffers+whereRunning+` AND ($1::bigint IS NULL OR a.id < $1) ORDER BY a.id DESC LIMIT $2`, after, limit)
		},
		GetKey: func(o *EntryOffer) int64 { return o.ID },
		Count:  db.NewCountQuery(s.store.db, `SELECT count(*)`+offerTables+whereRunning),
	}.FetchPage(ctx, request)
}
