package task

import (
	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// RedateAttemptsAfter moves the attempts of the locked member m that are dated after date to m.Today.
// Their rewards stay paid, because the member did perform the tasks.
func RedateAttemptsAfter(tx *db.Tx, m *member.Member, date calendar.Date) {
	tx.Queue(`UPDATE task_progress SET day = $3 WHERE member = $1 AND day > $2`, m.Number, date, m.Today)
}
