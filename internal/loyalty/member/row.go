package member

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
)

// selectMembers selects the columns that scanMember expects.
const selectMembers = `
	SELECT number, id, display_name, email, phone, language, reminders, edited_fields, claims_issued_at,
		balance, lifetime, ledger_length, lots, week_points, month_points, earned_on,
		days, days_from, carried, last_marked, streak, longest, total,
		freezes, tally, time_zone, era, settled_through, plans, pending_lots, suspended
	FROM member `

// scanMember decodes a member row. The caller must then call AdvanceToTime.
func scanMember(row pgx.CollectableRow) (*Member, error) {
	m := &Member{isStored: true}
	history := &m.History
	var raw struct {
		days, schedule, pendingLots []byte
		zone                        string
	}
	err := row.Scan(&m.Number, &m.ID, &m.DisplayName, &m.Email, &m.Phone, &m.Language, &m.Reminders, &m.editedFields, &m.claimsIssuedAt,
		&m.Balance, &m.Lifetime, &m.LedgerLength, &m.Lots, &m.WeekPoints, &m.MonthPoints, (*int32)(&m.EarnedOn),
		&raw.days, (*int32)(&history.LoadedFrom), &history.ArchivedRunLength, (*int32)(&history.LastDate), &history.LastRunLength, &history.LongestRunLength, &history.SignedDayCount,
		&m.Freezes, (*[]byte)(&m.Usage), &raw.zone, &m.rulesVersion, (*int32)(&m.settledThrough), &raw.schedule, &raw.pendingLots, &m.Suspended)
	m.StoredLedgerLength = m.LedgerLength
	if err == nil {
		history.Days, err = calendar.DecodeDayBitmap(raw.days)
	}
	if err == nil && raw.zone != "" {
		m.customZone, err = calendar.LoadZone(raw.zone)
	}
	if err == nil && raw.schedule != nil {
		err = json.Unmarshal(raw.schedule, &m.schedule)
	}
	if err == nil && raw.pendingLots != nil {
		err = json.Unmarshal(raw.pendingLots, &m.PendingLots)
	}
	if err != nil {
		return nil, fmt.Errorf("scan member %d: %w", m.Number, err)
	}
	return m, nil
}

// savedColumns are the columns that every accepted command updates: all except the id and the profile.
var savedColumns = []db.Column[*Member]{
	db.NewColumn("number", "bigint", func(m *Member) int64 { return m.Number }),
	db.NewColumn("balance", "bigint", func(m *Member) int64 { return m.Balance }),
	db.NewColumn("lifetime", "bigint", func(m *Member) int64 { return m.Lifetime }),
	db.NewColumn("ledger_length", "bigint", func(m *Member) int64 { return m.LedgerLength }),
	db.NewColumn("lots", "bytea", func(m *Member) []byte { return m.Lots }),
	db.NewColumn("week_points", "bigint", func(m *Member) int64 { return m.WeekPoints }),
	db.NewColumn("month_points", "bigint", func(m *Member) int64 { return m.MonthPoints }),
	db.NewColumn("earned_on", "integer", func(m *Member) int32 { return int32(m.EarnedOn) }),
	db.NewColumn("days", "bytea", func(m *Member) []byte { return m.History.Days.Encode() }),
	db.NewColumn("days_from", "integer", func(m *Member) int32 { return int32(m.History.LoadedFrom) }),
	db.NewColumn("carried", "integer", func(m *Member) int32 { return int32(m.History.ArchivedRunLength) }),
	db.NewColumn("last_marked", "integer", func(m *Member) int32 { return int32(m.History.LastDate) }),
	db.NewColumn("streak", "integer", func(m *Member) int32 { return int32(m.History.LastRunLength) }),
	db.NewColumn("longest", "integer", func(m *Member) int32 { return int32(m.History.LongestRunLength) }),
	db.NewColumn("total", "integer", func(m *Member) int32 { return int32(m.History.SignedDayCount) }),
	db.NewColumn("streak_ends_at", "timestamptz", (*Member).GetStreakDeadline),
	db.NewColumn("freezes", "integer", func(m *Member) int32 { return int32(m.Freezes) }),
	db.NewColumn("tally", "bytea", func(m *Member) []byte { return append([]byte{}, m.Usage...) }),
	db.NewColumn("time_zone", "text", func(m *Member) string {
		if m.customZone == nil {
			return ""
		}
		return m.customZone.String()
	}),
	db.NewColumn("era", "integer", func(m *Member) int32 { return int32(m.rulesVersion) }),
	db.NewColumn("settled_through", "integer", func(m *Member) int32 { return int32(m.settledThrough) }),
	db.NewColumn("plans", "jsonb", (*Member).encodeSchedule),
	db.NewColumn("pending_lots", "jsonb", (*Member).encodePendingLots),
	db.NewColumn("suspended", "boolean", func(m *Member) bool { return m.Suspended }),
}

var (
	updateMembers = db.NewBulkUpdate("member", savedColumns...)
	insertMembers = db.NewBulkInsert("member", "", append(slices.Clone(savedColumns), db.NewColumn("id", "text", func(m *Member) string { return m.ID }))...)
)

func (m *Member) encodePendingLots() []byte {
	if len(m.PendingLots) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(m.PendingLots) // Marshaling integers cannot fail.
	return encoded
}

func (m *Member) encodeSchedule() []byte {
	pruned := m.schedule
	if m.Now.After(pruned.GraceUntil) {
		pruned.GraceUntil = time.Time{}
	}
	if pruned.RelabeledDay.To < m.Today {
		pruned.RelabeledDay = relabeledDay{}
	}
	pruned.ClockChanges = slices.DeleteFunc(slices.Clone(pruned.ClockChanges), func(c clockChange) bool { return m.Now.Sub(c.At) > rules.MaxReportAge })
	pruned.FreezeGains = slices.DeleteFunc(slices.Clone(pruned.FreezeGains), func(g freezeGain) bool { return g.Date <= m.Today-maxLateDays || g.Date > m.Today+1 })
	pruned.Suspensions = slices.DeleteFunc(slices.Clone(pruned.Suspensions), func(s suspension) bool { return !s.Until.IsZero() && m.Now.Sub(s.Until) > rules.MaxReportAge })
	if len(pruned.RestDays)+len(pruned.ZoneChanges)+len(pruned.ClockChanges)+len(pruned.FreezeGains)+len(pruned.Suspensions) == 0 &&
		pruned.GraceUntil.IsZero() && pruned.RelabeledDay == (relabeledDay{}) {
		return nil
	}
	encoded, _ := json.Marshal(pruned) // Marshaling dates and times cannot fail.
	return encoded
}
