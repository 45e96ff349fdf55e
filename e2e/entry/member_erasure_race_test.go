package entry_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

// blockReferencesSQL takes the lock of a suspension or an erasure.
const blockReferencesSQL = `SELECT pg_advisory_xact_lock('member'::regclass::oid::bigint)`

func TestMemberErasedDuringAnImportGetsNoParticipant(t *testing.T) {
	t.Parallel()
	for mutation, test := range map[string]struct{ input, expectedCode string }{
		"addParticipants":           {`participants: [{ref: "E1", name: "Ann", memberId: "ann"}]`, "UNAVAILABLE"},
		"addParticipantsFromCohort": {`filter: {anyOf: ["2030-01-10"]}`, ""},
	} {
		t.Run(mutation, func(t *testing.T) {
			a := startActivity(t, 1)
			a.NewMemberClient("ann").MustMutate("signIn", "", "")
			a.WaitUntilIdle()
			erasure := a.LockRows(`DELETE FROM member WHERE id = 'ann'`)
			replies := make(chan fixture.Reply, 1)
			go func() { replies <- a.Mutate(mutation, "", test.input) }()
			erasure.WaitForBlockedSession()

			erasure.Commit()

			assert.Equal(t, test.expectedCode, (<-replies).Code())
			assert.Equal(t, `[]`, a.listParticipantFields("ref"))
		})
	}
}

func TestMemberSuspendedDuringACopyIsLeftOutOfItsPool(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddParticipants(vars{"ref": "E1", "name": "Ann", "memberId": "ann"}, vars{"ref": "E2", "name": "Bo"})
	suspension := a.LockRows(blockReferencesSQL, `UPDATE member SET suspended = true WHERE id = 'ann'`)
	replies := make(chan fixture.Reply, 1)
	go func() { replies <- a.Mutate("copyActivity", "", `withParticipants: true`) }()
	suspension.WaitForBlockedSession()

	suspension.Commit()

	require.Empty(t, (<-replies).Code())
	headCount, err := db.NewCountQuery(a.OpenDB(), `SELECT head_count FROM activity WHERE original_id IS NOT NULL`)(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, headCount)
}

// The first batch links one member, by a row lock, and the second links enough for the advisory lock.
func TestRosterOfSeveralBatchesDoesNotDeadlockWithASuspension(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.NewMemberClient("m0").MustMutate("signIn", "", "")
	a.WaitUntilIdle()
	var roster strings.Builder
	roster.WriteString("Name,Member ID\n")
	for i := range 11_000 {
		if i == 0 || i >= 10_000 {
			fmt.Fprintf(&roster, "Person %d,m%[1]d\n", i)
		} else {
			fmt.Fprintf(&roster, "Person %d,\n", i)
		}
	}
	suspension := a.LockRows(blockReferencesSQL)
	replies := make(chan fixture.Reply, 1)
	go func() { replies <- a.importRoster(roster.String(), "columns: [{index: 1, role: MEMBER_ID}]") }()
	suspension.WaitForBlockedSession()

	_, err := a.OpenDB().Exec(t.Context(), `SELECT FROM member WHERE id = 'm0' FOR UPDATE NOWAIT`)

	require.NoError(t, err)
	suspension.Release()
	assert.Empty(t, (<-replies).Code())
}

func TestDatabaseRejectsDanglingParticipants(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddParticipants(vars{"ref": "E1", "name": "Ann", "memberId": "ann"})
	database := a.OpenDB()
	const insertSQL = `INSERT INTO participant (activity_id, member_number, ticket, ref, name, weight) `

	for statement, expectedMessage := range map[string]string{
		insertSQL + `VALUES (1, NULL, 'a', 'a', 'A', 1), (9, NULL, 'b', 'b', 'B', 1)`: "an activity that does not exist",
		insertSQL + `VALUES (1, NULL, 'a', 'a', 'A', 1), (1, 9, 'b', 'b', 'B', 1)`:    "a member that does not exist",
		insertSQL + `SELECT 1, 9, ticket, ref, name, 1 FROM participant
			ON CONFLICT (ticket) DO UPDATE SET member_number = excluded.member_number`: "a member that does not exist",
		`UPDATE participant SET activity_id = 9`: "an activity that does not exist",
		`DELETE FROM member`:                     "still references this member",
		`DELETE FROM board_event; DELETE FROM draw_record; DELETE FROM tier; DELETE FROM activity`: "still references this activity",
	} {
		_, err := database.Exec(t.Context(), statement)
		assert.ErrorContains(t, err, expectedMessage, statement)
		assert.True(t, db.IsForeignKeyViolation(err), statement)
	}
}

// A statement with 1,000 members or more takes one advisory lock in place of their row locks.
func TestMemberDeletionSeesAConcurrentlyInsertedParticipant(t *testing.T) {
	t.Parallel()
	for _, memberCount := range []int{1, 1000} {
		a := startActivity(t, 1)
		database := a.OpenDB()
		_, err := database.Exec(t.Context(), `
			INSERT INTO member (id, last_marked, settled_through, days_from, era) SELECT 'm' || n, 0, 0, 0, 0 FROM generate_series(1, $1::integer) AS n`, memberCount)
		require.NoError(t, err)
		const insertSQL = `INSERT INTO participant (activity_id, member_number, ticket, ref, name, weight) SELECT 1, number + %d, id::bytea, id, id, 1 FROM member`
		_, err = database.Exec(t.Context(), fmt.Sprintf(insertSQL, 1))
		assert.ErrorContains(t, err, "a member that does not exist", memberCount)

		insertion := a.LockRows(fmt.Sprintf(insertSQL, 0))
		deletionErrs := make(chan error, 1)
		go func() {
			_, err := database.Exec(t.Context(), `DELETE FROM member WHERE id = 'm1'`)
			deletionErrs <- err
		}()
		insertion.WaitForBlockedSession()

		insertion.Commit()

		assert.ErrorContains(t, <-deletionErrs, "still references this member", memberCount)
	}
}

func TestMemberChangeHoldsNoActivityWhileAnotherPoolIsFilled(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddParticipants(vars{"ref": "E1", "name": "Ann", "memberId": "ann"})
	for _, call := range []struct{ mutation, input string }{
		{"suspendMember", `memberId: "ann", reason: "Scripted sign-ins"`},
		{"erasePersonalData", `memberId: "ann"`},
	} {
		a.WaitUntilIdle()
		bulkInsertion := a.LockRows(`SELECT pg_advisory_xact_lock_shared('member'::regclass::oid::bigint)`)
		replies := make(chan fixture.Reply, 1)
		go func() { replies <- a.NewAdminClient().Mutate(call.mutation, "", call.input) }()
		bulkInsertion.WaitForBlockedSession()

		a.AddParticipants(vars{"ref": call.mutation, "name": "Bo"})

		bulkInsertion.Release()
		assert.Empty(t, (<-replies).Code(), call.mutation)
	}
}
