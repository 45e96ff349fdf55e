package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"luckyday/internal/loyalty/rules"
)

func TestScheduledSettlementSkipsAClockJump(t *testing.T) {
	settledAt := time.Date(2030, time.March, 1, 23, 0, 0, 0, time.UTC)
	siteRules := rules.NewDefaultRules()
	for elapsed, expected := range map[time.Duration]bool{
		-time.Second: false, 59 * time.Minute: false, time.Hour: true, 47 * time.Hour: true, 49 * time.Hour: false, -49 * time.Hour: true,
	} {
		assert.Equal(t, expected, status{settledAt: settledAt, now: settledAt.Add(elapsed), rules: &siteRules}.needsScheduledSettlement(), elapsed)
	}
	beforeMidnight := settledAt.Add(59 * time.Minute)
	assert.True(t, status{settledAt: beforeMidnight, now: beforeMidnight.Add(time.Minute), rules: &siteRules}.needsScheduledSettlement())
}
