package wheel

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// usage is one member's counts in one wheel. Its zero value is that of a member who has never spun.
type usage struct {
	gift.SpinKey
	SpinCount int
	// SpinsOnDate and FreeOnDate count the spins of Date, the latest of the member's days with a spin.
	Date                    calendar.Date
	SpinsOnDate, FreeOnDate int
	// Wins maps a slice's ID to how often the member was given it.
	Wins map[int64]int
}

// advanceToToday resets the day's counts, unless m.Today is the stored day under any time zone that m has had.
func (u usage) advanceToToday(m *member.Member) usage {
	if isSameDay(u.Date, m.Today) {
		return u
	}
	if u.Date < m.GetFirstDateOfToday() || u.Date > m.Today {
		u.SpinsOnDate, u.FreeOnDate = 0, 0
	}
	u.Date = m.Today
	return u
}

func (u usage) addSpin(spin *Spin) usage {
	wins := make(map[int64]int, len(u.Wins)+1)
	maps.Copy(wins, u.Wins)
	wins[spin.Slice().ID]++
	u.SpinKey, u.Wins = gift.SpinKey{Member: spin.MemberNumber, WheelID: spin.WheelID}, wins
	u.SpinCount++
	u.SpinsOnDate++
	if spin.Payment == Free {
		u.FreeOnDate++
	}
	return u
}

var usageTable = &member.Table[gift.SpinKey, usage]{
	Load: loadUsages,
	Save: db.NewBulkInsert("wheel_member", `ON CONFLICT (member, wheel_id) DO UPDATE SET (spin_count, date, spins_on_date, free_on_date, wins) =
		(excluded.spin_count, excluded.date, excluded.spins_on_date, excluded.free_on_date, excluded.wins)`,
		db.NewColumn("member", "bigint", func(u usage) int64 { return u.Member }),
		db.NewColumn("wheel_id", "bigint", func(u usage) int64 { return u.WheelID }),
		db.NewColumn("spin_count", "integer", func(u usage) int32 { return int32(u.SpinCount) }),
		db.NewColumn("date", "integer", func(u usage) int32 { return int32(u.Date) }),
		db.NewColumn("spins_on_date", "integer", func(u usage) int32 { return int32(u.SpinsOnDate) }),
		db.NewColumn("free_on_date", "integer", func(u usage) int32 { return int32(u.FreeOnDate) }),
		db.NewColumn("wins", "jsonb", func(u usage) []byte {
			encoded, _ := json.Marshal(u.Wins) // A map of integers always encodes.
			return encoded
		}),
	).Queue,
}

func loadUsages(ctx context.Context, q db.Querier, keys []gift.SpinKey) (map[gift.SpinKey]usage, error) {
	numbers, wheelIDs := make([]int64, len(keys)), make([]int64, len(keys))
	for i, key := range keys {
		numbers[i], wheelIDs[i] = key.Member, key.WheelID
	}
	usages, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (u usage, err error) {
		err = row.Scan(&u.Member, &u.WheelID, &u.SpinCount, &u.Date, &u.SpinsOnDate, &u.FreeOnDate, &u.Wins)
		return u, err
	}, `SELECT member, wheel_id, spin_count, date, spins_on_date, free_on_date, wins FROM wheel_member
		JOIN unnest($1::bigint[], $2::bigint[]) AS requested (member, wheel_id) USING (member, wheel_id)`, numbers, wheelIDs)
	if err != nil {
		return nil, fmt.Errorf("load %d members' wheel counts: %w", len(keys), err)
	}
	return db.IndexRows(usages, func(u usage) gift.SpinKey { return u.SpinKey }), nil
}
