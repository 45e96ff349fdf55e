package operations_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

func TestDoctorDetectsEachKindOfCorruption(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	s.RequireHealthy()
	s.Stop()

	for corruptingSQL, expectedReport := range map[string]string{
		`UPDATE member SET balance = balance + 1 WHERE id = 'bo'`:                           "member 2: holds",
		`DELETE FROM ledger_entry WHERE member = 2 AND seq = 2`:                             "member 2: ledger entry 3 does not follow",
		`UPDATE ledger_entry SET date = 21974 WHERE kind = 'SIGN_IN'`:                       "member 1: 2030-03-01 was signed 3 times",
		`UPDATE ledger_entry SET date = date + 100 WHERE kind = 'SIGN_IN'`:                  "and the calendar does not",
		`DELETE FROM undone_entry`:                                                          "got 30 points back for refunded spends of 0",
		`UPDATE undone_entry SET amount = 31`:                                               "of 30 points counts 31 as undone, and later entries undo 30",
		`UPDATE ledger_entry SET kind = 'REVERSAL' WHERE kind = 'REFUND'`:                   "counts 30 as undone, and later entries undo -30",
		`UPDATE ledger_entry SET expired = 5, kind = 'REVERSAL' WHERE kind = 'REFUND'`:      "reversals count 5 points as expired, and 0 have expired",
		`UPDATE member SET pending_lots = '[{"amount": 7, "availableOn": 22000}]'`:          "holds 7 points pending until 2030-03-27, and the ledger has 0",
		`UPDATE member SET lifetime = 1`:                                                    "member 1: counts 1 points as earned",
		`UPDATE member SET streak = streak + 1`:                                             "the streak and totals do not follow",
		`DELETE FROM day_chunk WHERE day = 21974`:                                           "the bitmap disagree about 2030-03-01",
		`INSERT INTO day_chunk SELECT 1, chunk, version, size, bits FROM day_chunk LIMIT 1`: "the bitmap disagree about 1970-01-02",
		`UPDATE day_chunk SET size = size + 1`:                                              "does not hold its 3 members",
		`UPDATE code_pool SET issued_count = 0`:                                             "counts 2 codes and 0 issued",
		`UPDATE award SET cancelled_at = now()`:                                             "award 1 is more than one of",
		`UPDATE award SET source_kind = 'DRAW', source_id = 1`:                              "win 1: its prize was awarded",
		`UPDATE wheel SET revision = 9`:                                                     "has no current period with revision 9",
		`UPDATE wheel_period SET slices = jsonb_set(slices, '{0,givenCount}', '0')`:         "at 0 wins, and the earlier periods gave 2",
		`UPDATE wheel_spin SET price = 0`:                                                   "spins cost 0 points and won 0, and the ledger has 3 and 0",
		`UPDATE wheel_member SET spin_count = 7`:                                            "counts 7 spins of wheel",
		`DELETE FROM wheel_win`:                                                             "period 1: the counts and the wins do not match the head",
		`UPDATE shop_item SET sold_count = 2`:                                               "shop item 1: counts 2 as sold, and has 1 orders",
		`UPDATE shop_order SET price = 8`:                                                   "should have cost 8 points, and the ledger took 7",
		`UPDATE shop_order SET gift_points = 3`:                                             "orders gave 3 points, and the ledger has 2",
		`UPDATE shop_order SET gift_prize_id = 1`:                                           "and its award disagree",
		`UPDATE ledger_entry SET multiplier_percent = 200 WHERE kind = 'GRANT'`:             "of kind GRANT has the multiplier 200%",
		`DELETE FROM campaign_step_gift`:                                                    "points by campaigns, and the steps reached give",
		`DELETE FROM cohort_gift_skip`:                                                      "and lists 0 in part and 0 skipped",
		`UPDATE cohort_gift SET gift_points = 4 WHERE gift_points > 0`:                      "cohort gifts count 8 points in 2 payments, and the ledger has 6 in 2",
		`UPDATE draw SET count = 4`:                                                         "draw 1: is COMPLETED with 4 seats, and has 5 winners",
		`UPDATE tier SET held = 1`:                                                          "tier 1: of 9 seats, counts 1 held",
		`UPDATE participant SET seats = 0`:                                                  "counts 0 seats and holds 1",
		`UPDATE activity SET head_count = 77`:                                               "with 77 in the draw",
		`UPDATE winner SET ticket = '\x00' WHERE id = 1`:                                    "not those of its receipt",
		`UPDATE draw_record SET body = body || '{"count": 4}' WHERE kind = 'DRAW'`:          "activity 1: record 2",
		`DELETE FROM board_event WHERE seq = 2`:                                             "activity 1: the board is at event",
		`UPDATE draw SET status = 'QUEUED'`:                                                 "draw 1: is QUEUED\n",
		`UPDATE notification SET state = 'PENDING'`:                                         "notification 3: is PENDING",
		`UPDATE webhook_delivery SET state = 'PENDING'`:                                     "webhook delivery 1: is PENDING",
	} {
		t.Run(expectedReport, func(t *testing.T) {
			corruptURL := pgtest.CloneDatabase(t, s.DatabaseURL)
			_, err := fixture.OpenDB(t, corruptURL).Exec(t.Context(), corruptingSQL)
			require.NoError(t, err)
			report, err := s.RunCommand("doctor", "--database-url="+corruptURL)
			require.ErrorContains(t, err, "problems found")
			require.Contains(t, report, expectedReport)
		})
	}
}

func TestDoctorDoesNotCreateMissingSite(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "typo")
	require.ErrorContains(t, runCLI(t, "doctor", "--data-dir="+dir), "holds no site")
	require.NoDirExists(t, dir)
	require.ErrorContains(t, runCLI(t, "doctor", "--database-url="+pgtest.CreateEmptyDatabase(t)), "holds no Luckyday site")
}

func TestDoctorAcceptsTheStreakRewardsOfAnErasedMember(t *testing.T) {
	t.Parallel()
	s := newSite(t, fixture.StartServer(t))
	s.admin.MustMutate("updateRules", "", `streakRewards: [{days: 2, points: 5}, {days: 3, points: 9}]`)
	for _, date := range []string{"2030-01-01", "2030-01-02", "2030-01-03"} {
		s.SetClock(date + "T12:00:00Z")
		s.admin.MustMutate("signIn", "", `memberId: "ada"`)
	}
	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	s.RequireHealthy()
}
