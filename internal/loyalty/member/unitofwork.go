package member

import (
	"context"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/pubsub"
)

// unitOfWork runs the commands of one transaction: it locks their members, decides each command in
// memory and writes the accepted changes. The number of statements does not depend on the number of
// commands.
type unitOfWork struct {
	store *Store
	tx    *db.Tx
	// isDirect selects ExecuteInTx's behaviour: wait for locks, and stop at the first rejection.
	isDirect bool

	tables []tableCache
	// uncreated are the members without a row that have an acceptable command.
	uncreated []*memberState
	changed   []*memberState
	notes     noteWrites
	events    []journal.Event
}

// memberState is one member in a unitOfWork. Its Members are snapshots that outcomes refer to: a
// command modifies a clone, which becomes current if the command is accepted.
type memberState struct {
	loaded, current *Member
	isChanged       bool
	// deferredRound is the last round in which a command of the member could not be decided.
	deferredRound int
}

func (u *unitOfWork) run(ctx context.Context, requests []*request) ([]response, error) {
	states, err := u.lockMembers(ctx, requests)
	if err != nil {
		return nil, err
	}
	responses := make([]response, len(requests))
	pendingIndexes := make([]int, 0, len(requests))
	for i, state := range states {
		if state == nil {
			responses[i].err = errMemberLocked
		} else if state.loaded != nil {
			pendingIndexes = append(pendingIndexes, i)
		}
	}
	slices.SortStableFunc(pendingIndexes, func(a, b int) int { return requests[a].arrivedAt.Compare(requests[b].arrivedAt) })
	if err := u.lockSharedRows(ctx, requests, states, pendingIndexes); err != nil {
		return nil, err
	}

	// Each round decides the commands that have what they need, and then fetches what the others lack.
	for round := 1; len(pendingIndexes) > 0; round++ {
		deferredIndexes := pendingIndexes[:0]
		for _, i := range pendingIndexes {
			var isDecided bool
			if responses[i], isDecided = u.decide(requests[i], states[i], round); !isDecided {
				deferredIndexes, states[i].deferredRound = append(deferredIndexes, i), round
			} else if u.isDirect && responses[i].err != nil {
				return nil, responses[i].err
			}
		}
		pendingIndexes = deferredIndexes

		if loads := u.takeLoads(ctx); len(loads) > 0 {
			err = u.tx.RunPipelined(loads...)
		} else {
			err = u.createMembers(ctx)
		}
		if err != nil {
			return nil, err
		}
		u.uncreated = nil
	}
	u.queueWrites(ctx)
	return responses, nil
}

// lockSharedRows loads the rows that the requests at indexes prefetch, and then locks their shared rows. Those
// locks serialize all batches of a feature, so whatever can precede them does.
func (u *unitOfWork) lockSharedRows(ctx context.Context, requests []*request, states []*memberState, indexes []int) error {
	for _, i := range indexes {
		if prefetch := requests[i].prefetch; prefetch != nil {
			prefetch(&LockedMember{Member: states[i].current, work: u})
		}
	}
	for _, i := range indexes {
		for _, row := range requests[i].sharedRows {
			row.request(u)
		}
	}
	return u.tx.RunPipelined(u.takeLoads(ctx)...)
}

// decide runs r against a copy of the member, and keeps the copy if r is accepted. If isDecided is
// false, r has had no effect and must run again in the next round.
func (u *unitOfWork) decide(r *request, state *memberState, round int) (_ response, isDecided bool) {
	before := &LockedMember{Member: u.advanceToArrival(state.current, r.arrivedAt), APIKeyID: r.caller.KeyID, work: u}
	if r.prepare != nil {
		before = before.fork()
		r.prepare(before)
	}
	after := before.fork()
	result, err := r.decide(after)
	if err == nil {
		err = after.checkSuspension()
	}
	switch {
	case after.isMissingRows || state.deferredRound == round:
		// A member's commands apply in arrival order. One that is behind a deferred command has run
		// only to request its rows.
		return response{}, false
	case err != nil:
		if r.prepare != nil && before.Number != 0 {
			u.accept(state, before)
		}
		return response{member: before.Member, err: err}, true
	case after.Number == 0:
		// Only an acceptable command allocates a number, so that rejected ones leave the numbers dense.
		u.uncreated, r.mayBlock = append(u.uncreated, state), true
		return response{}, false
	}
	if r.caller.Profile != nil && after.isParticipating() {
		after.setProfile(after.getClaimedProfile(r.caller))
	}
	u.accept(state, after)
	return response{result: result, member: after.Member}, true
}

// advanceToArrival returns m as of arrivedAt, without modifying it.
func (u *unitOfWork) advanceToArrival(m *Member, arrivedAt time.Time) *Member {
	if u.store.settings.Site.Sandbox || arrivedAt.Sub(m.Now) < time.Microsecond {
		return m
	}
	m = m.Clone()
	m.AdvanceToTime(u.store.rules.GetVersions(m.Settings), arrivedAt)
	return m
}

func (u *unitOfWork) accept(state *memberState, m *LockedMember) {
	for _, write := range m.writes {
		write.applyTo(u)
	}
	u.notes.takeFrom(m.Member)
	u.events, state.current = append(u.events, m.events...), m.Member
	if !state.isChanged {
		u.changed, state.isChanged = append(u.changed, state), true
	}
}

// takeLoads returns a step of db.Tx.RunPipelined for each table with missing rows.
func (u *unitOfWork) takeLoads(ctx context.Context) (loads []func(db.Querier) error) {
	for _, table := range u.tables {
		if load := table.takeLoad(ctx); load != nil {
			loads = append(loads, load)
		}
	}
	return loads
}

// queueWrites queues one statement per changed table. Members come first, for foreign keys.
func (u *unitOfWork) queueWrites(ctx context.Context) {
	var (
		created, updated, withNewProfile []*Member
		years                            []archivedYear
	)
	topics := make([]pubsub.Topic, len(u.changed))
	for i, state := range u.changed {
		m := state.current
		if m.isStored {
			updated = append(updated, m)
		} else {
			created = append(created, m)
		}
		if m.Profile != state.loaded.Profile {
			withNewProfile = append(withNewProfile, m)
		}
		for _, days := range m.History.ArchiveOldYears() {
			years = append(years, archivedYear{memberNumber: m.Number, days: days})
		}
		// The notes are stored now, so the timeline of a rejected command's snapshot must not repeat them.
		topics[i], state.loaded.notes = NewTopic(m.ID), nil
	}
	insertMembers.Queue(u.tx, created)
	updateMembers.Queue(u.tx, updated)
	updateProfiles.Queue(u.tx, withNewProfile)
	queueRemoveFromSearchIndex(u.tx, withNewProfile)
	upsertYears.Queue(u.tx, years)
	u.notes.queue(u.tx)
	for _, table := range u.tables {
		table.queueSave(u.tx)
	}
	journal.EmitEvents(u.tx, u.events...)
	hub := u.store.hub
	u.tx.AfterCommit(func() { hub.Publish(ctx, topics...) })
}
