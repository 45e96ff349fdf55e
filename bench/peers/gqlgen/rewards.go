package main

import (
	"context"
	"crypto/sha256"
	"strconv"

	"github.com/jackc/pgx/v5"

	"luckyday/bench/peers/gqlgen/generated"
)

const rewardPrice = 10

// rewardsSchemaSQL has one shop item with stock and codes, and one wheel with a limited slice. The benchmark adds the codes.
// It stores what Luckyday does: an order, an award and an inbox message; or a spin, the member's counts and a limited win.
const rewardsSchemaSQL = `;
	CREATE TABLE item (id int PRIMARY KEY, stock int NOT NULL CHECK (stock >= 0));
	CREATE TABLE code (id serial PRIMARY KEY, code text NOT NULL);
	CREATE TABLE purchase (member_id text, key text, item_id int NOT NULL, PRIMARY KEY (member_id, key));
	CREATE TABLE award (id bigserial PRIMARY KEY, member_id text NOT NULL REFERENCES member, code text NOT NULL UNIQUE);
	CREATE INDEX ON award (member_id);
	CREATE TABLE inbox_message (id bigserial, member_id text, body text NOT NULL, PRIMARY KEY (member_id, id));
	CREATE TABLE slice (id int PRIMARY KEY, stock int CHECK (stock >= 0), given int NOT NULL);
	CREATE TABLE spin (id bigserial UNIQUE, member_id text REFERENCES member, key text, slice int NOT NULL, PRIMARY KEY (member_id, key));
	CREATE TABLE spin_count (member_id text PRIMARY KEY REFERENCES member, count int NOT NULL);
	CREATE TABLE limited_win (id bigserial PRIMARY KEY, slice int NOT NULL, key text NOT NULL);
	INSERT INTO item VALUES (1, 1000000);
	INSERT INTO slice VALUES (1, 1000000, 0), (2, NULL, 0)`

const paymentStatement = `
	WITH posted AS (UPDATE member SET balance = balance + $2 WHERE id = $1 RETURNING balance)
	INSERT INTO ledger_entry (member_id, kind, amount, balance_after) SELECT $1, $3, $2, balance FROM posted RETURNING balance_after`

// queuePayment queues the posting of amount, which updates member.Balance.
func queuePayment(batch *pgx.Batch, member *generated.Member, amount int, kind string) {
	batch.Queue(paymentStatement, member.ID, amount, kind).QueryRow(func(row pgx.Row) error { return row.Scan(&member.Balance) })
}

// Redeem sends one pipelined transaction. The shared row comes last, so that its lock is held for the shortest time.
func (r *resolver) Redeem(ctx context.Context, input generated.RedeemInput) (*generated.RedeemPayload, error) {
	id, err := getCallerID(ctx)
	if err != nil {
		return nil, err
	}
	payload := &generated.RedeemPayload{Award: &generated.Award{}, Member: &generated.Member{ID: id}}
	var batch pgx.Batch
	queuePayment(&batch, payload.Member, -rewardPrice, "SHOP")
	batch.Queue(`
		WITH taken AS (DELETE FROM code WHERE id = (SELECT id FROM code ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING code),
		ordered AS (INSERT INTO purchase VALUES ($1, $2, $3)),
		notified AS (INSERT INTO inbox_message (member_id, body) VALUES ($1, 'You have received a coupon.'))
		INSERT INTO award (member_id, code) VALUES ($1, (SELECT code FROM taken)) RETURNING id::text, code`, id, input.IdempotencyKey, input.ItemID,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&payload.Award.ID, &payload.Award.Code) })
	batch.Queue(`UPDATE item SET stock = stock - 1 WHERE id = $1`, input.ItemID)
	return payload, r.pool.SendBatch(ctx, &batch).Close()
}

// Spin is like Redeem. One sample in four wins the limited slice.
func (r *resolver) Spin(ctx context.Context, input generated.SpinInput) (*generated.SpinPayload, error) {
	id, err := getCallerID(ctx)
	if err != nil {
		return nil, err
	}
	member := &generated.Member{ID: id}
	var batch pgx.Batch
	queuePayment(&batch, member, -rewardPrice, "SPIN")
	sliceID, label := 2, "Try again"
	if sha256.Sum256([]byte(*secret + id + input.IdempotencyKey))[0]%4 == 0 {
		sliceID, label = 1, "One point"
		queuePayment(&batch, member, 1, "WHEEL_GIFT")
		batch.Queue(`INSERT INTO limited_win (slice, key) VALUES ($1, $2)`, sliceID, input.IdempotencyKey)
	}
	spin := &generated.Spin{Slice: &generated.SpunSlice{ID: strconv.Itoa(sliceID), Label: label}}
	batch.Queue(`
		WITH counted AS (INSERT INTO spin_count AS c VALUES ($1, 1) ON CONFLICT (member_id) DO UPDATE SET count = c.count + 1)
		INSERT INTO spin (member_id, key, slice) VALUES ($1, $2, $3) RETURNING id::text`, id, input.IdempotencyKey, sliceID).
		QueryRow(func(row pgx.Row) error { return row.Scan(&spin.ID) })
	batch.Queue(`UPDATE slice SET stock = stock - 1, given = given + 1 WHERE id = $1`, sliceID)
	return &generated.SpinPayload{Spin: spin, Member: member}, r.pool.SendBatch(ctx, &batch).Close()
}
