//go:build unix

package faults_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const maxReportedViolations = 10

// checker compares the stored state and the delivered messages with the responses that the clients
// received. It shares no code with the product.
type checker struct {
	*memberWorkload
	drawWorkloads []*drawWorkload
}

func checkInvariants(s *site, members *memberWorkload, drawWorkloads []*drawWorkload) {
	c := checker{members, drawWorkloads}
	s.t.Run("days", c.checkDays)
	s.t.Run("ledger", c.checkLedger)
	s.t.Run("commands", c.checkScripts)
	s.t.Run("stock", c.checkContestedStock)
	s.t.Run("wheel", c.checkWheel)
	s.t.Run("cohorts", c.checkCohorts)
	s.t.Run("gifts", c.checkCohortGifts)
	s.t.Run("series", c.checkSeries)
	s.t.Run("draws", c.checkDraws)
	s.t.Run("receipts", c.checkReceipts)
	s.t.Run("boards", c.checkBoards)
	s.t.Run("notifications", c.checkNotifications)
	s.t.Run("doctor", func(t *testing.T) { t.Log(s.mustRunCommand(t, "doctor")) })
	s.t.Run("responses", func(t *testing.T) {
		s.mu.Lock()
		defer s.mu.Unlock()
		requireNoViolations(t, s.violations)
	})
}

func requireNoViolations(t *testing.T, violations []string) {
	t.Helper()
	if len(violations) > 0 {
		t.Fatalf("%d violations, including:\n%s", len(violations), strings.Join(violations[:min(len(violations), maxReportedViolations)], "\n"))
	}
}

// requireSameElements requires that expected and actual are equal as multisets, and not empty.
func requireSameElements(t *testing.T, subject string, expected, actual []string) {
	t.Helper()
	require.NotEmpty(t, expected, "the run had no %s", subject)
	countDifference := map[string]int{}
	for _, element := range actual {
		countDifference[element]++
	}
	for _, element := range expected {
		countDifference[element]--
	}
	var violations []string
	for element, count := range countDifference {
		if count != 0 {
			violations = append(violations, fmt.Sprintf("%s: %+d of %q", subject, count, element))
		}
	}
	requireNoViolations(t, violations)
	t.Logf("%d %s, each exactly once", len(expected), subject)
}

// queryStrings returns the rows of query, which must select one text column.
func (c checker) queryStrings(t *testing.T, query string, args ...any) []string {
	rows, err := c.db.Query(c.ctx, query, args...)
	require.NoError(t, err)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	return values
}

func listSignedDays(members []*memberModel) (signIns []string) {
	for _, m := range members {
		for day := range m.signedDays {
			signIns = append(signIns, m.id+" "+formatDate(day))
		}
	}
	return signIns
}

func (c checker) listExpectedRewards() (rewards []string) {
	for _, m := range c.members {
		m.forEachReward(c.dayIndex, func(day int, points int64) {
			rewards = append(rewards, fmt.Sprint(m.id, " ", formatDate(day), " ", points))
		})
	}
	return rewards
}

func (c checker) checkDays(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(c.mustRunCommand(t, "export-sign-ins"))).ReadAll()
	require.NoError(t, err)
	var stored []string
	for _, row := range rows[1:] {
		stored = append(stored, row[0]+" "+row[1])
	}
	requireSameElements(t, "signed days", listSignedDays(c.listAllMembers()), stored)
}

