package operations_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
)

// Triggers check these references in place of foreign keys.
func TestDatabaseRejectsDanglingAwardsOrdersAndSpins(t *testing.T) {
	t.Parallel()
	database := startSeededSite(t).OpenDB()
	// Each statement inserts a copy of one row, with the given columns replaced.
	formatInsert := func(table, replacedJSON string) string {
		return fmt.Sprintf(`INSERT INTO %[1]s OVERRIDING SYSTEM VALUE SELECT (jsonb_populate_record(original, '%[2]s')).* FROM %[1]s original LIMIT 1`, table, replacedJSON)
	}
	for statement, expectedMessage := range map[string]string{
		formatInsert("award", `{"member": 999, "code_number": null}`):               "a member that does not exist",
		formatInsert("award", `{"seq": 999, "prize_id": 999, "code_number": null}`): "a prize that does not exist",
		formatInsert("shop_order", `{"id": 999, "seq": 999, "item_id": 999}`):       "an item that does not exist",
		formatInsert("wheel_spin", `{"seq": 999, "member": 999}`):                   "a member that does not exist",
		formatInsert("wheel_spin", `{"seq": 999, "period": 999}`):                   "a period that does not exist",
		`UPDATE award SET prize_id = 999`:                                           "cannot change",
		`UPDATE shop_order SET item_id = 999`:                                       "cannot change",
		`UPDATE wheel_spin SET member = 999`:                                        "cannot change",
		`DELETE FROM shop_item`:                                                     "shop_order.item_id still references",
		`DELETE FROM wheel_win; DELETE FROM wheel_period`:                           "wheel_spin.wheel_id still references",

		`INSERT INTO prize OVERRIDING SYSTEM VALUE SELECT (jsonb_populate_record(prize, '{"id": 999}')).* FROM prize LIMIT 1;` +
			formatInsert("award", `{"seq": 999, "prize_id": 999, "code_number": null}`) + `; DELETE FROM prize WHERE id = 999`: "award.prize_id still references",
		insertMemberSQL + formatInsert("award", `{"member": 999, "code_number": null}`) + deleteMemberSQL:                "award.member still references",
		insertMemberSQL + formatInsert("wheel_spin", `{"seq": 999, "member": 999, "award_seq": null}`) + deleteMemberSQL: "wheel_spin.member still references",
	} {
		_, err := database.Exec(t.Context(), statement)
		require.ErrorContains(t, err, expectedMessage, statement)
		assert.True(t, db.IsForeignKeyViolation(err), statement)
	}
}

const (
	insertMemberSQL = `INSERT INTO member (number, id, last_marked, settled_through, days_from, era) OVERRIDING SYSTEM VALUE VALUES (999, 'new', 0, 0, 0, 0);`
	deleteMemberSQL = `; DELETE FROM member WHERE number = 999`
)
