package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"luckyday/bench/peers/gqlgen/generated"
)

// The rules that the benchmark sets in Luckyday.
const signInPoints, makeUpPrice, taskPoints = 10, 20, 5

var errAlreadySignedIn = errors.New("ALREADY_SIGNED_IN")

type resolver struct {
	pool   *pgxpool.Pool
	signIn func(ctx context.Context, member string, today time.Time) (memberState, error)
	now    atomic.Int64

	mu     sync.Mutex
	boards map[chan *generated.DrawEvent]struct{}
}

func (r *resolver) Query() generated.QueryResolver               { return r }
func (r *resolver) Mutation() generated.MutationResolver         { return r }
func (r *resolver) Subscription() generated.SubscriptionResolver { return r }

func (r *resolver) getToday() time.Time {
	return time.Unix(r.now.Load(), 0).UTC().Truncate(24 * time.Hour)
}

func (r *resolver) SetClock(_ context.Context, input generated.SetClockInput) (*generated.SetClockPayload, error) {
	now, err := time.Parse(time.RFC3339, *input.Now)
	r.now.Store(now.Unix())
	return &generated.SetClockPayload{Now: *input.Now}, err
}

func (r *resolver) Me(ctx context.Context) (*generated.Member, error) {
	id, err := getCallerID(ctx)
	if err != nil {
		return nil, err
	}
	today := r.getToday()
	state, err := r.queryMember(ctx, readStatement, id, today, getFirstOfMonth(today))
	return state.toMember(ctx, id, today), err
}

func (r *resolver) SignIn(ctx context.Context, _ generated.SignInInput) (*generated.SignInPayload, error) {
	id, err := getCallerID(ctx)
	if err != nil {
		return nil, err
	}
	today := r.getToday()
	state, err := r.signIn(ctx, id, today)
	return newSignInPayload(state.toMember(ctx, id, today), today, generated.LedgerKindSignIn, signInPoints), err
}

func (r *resolver) RetroactiveSignIn(ctx context.Context, input generated.RetroactiveSignInInput) (*generated.SignInPayload, error) {
	id, err := getCallerID(ctx)
	if err != nil {
		return nil, err
	}
	day, err := time.Parse(time.DateOnly, input.Date)
	if err != nil {
		return nil, err
	}
	today := r.getToday()
	state, err := r.queryMember(ctx, makeUpStatement, id, today, getFirstOfMonth(day), getDayBit(day), makeUpPrice, day)
	return newSignInPayload(state.toMember(ctx, id, today), day, generated.LedgerKindRetroactiveSignIn, -makeUpPrice), err
}

func newSignInPayload(member *generated.Member, day time.Time, kind generated.LedgerKind, amount int) *generated.SignInPayload {
	date := day.Format(time.DateOnly)
	return &generated.SignInPayload{
		Date: &date, Member: member, Calendar: member.Calendar,
		Entries: []*generated.LedgerEntry{{ID: member.ID + date, Kind: kind, Amount: amount}},
	}
}

func (r *resolver) GrantPoints(ctx context.Context, input generated.GrantPointsInput) (*generated.PointsPayload, error) {
	return r.postPoints(ctx, input.MemberID, input.IdempotencyKey, input.Amount, generated.LedgerKindGrant, input.Reason)
}

func (r *resolver) SpendPoints(ctx context.Context, input generated.SpendPointsInput) (*generated.PointsPayload, error) {
	return r.postPoints(ctx, input.MemberID, input.IdempotencyKey, -input.Amount, generated.LedgerKindSpend, input.Reason)
}

func (r *resolver) postPoints(ctx context.Context, member, key string, amount int, kind generated.LedgerKind, reason string) (*generated.PointsPayload, error) {
	entryID, balance, err := r.postEntry(ctx, postStatement, member, key, amount, string(kind), reason)
	return &generated.PointsPayload{
		Entry: &generated.LedgerEntry{ID: entryID, Kind: kind, Amount: amount}, Member: &generated.Member{ID: member, Balance: balance},
	}, err
}

func (r *resolver) ReportTaskProgress(ctx context.Context, input generated.ReportTaskProgressInput) (*generated.TaskProgressPayload, error) {
	member := *input.MemberID
	entryID, balance, err := r.postEntry(ctx, reportStatement, member, input.IdempotencyKey, taskPoints, input.TaskID)
	return &generated.TaskProgressPayload{
		Progress: &generated.TaskProgress{ID: member + ":" + input.TaskID, Count: 1, Status: generated.TaskStatusRewarded},
		Entry:    &generated.LedgerEntry{ID: entryID, Amount: taskPoints},
		Member:   &generated.Member{ID: member, Balance: balance},
	}, err
}

func (r *resolver) DrawResults(ctx context.Context, _ string) (<-chan *generated.DrawEvent, error) {
	events := make(chan *generated.DrawEvent, 16)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.boards[events] = struct{}{}
	context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.boards, events)
	})
	return events, nil
}

func (r *resolver) publish(w http.ResponseWriter, request *http.Request) {
	var event generated.DrawEvent
	if err := json.NewDecoder(request.Body).Decode(&event); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for board := range r.boards {
		board <- &event
	}
}