func (c checker) checkLedger(t *testing.T) {
	const fromLedger, dateColumn = ` FROM ledger_entry JOIN member ON number = ledger_entry.member AND id NOT LIKE 'scripted%' `, `DATE '1970-01-01' + date`
	var spends, balances []string
	for _, m := range c.members {
		for key, amount := range m.spends {
			spends = append(spends, fmt.Sprint(m.id, " ", key, " ", -amount))
		}
		if balance := m.computeBalance(c.dayIndex); len(m.signedDays) > 0 {
			balances = append(balances, fmt.Sprint(m.id, " ", balance, " ", balance))
		}
	}
	requireSameElements(t, "paid sign-ins", listSignedDays(c.members), c.queryStrings(t, `SELECT concat_ws(' ', id, `+dateColumn+`)`+fromLedger+`WHERE kind = 'SIGN_IN'`))
	requireSameElements(t, "rewards", c.listExpectedRewards(), c.queryStrings(t, `SELECT concat_ws(' ', id, `+dateColumn+`, amount)`+fromLedger+`WHERE kind LIKE '%REWARD'`))
	requireSameElements(t, "spends", spends, c.queryStrings(t, `SELECT concat_ws(' ', id, note, amount)`+fromLedger+`WHERE kind = 'SPEND'`))
	requireSameElements(t, "balances", balances, c.queryStrings(t, `SELECT concat_ws(' ', id, balance, sum(amount))`+fromLedger+`GROUP BY number`))
}

func (c checker) checkCohorts(t *testing.T) {
	for day := range c.dayIndex {
		for apiIndex := range c.apis {
			require.Empty(t, c.compareCohorts(apiIndex, day))
		}
	}
}

func (c checker) checkDraws(t *testing.T) {
	var draws, forfeits []string
	for _, workload := range c.drawWorkloads {
		for id, seats := range workload.draws {
			draws = append(draws, fmt.Sprintf("%s COMPLETED with %d winners and 1 event", id, seats))
		}
		for id := range workload.forfeits {
			forfeits = append(forfeits, id)
		}
	}
	requireSameElements(t, "draws", draws, c.queryStrings(t, `
		SELECT format('%s %s with %s winners and %s event', id, status, winners.count, events.count) FROM draw
		LEFT JOIN (SELECT draw_id, count(*) FROM winner GROUP BY 1) AS winners ON winners.draw_id = id
		LEFT JOIN (SELECT draw_id, count(*) FROM board_event WHERE kind = 'DRAW_COMPLETED' GROUP BY 1) AS events ON events.draw_id = id
		WHERE activity_id NOT IN (SELECT activity_id FROM draw_series_period)`))
	requireSameElements(t, "forfeits", forfeits, c.queryStrings(t, `SELECT id::text FROM winner WHERE lost_seq IS NOT NULL`))
	// Forfeits release seats throughout the run, so the capacity is checked as of each win's seq.
	requireNoViolations(t, c.queryStrings(t, `
		SELECT format('tier %s was overdrawn, or a participant won twice, at event %s', tier.id, new.won_seq)
		FROM winner new JOIN tier ON tier.id = new.tier_id
			JOIN winner held ON held.tier_id = tier.id AND held.won_seq <= new.won_seq AND (held.lost_seq IS NULL OR held.lost_seq > new.won_seq)
		GROUP BY new.id, tier.id HAVING count(*) > quantity OR count(DISTINCT held.participant_id) < count(*)`))
}

func (c checker) checkReceipts(t *testing.T) {
	for _, workload := range c.drawWorkloads {
		receipt, err := sendRequest(c.ctx, http.MethodGet, c.apis[0].url+"/receipts/"+workload.activity.BoardKey, "", nil)
		require.NoError(t, err)
		receiptPath := filepath.Join(t.TempDir(), "receipt.json")
		require.NoError(t, os.WriteFile(receiptPath, receipt, 0o600))
		c.mustRunCommand(t, "verify", receiptPath)

		var receiptWinners []string
		for _, record := range gjson.GetBytes(receipt, "records").Array() {
			for _, ticket := range record.Get("winners").Array() {
				receiptWinners = append(receiptWinners, record.Get("draw").String()+" "+ticket.String())
			}
		}
		requireSameElements(t, "winners in a receipt", c.queryStrings(t, `SELECT draw_id || ' ' || encode(ticket, 'hex') FROM winner WHERE activity_id::text = $1`, workload.activity.ID), receiptWinners)
	}
}

