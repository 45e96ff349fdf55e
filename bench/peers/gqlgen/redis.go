package main

import (
	"context"
	"fmt"
	"math/bits"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/redis/go-redis/v9"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

// redisDesign keeps the calendar in Redis bitmaps and the points in PostgreSQL, through bun.
type redisDesign struct {
	redis *redis.Client
	db    *bun.DB
}

func newRedisDesign(pool *pgxpool.Pool, redisURL string) (func(context.Context, string, time.Time) (memberState, error), error) {
	options, err := redis.ParseURL(redisURL)
	if err != nil {
		return nil, err
	}
	// bun writes arguments into its SQL, so preparing each statement would only slow it down.
	config := pool.Config()
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	std := stdlib.OpenDB(*config.ConnConfig)
	std.SetMaxOpenConns(int(config.MaxConns))
	std.SetMaxIdleConns(int(config.MaxConns))
	options.PoolSize = int(config.MaxConns)
	return redisDesign{redis.NewClient(options), bun.NewDB(std, pgdialect.New())}.signIn, nil
}

func (u redisDesign) signIn(ctx context.Context, member string, today time.Time) (memberState, error) {
	streak, err := u.updateBitmaps(ctx, member, today)
	if err != nil {
		return memberState{}, err
	}
	s := memberState{streak: streak, days: getDayBit(today)}
	return s, u.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if err := tx.NewRaw(`
			INSERT INTO member AS m VALUES (?0, ?1, ?2, ?3, ?3, 1)
			ON CONFLICT (id) DO UPDATE SET balance = m.balance + ?1, last_day = ?2, streak = ?3,
				longest = greatest(m.longest, ?3), total = m.total + 1
			RETURNING balance, longest, total`, member, signInPoints, today, streak).Scan(ctx, &s.balance, &s.longest, &s.total); err != nil {
			return err
		}
		_, err := tx.NewRaw(`INSERT INTO ledger_entry (member_id, kind, amount, balance_after, day) VALUES (?, 'SIGN_IN', ?, ?, ?)`,
			member, signInPoints, s.balance, today).Exec(ctx)
		return err
	})
}

// updateBitmaps sends five commands: set the member's bit, extend the key's TTL, add the member to the day,
// read the month for the streak, and count it for the full-month reward.
func (u redisDesign) updateBitmaps(ctx context.Context, member string, today time.Time) (streak int, err error) {
	monthKey := "sign:" + member + ":" + today.Format("200601")
	previousBit, err := u.redis.SetBit(ctx, monthKey, int64(today.Day()-1), 1).Result()
	if err != nil {
		return 0, err
	}
	if previousBit == 1 {
		return 0, errAlreadySignedIn
	}
	if err := u.redis.Expire(ctx, monthKey, 400*24*time.Hour).Err(); err != nil {
		return 0, err
	}
	if err := u.redis.SAdd(ctx, "day:"+today.Format(time.DateOnly), member).Err(); err != nil {
		return 0, err
	}
	days, err := u.redis.BitField(ctx, monthKey, "GET", fmt.Sprintf("u%d", today.Day()), 0).Result()
	if err != nil {
		return 0, err
	}
	return bits.TrailingZeros64(^uint64(days[0])), u.redis.BitCount(ctx, monthKey, nil).Err()
}
