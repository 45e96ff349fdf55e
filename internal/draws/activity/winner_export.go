package activity

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
	"luckyday/internal/prizes/award"
)

// WinnerExport is the input of ClaimStore.ExportWinners.
type WinnerExport struct {
	ActivityID       int64
	Format           spreadsheet.Format
	IncludeForfeited bool
	TimeZone         string
}

// exportedWin is one row of an export. It omits the claim token, because exported files are shared.
type exportedWin struct {
	Tier, Prize, Name, Ref  string
	Member, Email, Phone    *string
	Attributes              map[string]string
	Status                  string
	Reason                  *string
	WonAt                   time.Time
	ClaimedAt, HandedOverAt *time.Time
	Delivery                award.Delivery
	Ticket                  string
}

const selectExportedWins = `
	SELECT w.tier_name, w.prize_name, w.name, p.ref, m.id, coalesce(p.email, m.email), coalesce(p.phone, m.phone), p.attributes,
		` + claimStatusSQL + `, w.reason, w.won_at, c.claimed_at, c.handed_over_at, coalesce(c.delivery, '{}'), encode(w.ticket, 'hex')
	FROM winner w JOIN participant p ON p.id = w.participant_id
	LEFT JOIN member m ON m.number = p.member_number
	LEFT JOIN claim c ON c.winner_id = w.id
	WHERE w.activity_id = $1 AND ($2 OR w.lost_seq IS NULL) ORDER BY w.id`

// ExportWinners writes a snapshot of an activity's winners to a spreadsheet, in selection order.
func (s *ClaimStore) ExportWinners(ctx context.Context, export WinnerExport) (file *spreadsheet.File, err error) {
	zone, err := calendar.LoadZone(export.TimeZone)
	if err != nil {
		return nil, apperror.NewBadInputError("INVALID_TIME_ZONE", "timeZone must be an IANA zone such as Asia/Shanghai.")
	}
	err = s.store.db.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		a, err := LoadActivity(ctx, tx, export.ActivityID)
		if err != nil {
			return err
		}
		if a == nil {
			return apperror.New(apperror.NotFound, "There is no such activity.")
		}
		header := slices.Concat([]string{"Tier", "Prize", "Name", "ID", "Member", "Email", "Phone"}, a.Columns, []string{
			"Status", "Reason", "Won at (" + export.TimeZone + ")", "Claimed at", "Handed over at",
			"Recipient", "Delivery phone", "Address", "Note", "Ticket",
		})
		title := a.Name + " winners"
		if a.Rehearsal {
			// A file gets renamed and its rows get copied, so each row is marked too.
			title, header = "Rehearsal - "+title, append(header, "Rehearsal")
		}
		file, err = spreadsheet.BuildFile(export.Format, title, header, func(addRow spreadsheet.AddRowFunc) error {
			rows, err := tx.Query(ctx, selectExportedWins, a.ID, export.IncludeForfeited)
			if err != nil {
				return fmt.Errorf("query winners of activity %d: %w", a.ID, err)
			}
			defer rows.Close()
			for rows.Next() {
				win, err := pgx.RowToStructByPos[exportedWin](rows)
				if err == nil {
					err = addRow(win.buildCells(a, zone)...)
				}
				if err != nil {
					return err
				}
			}
			return rows.Err()
		})
		return err
	})
	return file, err
}

func (w *exportedWin) buildCells(a *Activity, zone *time.Location) []any {
	toLocalTime := func(instant *time.Time) any {
		if instant == nil {
			return nil
		}
		return instant.In(zone)
	}
	cells := []any{w.Tier, w.Prize, w.Name, w.Ref, w.Member, w.Email, w.Phone}
	for _, column := range a.Columns {
		cells = append(cells, w.Attributes[column])
	}
	cells = append(cells, w.Status, w.Reason, toLocalTime(&w.WonAt), toLocalTime(w.ClaimedAt), toLocalTime(w.HandedOverAt),
		w.Delivery.Recipient, w.Delivery.Phone, w.Delivery.Address, w.Delivery.Note, w.Ticket)
	if a.Rehearsal {
		cells = append(cells, "Rehearsal: no prize is due")
	}
	return cells
}