func (c checker) checkBoards(t *testing.T) {
	for _, workload := range c.drawWorkloads {
		storedWinners := c.queryStrings(t, `SELECT id::text FROM winner WHERE activity_id::text = $1 AND status = 'WON'`, workload.activity.ID)
		for _, board := range workload.boards {
			var winners, embeddedWinners []string
			fixture.WaitUntil(t, "a board to show the last event", func() bool {
				var seq int64
				seq, winners, embeddedWinners = board.getState()
				return slices.Contains(c.queryStrings(t, `SELECT seq::text FROM activity WHERE id::text = $1`, workload.activity.ID), fmt.Sprint(seq))
			})
			require.ElementsMatch(t, storedWinners, winners)
			require.ElementsMatch(t, storedWinners, embeddedWinners)
		}
	}
}

// checkNotifications allows a duplicate delivery only with the same message ID, because a crash can
// occur between sending a message and recording that it was sent. The winners of the series have no contact details.
func (c checker) checkNotifications(t *testing.T) {
	requireSameElements(t, "notifications",
		c.queryStrings(t, `SELECT id || ' ' || channel FROM winner, unnest('{EMAIL,SMS,INBOX}'::text[]) AS channel`),
		c.queryStrings(t, `SELECT winner_id || ' ' || channel FROM notification WHERE winner_id IS NOT NULL`))
	requireNoViolations(t, c.queryStrings(t, `
		SELECT format('notification %s is %s: %s', n.id, n.state, n.detail)
		FROM notification n JOIN winner ON winner.id = n.winner_id JOIN participant p ON p.id = winner.participant_id
		WHERE NOT CASE n.state
			WHEN 'SENT' THEN channel <> 'INBOX' OR EXISTS (SELECT FROM inbox_message WHERE notification_id = n.id)
			WHEN 'SKIPPED' THEN winner.status = 'FORFEITED' OR channel <> 'INBOX' AND p.ref LIKE 'member:%'
			WHEN 'FAILED' THEN channel = 'EMAIL' AND p.email = $1 AND jsonb_build_object('notification', n.id)::text IN (SELECT payload FROM dead_letter)
			ELSE false END`, bouncingAddress))
	requireNoViolations(t, c.queryStrings(t, `
		SELECT format('a fault caused a dead letter: %s %s', kind, reason) FROM dead_letter
		WHERE strpos(payload, 'poison-') = 0 AND (kind = 'win.email' AND strpos(reason, '550') > 0) IS NOT TRUE`))

	expected := c.queryStrings(t, `
		SELECT channel || ' ' || claim_token FROM notification JOIN winner ON winner.id = winner_id WHERE state = 'SENT' AND channel <> 'INBOX'
		UNION ALL SELECT 'draw.completed ' || id FROM draw
		UNION ALL SELECT 'win.created ' || id FROM winner
		UNION ALL SELECT 'win.forfeited ' || id FROM winner WHERE status = 'FORFEITED'`)
	for _, reward := range c.listExpectedRewards() {
		expected = append(expected, "reward.paid "+reward)
	}
	// A SKIPPED notification may have been delivered just before a crash, and skipped on its retry.
	skipped := c.queryStrings(t, `SELECT channel || ' ' || claim_token FROM notification JOIN winner ON winner.id = winner_id WHERE state = 'SKIPPED'`)
	c.providers.mu.Lock()
	defer c.providers.mu.Unlock()
	for _, subject := range skipped {
		delete(c.providers.deliveries, subject)
	}
	var delivered []string
	duplicateCount := 0
	for subject, ids := range c.providers.deliveries {
		for _, deliveryCount := range ids {
			delivered, duplicateCount = append(delivered, subject), duplicateCount+deliveryCount-1
		}
	}
	requireSameElements(t, "emails, SMS messages and webhooks", expected, delivered)
	t.Logf("%d duplicate deliveries; dead letters: %v", duplicateCount, c.queryStrings(t, `SELECT count(*) || ' ' || coalesce(kind, 'poison') FROM dead_letter GROUP BY kind`))
}
