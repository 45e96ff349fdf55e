package growth_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/journal"
)

// BenchmarkCohortGift times sign-ins before and during a gift to a million members, who include those signing in.
func BenchmarkCohortGift(b *testing.B) {
	s := newRankedSite(b)
	events := make([]journal.Event, rankedMemberCount)
	for i := range events {
		events[i] = journal.Event{Kind: journal.SignedIn, Member: int64(i + 1), Date: startDate}
	}
	require.NoError(b, s.OpenDB().RunTx(b.Context(), func(tx *db.Tx) error { return cohort.ConsumeEvents(b.Context(), tx, events) }))
	s.setClock("2030-01-02")
	signInCount := 0
	signInNextMember := func() {
		// The stride is coprime with rankedMemberCount, so no member repeats.
		signInCount++
		s.signIn(fmt.Sprintf("sample-%d", 1+signInCount*7919%rankedMemberCount))
	}

	runWithMedian(b, "sign-in before", signInNextMember)
	var id string
	b.Logf("the request took %v", measureDuration(func() { id = s.giveCohortGift(`{points: 10}`) }))
	startedAt := time.Now()
	runWithMedian(b, "sign-in during", signInNextMember)
	job := s.admin.MustMutatef("cancelCohortGift", "cohortGift { memberCount givenCount }", `cohortGiftId: %q`, id).Get("cohortGift")
	require.EqualValues(b, rankedMemberCount, job.Get("memberCount").Int())
	b.Logf("%d members were paid in %v", job.Get("givenCount").Int(), time.Since(startedAt))
}
