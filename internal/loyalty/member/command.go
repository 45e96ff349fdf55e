package member

import (
	"context"
	"time"

	"luckyday/db"
	"luckyday/internal/access/auth"
)

// Command is a write to one member, with a result of type Result. It is the only way to modify a member.
type Command[Result any] struct {
	// MemberID names the member, who is created if the command is accepted.
	MemberID string
	// MemberNumber is the alternative to MemberID. If no member has this number, the command is
	// skipped: its Outcome is the zero value.
	MemberNumber int64
	// SharedRows are rows that commands of other members also modify, such as stock. They are locked
	// after the members, table by table. Only commands whose first row is in the same Table share a batch.
	SharedRows []SharedRow
	// Prefetch is optional. It calls Table.Prefetch for the member's own rows that Decide will read, so that
	// they are loaded before SharedRows are locked. It must not modify the member.
	Prefetch func(*LockedMember)
	// Prepare is optional. It runs before Decide, and its changes are kept even if Decide returns an error.
	Prepare func(*LockedMember)
	// Decide accepts the command by modifying the member and putting rows in Tables, or rejects it by
	// returning an error, which discards those changes.
	//
	// It is called again after the rows that it reads have been loaded, and after a rollback. It must
	// therefore be deterministic and have no other effect: draw random numbers before Execute.
	Decide func(*LockedMember) (Result, error)
}

// Outcome is the result of a Command and the state of its member immediately afterwards. For a
// rejected command, only Member is set.
type Outcome[Result any] struct {
	Result Result
	Member *Member
}

// Execute runs c in one transaction with concurrent commands, and returns after the commit. It holds
// no connection while it waits, also if the member is locked. If ctx is done first, c may still commit.
func (c Command[Result]) Execute(ctx context.Context, executor *Executor) (Outcome[Result], error) {
	request, err := c.newRequest(ctx)
	if err != nil {
		return Outcome[Result]{}, err
	}
	request.arrivedAt = time.Now()
	response := executor.execute(ctx, request)
	return newOutcome[Result](response), response.err
}

// ExecuteInTx is the direct executor, for a write that spans several members or other locks. It waits
// for the members' locks and runs each member's commands in order. If one is rejected, it returns
// that error, and tx must be rolled back.
func ExecuteInTx[Result any](ctx context.Context, store *Store, tx *db.Tx, commands ...Command[Result]) ([]Outcome[Result], error) {
	requests := make([]*request, len(commands))
	for i, c := range commands {
		var err error
		if requests[i], err = c.newRequest(ctx); err != nil {
			return nil, err
		}
	}
	responses, err := (&unitOfWork{store: store, tx: tx, isDirect: true}).run(ctx, requests)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome[Result], len(responses))
	for i, response := range responses {
		outcomes[i] = newOutcome[Result](response)
	}
	return outcomes, nil
}

// UpdateMember executes a command that has no result, and returns its Outcome.Member.
func (e *Executor) UpdateMember(ctx context.Context, id string, decide func(*LockedMember) error) (*Member, error) {
	outcome, err := Command[struct{}]{MemberID: id, Decide: func(m *LockedMember) (struct{}, error) { return struct{}{}, decide(m) }}.Execute(ctx, e)
	return outcome.Member, err
}

// request is a Command without its result type, so that commands of all features share a batch.
type request struct {
	memberID     string
	memberNumber int64
	sharedRows   []SharedRow
	prefetch     func(*LockedMember)
	prepare      func(*LockedMember)
	decide       func(*LockedMember) (any, error)
	caller       auth.Caller
	// arrivedAt is the member's Now for a batched request, so one that is queued across midnight keeps its day.
	arrivedAt time.Time
	// mayBlock is set once the request has tried to create its member, which can wait for a lock.
	mayBlock bool
}

// response is an Outcome without its result type. err is errMemberLocked if the request did not run.
type response struct {
	result any
	member *Member
	err    error
}

func (c Command[Result]) newRequest(ctx context.Context) (*request, error) {
	if c.MemberNumber == 0 {
		if err := CheckID(c.MemberID); err != nil {
			return nil, err
		}
	}
	decide := c.Decide
	return &request{
		memberID: c.MemberID, memberNumber: c.MemberNumber, sharedRows: c.SharedRows, prefetch: c.Prefetch, prepare: c.Prepare,
		decide: func(m *LockedMember) (any, error) { return decide(m) },
		caller: auth.GetCaller(ctx),
	}, nil
}

func newOutcome[Result any](r response) Outcome[Result] {
	result, _ := r.result.(Result)
	return Outcome[Result]{Result: result, Member: r.member}
}
