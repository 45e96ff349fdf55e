package app

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"luckyday/internal/loyalty/history"
	"luckyday/internal/platform/apperror"
)

const progressInterval = 2 * time.Second

// importFlags are the flags of every file import.
type importFlags struct {
	DryRun            bool    `help:"Check the file and count what is new, but store nothing."`
	Encoding          *string `env:"-" help:"The encoding of text that is not UTF-8 and has no byte-order mark, such as gb18030."`
	Sheet             *string `env:"-" help:"The worksheet to read, if several hold a table."`
	IncludeHiddenRows *bool   `env:"-" negatable:"" help:"Whether a worksheet's hidden rows count. Needed if it has any."`
}

func (f importFlags) getFileOptions() history.FileOptions {
	return history.FileOptions{Encoding: f.Encoding, Sheet: f.Sheet, IncludeHiddenRows: f.IncludeHiddenRows}
}

func (f importFlags) getVerb() string {
	if f.DryRun {
		return "Would import"
	}
	return "Imported"
}

// flagsByField maps the option that a user error names to the flags that set it.
var flagsByField = map[string]string{
	"encoding":          "--encoding",
	"sheet":             "--sheet",
	"includeHiddenRows": "--include-hidden-rows or --no-include-hidden-rows",
	"dateOrder":         "--date-order=dmy or --date-order=mdy",
	"timeZone":          "--time-zone",
	"dateColumn":        "--date-column",
	"statusColumn":      "--status-column or --import-all-rows",
}

// describeImportError says how much was stored before err, and which flag resolves it.
func (f importFlags) describeImportError(err error, memberCount int) error {
	if appErr, ok := errors.AsType[*apperror.Error](err); ok && len(appErr.Field) > 0 && flagsByField[appErr.Field[0]] != "" {
		err = fmt.Errorf("%w Use %s", err, flagsByField[appErr.Field[0]])
	}
	if f.DryRun || memberCount == 0 {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	return fmt.Errorf("stopped after %d members; run the import again to finish it: %w", memberCount, err)
}

type importSignInsCommand struct {
	File *os.File `arg:"" help:"A CSV or xlsx file with the columns member and date, or - for standard input."`
	importFlags
	DateOrder     string  `default:"ymd" enum:"ymd,dmy,mdy" help:"How to read a date such as 01/02/2026: dmy or mdy."`
	TimeZone      *string `env:"-" help:"The zone in which to date instants, such as Asia/Shanghai. A time with no zone is taken as local."`
	DateColumn    *string `env:"-" help:"The header of the dates, if several columns hold some."`
	StatusColumn  *string `env:"-" help:"The header of a column that says whether each day was done. The other days are skipped."`
	ImportAllRows bool    `env:"-" help:"Import every row, even if a column looks like a status."`
}

func (c *importSignInsCommand) Run(in *invocation) error {
	defer c.File.Close()
	a, err := in.openApp()
	if err != nil {
		return err
	}
	defer a.close()
	lastReportAt := time.Now()
	summary, err := a.loyalty.importer.ImportSignIns(in.ctx, c.File, history.Options{
		FileOptions: c.getFileOptions(), DryRun: c.DryRun, DateOrder: history.DateOrder(strings.ToUpper(c.DateOrder)),
		TimeZone: c.TimeZone, DateColumn: c.DateColumn, StatusColumn: c.StatusColumn, ImportAllRows: c.ImportAllRows,
	}, func(progress history.SignInSummary) {
		if time.Since(lastReportAt) >= progressInterval {
			lastReportAt = time.Now()
			fmt.Fprintf(in.stderr, "%d rows read, %d members done\n", progress.RowCount, progress.MemberCount)
		}
	})
	if err != nil {
		return c.describeImportError(err, summary.MemberCount)
	}
	fmt.Fprintf(in.stderr, "Read the members from the column %q and the dates from %q.\n", summary.MemberColumn, summary.DateColumn)
	if summary.SkippedRowCount > 0 {
		fmt.Fprintf(in.stderr, "Skipped %d rows of days that were not done.\n", summary.SkippedRowCount)
	}
	_, err = fmt.Fprintf(in.stdout, "%s %d new days from %d rows for %d members.\n", c.getVerb(), summary.NewDayCount, summary.RowCount, summary.MemberCount)
	return err
}

type importBalancesCommand struct {
	File *os.File `arg:"" help:"A CSV or xlsx file with the columns member and balance, or - for standard input."`
	importFlags
}

func (c *importBalancesCommand) Run(in *invocation) error {
	defer c.File.Close()
	a, err := in.openApp()
	if err != nil {
		return err
	}
	defer a.close()
	summary, err := a.loyalty.importer.ImportBalances(in.ctx, c.File, c.getFileOptions(), c.DryRun)
	if err != nil {
		return c.describeImportError(err, summary.ChangedCount)
	}
	_, err = fmt.Fprintf(in.stdout, "%s %d new or corrected balances of %d, a change of %d points in all.\n",
		c.getVerb(), summary.ChangedCount, summary.MemberCount, summary.PointChange)
	return err
}
