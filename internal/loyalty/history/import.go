// Package history moves a site to and from Luckyday: it imports files of sign-ins and of opening
// balances, and exports the sign-ins. A CSV file of sign-ins is processed in bounded memory at any size.
package history

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

const (
	rowsPerCopy = 200_000
	// memberBatchSize keeps each transaction, and so each member lock, short.
	memberBatchSize = 1000
	bytesPerDate    = 4
)

// sampleSize is the number of rows that a summary shows as they were read.
const sampleSize = 5

// SignInSummary holds the running totals of an import, and finally its result.
type SignInSummary struct {
	MemberColumn, DateColumn string
	Sample                   []SignInRow
	// RowCount excludes the SkippedRowCount rows whose status column says that the day was not done.
	RowCount, SkippedRowCount, MemberCount int
	// NewDayCount counts the days that were not signed before.
	NewDayCount int
}

// SignInRow is one row of a file as it was read.
type SignInRow struct {
	Row      int
	MemberID string
	Date     calendar.Date
}

// Importer imports files of sign-ins and of opening balances.
type Importer struct {
	db       *db.DB
	settings *settings.Store
	rules    *rules.Store
	members  *member.Store
	checkIns *checkin.Processor
}

// NewImporter returns an Importer.
func NewImporter(database *db.DB, settingsStore *settings.Store, ruleStore *rules.Store, members *member.Store, checkIns *checkin.Processor) *Importer {
	return &Importer{db: database, settings: settingsStore, rules: ruleStore, members: members, checkIns: checkIns}
}

// signInImport is one call of ImportSignIns.
type signInImport struct {
	stagingConn *pgx.Conn
	summary     SignInSummary
	onProgress  func(SignInSummary)
}

// ImportSignIns validates the whole file before it stores any of it. PostgreSQL groups the rows by member, so
// their order does not matter. An interrupted import is safe to run again. onProgress is called after each batch.
func (im *Importer) ImportSignIns(ctx context.Context, file io.Reader, options Options, onProgress func(SignInSummary)) (SignInSummary, error) {
	snapshot, err := im.settings.GetCurrentSnapshot(ctx, im.db)
	if err != nil {
		return SignInSummary{}, err
	}
	reader, err := openSignIns(file, options, im.rules.GetVersions(snapshot).Current().DayStartHour)
	if err != nil {
		return SignInSummary{}, err
	}
	i := &signInImport{onProgress: onProgress}
	i.summary.MemberColumn, i.summary.DateColumn = reader.getColumnName(reader.memberIndex), reader.getColumnName(reader.dateIndex)

	if i.stagingConn, err = im.db.AcquireDedicated(ctx); err != nil {
		return i.summary, fmt.Errorf("acquire staging connection: %w", err)
	}
	// Closing the connection drops the temporary table.
	defer i.stagingConn.Close(context.WithoutCancel(ctx))
	if err := i.stageRows(ctx, reader); err != nil {
		return i.summary, err
	}

	importBatch := im.checkIns.PreviewImport
	if !options.DryRun {
		importBatch = im.checkIns.ImportHistories
		// Check for future dates first. A date before utcToday cannot be after a member's Today,
		// whatever the time zone and day start.
		utcToday := calendar.Clock{Zone: time.UTC}.GetDate(snapshot.Now())
		if err := i.forEachBatch(ctx, utcToday, func(batch []checkin.MemberHistory) error {
			_, err := im.checkIns.PreviewImport(ctx, batch)
			return err
		}); err != nil {
			return i.summary, err
		}
	}
	err = i.forEachBatch(ctx, checkin.FirstImportDate, func(batch []checkin.MemberHistory) error {
		importedCount, err := importBatch(ctx, batch)
		if err == nil {
			i.summary.MemberCount += len(batch)
			i.summary.NewDayCount += importedCount
			i.onProgress(i.summary)
		}
		return err
	})
	return i.summary, err
}

// stagedDates holds one member's dates between two flushes to the staging table.
type stagedDates struct {
	dates  []byte
	latest calendar.Date
}

func (i *signInImport) stageRows(ctx context.Context, reader *signInReader) (err error) {
	if _, err := i.stagingConn.Exec(ctx, `CREATE TEMPORARY TABLE staged (member text COLLATE "C", dates bytea, latest integer)`); err != nil {
		return fmt.Errorf("create staging table: %w", err)
	}
	pending := map[string]*stagedDates{}
	flush := func() error {
		rows := make([][]any, 0, len(pending))
		for id, memberDates := range pending {
			rows = append(rows, []any{id, memberDates.dates, int32(memberDates.latest)})
		}
		clear(pending)
		i.onProgress(i.summary)
		_, err := i.stagingConn.CopyFrom(ctx, pgx.Identifier{"staged"}, []string{"member", "dates", "latest"}, pgx.CopyFromRows(rows))
		if err != nil {
			return fmt.Errorf("copy rows to staging table: %w", err)
		}
		return nil
	}
	if i.summary.SkippedRowCount, err = reader.readRows(func(row memberRow, date calendar.Date) error {
		if len(i.summary.Sample) < sampleSize {
			i.summary.Sample = append(i.summary.Sample, SignInRow{row.Number, row.memberID, date})
		}
		memberDates := pending[row.memberID]
		if memberDates == nil {
			memberDates = &stagedDates{}
			pending[strings.Clone(row.memberID)] = memberDates
		}
		memberDates.dates, memberDates.latest = binary.BigEndian.AppendUint32(memberDates.dates, uint32(date)), max(memberDates.latest, date)
		if i.summary.RowCount++; i.summary.RowCount%rowsPerCopy == 0 {
			return flush()
		}
		return nil
	}); err != nil {
		return err
	}
	return flush()
}

// forEachBatch calls processBatch with batches of the members that have a date on or after since,
// including at least those dates. The cursor is WITH HOLD because an open transaction would prevent
// PostgreSQL from vacuuming the dead rows that sign-ins create.
func (i *signInImport) forEachBatch(ctx context.Context, since calendar.Date, processBatch func([]checkin.MemberHistory) error) error {
	if _, err := i.stagingConn.Exec(ctx, fmt.Sprintf(`
		CLOSE ALL;
		DECLARE member_histories NO SCROLL CURSOR WITH HOLD FOR
		SELECT member, string_agg(dates, '') FROM staged WHERE latest >= %d GROUP BY member ORDER BY member`, since)); err != nil {
		return fmt.Errorf("declare staging cursor: %w", err)
	}
	for {
		rows, err := i.stagingConn.Query(ctx, fmt.Sprintf(`FETCH %d FROM member_histories`, memberBatchSize), pgx.QueryExecModeDescribeExec)
		if err != nil {
			return fmt.Errorf("fetch staged rows: %w", err)
		}
		batch, err := pgx.CollectRows(rows, scanHistory)
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := processBatch(batch); err != nil {
			return err
		}
	}
}

func scanHistory(row pgx.CollectableRow) (checkin.MemberHistory, error) {
	var history checkin.MemberHistory
	var encoded []byte
	err := row.Scan(&history.MemberID, &encoded)
	for date := range slices.Chunk(encoded, bytesPerDate) {
		history.Dates = append(history.Dates, calendar.Date(binary.BigEndian.Uint32(date)))
	}
	return history, err
}
