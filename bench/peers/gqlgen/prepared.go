package main

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// schemaSQL is the minimal schema for a calendar, a streak and a paged ledger: no foreign key, no spare index.
const schemaSQL = `
	CREATE TABLE member (
		id text PRIMARY KEY, balance bigint NOT NULL CHECK (balance >= 0), last_day date NOT NULL,
		streak int NOT NULL, longest int NOT NULL, total int NOT NULL
	) WITH (fillfactor = 80);
	CREATE TABLE member_month (
		member_id text, month date, days int NOT NULL, PRIMARY KEY (member_id, month)
	) WITH (fillfactor = 80);
	CREATE TABLE ledger_entry (
		member_id text, id bigserial, kind text NOT NULL, amount bigint NOT NULL, balance_after bigint NOT NULL,
		day date, note text, created_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (member_id, id)
	);
	CREATE TABLE idempotency_key (key text PRIMARY KEY);
	CREATE TABLE task_progress (member_id text, day date, task int, count int NOT NULL, PRIMARY KEY (member_id, day, task))`

// Each statement takes the member as $1 and today as $2. A statement on the calendar ends in a select
// list, to which queryMember appends the completed tasks if the page needs them.
const (
	completedTasksSQL = `, ARRAY (SELECT task FROM task_progress WHERE member_id = $1 AND day = $2)`

	readStatement = `
		WITH result AS (
			SELECT balance, CASE WHEN last_day >= $2::date - 1 THEN streak ELSE 0 END AS streak, longest, total, coalesce(days, 0) AS days
			FROM member LEFT JOIN member_month ON member_id = id AND month = $3 WHERE id = $1
		)
		SELECT balance, streak, longest, total, days`

	signInStatement = `
		WITH signed AS (
			INSERT INTO member AS m VALUES ($1, $5, $2, 1, 1, 1)
			ON CONFLICT (id) DO UPDATE SET balance = m.balance + $5, last_day = $2, total = m.total + 1,
				streak = CASE WHEN m.last_day = $2 - 1 THEN m.streak + 1 ELSE 1 END,
				longest = greatest(m.longest, CASE WHEN m.last_day = $2 - 1 THEN m.streak + 1 ELSE 1 END)
			WHERE m.last_day < $2
			RETURNING *
		), marked AS (
			INSERT INTO member_month AS mm SELECT id, $3, $4 FROM signed
			ON CONFLICT (member_id, month) DO UPDATE SET days = mm.days | $4 RETURNING days
		), paid AS (
			INSERT INTO ledger_entry (member_id, kind, amount, balance_after, day) SELECT id, 'SIGN_IN', $5, balance, $2 FROM signed
		), result AS (SELECT * FROM signed, marked)
		SELECT balance, streak, longest, total, days`

	makeUpStatement = `
		WITH marked AS (
			INSERT INTO member_month AS mm VALUES ($1, $3, $4)
			ON CONFLICT (member_id, month) DO UPDATE SET days = mm.days | $4 WHERE mm.days & $4 = 0 RETURNING days
		), result AS (
			UPDATE member SET balance = balance - $5, total = total + 1 FROM marked WHERE id = $1 AND last_day <= $2 RETURNING *
		), charged AS (
			INSERT INTO ledger_entry (member_id, kind, amount, balance_after, day) SELECT id, 'RETROACTIVE_SIGN_IN', -$5, balance, $6 FROM result
		)
		SELECT balance, streak, longest, total, days`

	postStatement = `
		WITH keyed AS (
			INSERT INTO idempotency_key VALUES ($3) ON CONFLICT DO NOTHING RETURNING key
		), posted AS (
			UPDATE member SET balance = balance + $4 FROM keyed WHERE id = $1 RETURNING balance
		)
		INSERT INTO ledger_entry (member_id, kind, amount, balance_after, day, note) SELECT $1, $5, $4, balance, $2, $6 FROM posted
		RETURNING id, balance_after`

	reportStatement = `
		WITH keyed AS (
			INSERT INTO idempotency_key VALUES ($3) ON CONFLICT DO NOTHING RETURNING key
		), counted AS (
			INSERT INTO task_progress AS p SELECT $1, $2, $5, 1 FROM keyed
			ON CONFLICT (member_id, day, task) DO UPDATE SET count = p.count + 1 RETURNING count
		), posted AS (
			UPDATE member SET balance = balance + $4 FROM counted WHERE id = $1 AND count = 1 RETURNING balance
		)
		INSERT INTO ledger_entry (member_id, kind, amount, balance_after, day) SELECT $1, 'DAILY_TASK', $4, balance, $2 FROM posted
		RETURNING id, balance_after`
)

func getFirstOfMonth(day time.Time) time.Time { return day.AddDate(0, 0, 1-day.Day()) }

func getDayBit(day time.Time) int { return 1 << (day.Day() - 1) }

// queryMember runs one of the statements on the calendar. It returns errAlreadySignedIn if there is no result.
func (r *resolver) queryMember(ctx context.Context, statement string, args ...any) (memberState, error) {
	var s memberState
	targets := []any{&s.balance, &s.streak, &s.longest, &s.total, &s.days}
	if isPageOperation(ctx) {
		statement, targets = statement+completedTasksSQL, append(targets, &s.completedTasks)
	}
	err := r.pool.QueryRow(ctx, statement+` FROM result`, args...).Scan(targets...)
	if errors.Is(err, pgx.ErrNoRows) {
		err = errAlreadySignedIn
	}
	return s, err
}

func (r *resolver) signInWithOneStatement(ctx context.Context, member string, today time.Time) (memberState, error) {
	return r.queryMember(ctx, signInStatement, member, today, getFirstOfMonth(today), getDayBit(today), signInPoints)
}

// postEntry runs postStatement or reportStatement, for the backend.
func (r *resolver) postEntry(ctx context.Context, statement, member, key string, amount int, args ...any) (entryID string, balance int, err error) {
	if caller, _ := getCallerID(ctx); caller != backendID {
		return "", 0, errors.New("forbidden")
	}
	var id int64
	err = r.pool.QueryRow(ctx, statement, append([]any{member, r.getToday(), key, amount}, args...)...).Scan(&id, &balance)
	return strconv.FormatInt(id, 10), balance, err
}
