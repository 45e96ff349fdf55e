package leaderboard

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/tidwall/btree"

	"luckyday/internal/platform/calendar"
)

// memberScores holds the score columns of a member row. Whether each is still valid depends on the time.
type memberScores struct {
	lifetime, week, month int64
	// streakEndsAt is in Unix seconds.
	streakEndsAt int64
	streak       int32
	earnedOn     calendar.Date
}

// boardView identifies a board by kind, time and settings version.
type boardView struct {
	kind            Kind
	settingsVersion int64
	clock           calendar.Clock
	now             time.Time
}

type rankKey struct{ score, memberNumber int64 }

func compareRankKeys(a, b rankKey) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(a.memberNumber, b.memberNumber)
}

// ranking is the sorted set of members with a positive score. It is valid until staleAt, when a
// streak expires or the period ends, and is then rebuilt.
type ranking struct {
	boardView
	// periodStart and periodEnd are the inclusive bounds of the week or month.
	periodStart, periodEnd calendar.Date
	staleAt                int64
	keys                   *btree.BTreeG[rankKey]
}

func newRanking(v boardView, members map[int64]memberScores) *ranking {
	r := &ranking{boardView: v, staleAt: math.MaxInt64}
	today := v.clock.GetDate(v.now)
	if v.kind == PointsThisWeek || v.kind == PointsThisMonth {
		if r.periodStart, r.periodEnd = today.GetWeekStart(), today.GetWeekStart()+6; v.kind == PointsThisMonth {
			r.periodStart, r.periodEnd = today.Month().FirstDate(), today.Month().LastDate()
		}
		r.staleAt = v.clock.GetDayStart(r.periodEnd + 1).Unix()
	}
	var keys []rankKey
	for number, s := range members {
		if score := r.trackScore(s); score > 0 {
			keys = append(keys, rankKey{score, number})
		}
	}
	slices.SortFunc(keys, compareRankKeys)
	r.keys = btree.NewBTreeGOptions(func(a, b rankKey) bool { return compareRankKeys(a, b) < 0 }, btree.Options{NoLocks: true})
	for _, key := range keys {
		r.keys.Load(key)
	}
	return r
}

func (r *ranking) computeScore(s memberScores) int64 {
	switch inPeriod := r.periodStart <= s.earnedOn && s.earnedOn <= r.periodEnd; {
	case r.kind == PointsEver:
		return s.lifetime
	case r.kind == PointsThisWeek && inPeriod:
		return s.week
	case r.kind == PointsThisMonth && inPeriod:
		return s.month
	case r.kind == Streak && s.streakEndsAt > r.now.Unix():
		return int64(s.streak)
	}
	return 0
}

// trackScore is computeScore for a member being inserted. It also lowers staleAt to the end of that
// member's streak.
func (r *ranking) trackScore(s memberScores) int64 {
	score := r.computeScore(s)
	if r.kind == Streak && score > 0 {
		r.staleAt = min(r.staleAt, s.streakEndsAt)
	}
	return score
}

func (r *ranking) updateMember(number int64, oldScores, newScores memberScores) {
	oldScore, newScore := r.computeScore(oldScores), r.trackScore(newScores)
	if oldScore != newScore && oldScore > 0 {
		r.keys.Delete(rankKey{oldScore, number})
	}
	if oldScore != newScore && newScore > 0 {
		r.keys.Set(rankKey{newScore, number})
	}
}

func (r *ranking) findRank(score int64) int {
	return 1 + sort.Search(r.keys.Len(), func(index int) bool {
		key, _ := r.keys.GetAt(index)
		return key.score <= score
	})
}

// scoreTable holds the scores of the members who have any, by member number, and the rankings built so far.
type scoreTable struct {
	// rulesVersionCount is the number of rules versions when the scores were loaded.
	rulesVersionCount int
	// lastSeq is the last score_change row applied. Only loadTable and Refresh access it.
	lastSeq int64

	mu       sync.Mutex
	members  map[int64]memberScores
	rankings map[Kind]*ranking
}

func (t *scoreTable) setScores(number int64, s memberScores) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.rankings {
		r.updateMember(number, t.members[number], s)
	}
	if s == (memberScores{}) {
		delete(t.members, number)
	} else {
		t.members[number] = s
	}
}

// getRankingLocked returns the ranking for v, rebuilding it if it is stale. The caller must hold
// t.mu. A newer settings version also forces a rebuild, since it may have set a sandbox's clock
// back.
func (t *scoreTable) getRankingLocked(v boardView) *ranking {
	r := t.rankings[v.kind]
	if r == nil || r.settingsVersion < v.settingsVersion || r.staleAt <= v.now.Unix() {
		r = newRanking(v, t.members)
		t.rankings[v.kind] = r
	}
	return r
}

func (t *scoreTable) countEntries(v boardView) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.getRankingLocked(v).keys.Len()
}

func (t *scoreTable) findEntry(v boardView, number int64) *Entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.getRankingLocked(v)
	if score := r.computeScore(t.members[number]); score > 0 {
		return &Entry{Rank: r.findRank(score), Score: score, MemberNumber: number}
	}
	return nil
}

func (t *scoreTable) listEntries(v boardView, offset, limit int) (entries []*Entry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.getRankingLocked(v)
	for index := offset; index < min(offset+limit, r.keys.Len()); index++ {
		key, _ := r.keys.GetAt(index)
		entry := &Entry{Rank: index + 1, Score: key.score, MemberNumber: key.memberNumber, index: index}
		if index == offset {
			entry.Rank = r.findRank(key.score)
		} else if previous := entries[len(entries)-1]; previous.Score == key.score {
			entry.Rank = previous.Rank
		}
		entries = append(entries, entry)
	}
	return entries
}
