package history

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

func parseCSV(text string, options Options) (rows []string, err error) {
	reader, err := openSignIns(strings.NewReader(text), options, 0)
	if err != nil {
		return nil, err
	}
	_, err = reader.readRows(func(row memberRow, date calendar.Date) error {
		rows = append(rows, row.memberID+" "+date.String())
		return nil
	})
	return rows, err
}

func TestReadRowsAcceptsCommonCSVFormats(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("member\tdate\r\n007\t2026-02-01\r\nzoë\t2026-12-31\r\n")
	require.NoError(t, err)
	for name, text := range map[string]string{
		"canonical":                     "member,date\n007,2026-02-01\nzoë,2026-12-31\n",
		"no header":                     "007,2026-02-01\nzoë,2026-12-31",
		"Excel with BOM and semicolons": "\uFEFFsep=;\r\nMember ID;Date;\r\n007;2026/2/1;\r\n;;\r\nzoë;2026/12/31;\r\n",
		"code fence":                    "```csv\nmember,date\n007,2026-02-01\nzoë,2026-12-31\n```\n",
		"full-width digits":             "member,date\n007,２０２６／２／１\nzoë,２０２６年１２月３１日\n",
		"CR line endings":               "member,date\r007,2026-02-01\rzoë,2026-12-31\r",
		"UTF-16 with tabs":              utf16,
		"title rows and extra column":   "Sign-ins\n\nsource, Sign-in date, user_id\nweb, 1 Feb 2026, 007 \napp, \"December 31, 2026\", zoë\n",
		"timestamps":                    "member,date\n007,2026-02-01T00:00:00Z\nzoë,2026-12-31 23:59:59\n",
		"Chinese headers":               "用户ID,签到日期\n007,2026/2/1\nzoë,2026/12/31\n",
		"database dump":                 "id,user_id,deleted,created_at,updated_at\n0,007,0,2026-02-01 08:00:00,2027-01-01 08:00:00\n1,zoë,0,2026-12-31 08:00:00,2027-01-01 08:00:00\n",
		"single unknown date column":    "user_id,streak,log_day\n007,1,2026-02-01\nzoë,2,2026-12-31\n",
		"concatenated files":            "member,date\n'007,20260201\nmember,date\nzoë,2026年12月31日\n",
	} {
		rows, err := parseCSV(text, Options{})
		require.NoError(t, err, name)
		require.Equal(t, []string{"007 2026-02-01", "zoë 2026-12-31"}, rows, name)
	}
}

func TestAmbiguousDateRequiresDateOrder(t *testing.T) {
	const text = "member,date\na,01/02/2026\n"
	_, err := parseCSV(text, Options{})
	require.ErrorContains(t, err, `Row 2: "01/02/2026" could put the day or the month first`)
	for order, expected := range map[DateOrder]string{DayFirst: "a 2026-02-01", MonthFirst: "a 2026-01-02"} {
		rows, err := parseCSV(text, Options{DateOrder: order})
		require.NoError(t, err)
		require.Equal(t, []string{expected}, rows)
	}
}

func TestInvalidRowErrorIncludesRowNumber(t *testing.T) {
	for row, message := range map[string]string{
		",2026-01-01":                            "Row 2 has no member id",
		"a":                                      "Row 2: \"\" is not a real date",
		"a,2026-01-01,2026-01-02":                "Row 2 has more than 2 cells",
		"a,2026-02-29":                           `Row 2: "2026-02-29" is not a real date`,
		"a,46082":                                "Format the column as dates",
		"a,1969-12-31":                           "Row 2: 1969-12-31 is before 1970-01-01",
		"a,2026-01-01T23:30:00Z":                 "depends on the zone",
		"9.00E+18,2026-01-01":                    "Row 2: a spreadsheet has rounded the id",
		"zo\xeb,2026-01-01":                      "UTF-8",
		strings.Repeat("a", 129) + ",2026-01-01": "Row 2: a member id has at most 128 bytes",
		`"` + strings.Repeat("a", 2<<20):         "Row 2",
	} {
		_, err := parseCSV("member,date\n"+row+"\n", Options{})
		require.ErrorContains(t, err, message)
	}
	_, err := parseCSV("name,score\nann,3\n", Options{})
	require.ErrorContains(t, err, "No column is headed member")
}

func TestColumnThatMayMarkMissedDaysMustBeExplained(t *testing.T) {
	for _, test := range []struct{ column, done, notDone string }{
		{"Value", "YES_MANUAL", "NO"}, {"is_done", "1", "0"}, {"ok", "true", "FALSE"}, {"是否签到", "是", "否"}, {"Completed", "x", ""},
	} {
		text := fmt.Sprintf("member,date,%s\nada,2026-03-01,%s\nada,2026-03-02,%s\nada,2026-03-03,%[2]s\n", test.column, test.done, test.notDone)
		_, err := parseCSV(text, Options{})
		require.ErrorContains(t, err, fmt.Sprintf("Row 3 has %q in the column %q", test.notDone, test.column))

		rows, err := parseCSV(text, Options{StatusColumn: &test.column})
		require.NoError(t, err)
		require.Equal(t, []string{"ada 2026-03-01", "ada 2026-03-03"}, rows)

		rows, err = parseCSV(text, Options{ImportAllRows: true})
		require.NoError(t, err)
		require.Len(t, rows, 3)
	}
	_, err := parseCSV("member,date,done\nada,2026-03-01,NO\n", Options{})
	require.ErrorContains(t, err, `in the column "done"`)
}

func TestInstantIsDatedInTheGivenZone(t *testing.T) {
	for _, instant := range []string{"2026-03-01T16:30:00Z", "2026-03-01 16:30:00.123+00", "2026-03-01 11:30 AM -05:00", "1772382600", "1772382600000"} {
		text := "user_id,created_at\nada," + instant + "\n"
		_, err := parseCSV(text, Options{})
		require.ErrorContains(t, err, "depends on the zone")
		for zone, expected := range map[string]string{"Asia/Shanghai": "ada 2026-03-02", "Europe/London": "ada 2026-03-01"} {
			rows, err := parseCSV(text, Options{TimeZone: &zone})
			require.NoError(t, err)
			require.Equal(t, []string{expected}, rows, instant)
		}
	}
}

func TestSeveralDateColumnsRequireAChoice(t *testing.T) {
	const text = "user_id,lesson_day,created_at\nada,2026-03-01,2026-03-02 01:00:00\n"
	_, err := parseCSV(text, Options{})
	require.ErrorContains(t, err, "Several columns hold dates: lesson_day, created_at.")
	rows, err := parseCSV(text, Options{DateColumn: new("Lesson_Day")})
	require.NoError(t, err)
	require.Equal(t, []string{"ada 2026-03-01"}, rows)
}

func TestTiedDateHeadersRequireAChoice(t *testing.T) {
	_, err := parseCSV("user_id,sign_date,signed_at,created_at\nada,2026-03-01,,2026-03-05 01:00:00\nbo,,2026-03-02,2026-03-05 01:00:00\n", Options{})
	require.ErrorContains(t, err, "Several columns hold dates: sign_date, signed_at.")
}

func TestParseStatusReadsOnlyDecimalsAsNumbers(t *testing.T) {
	for cell, expected := range map[string]status{
		"Nan": unknownStatus, "Inf": unknownStatus, "Infinity": unknownStatus, "0x1p1": unknownStatus,
		"0": negativeStatus, "0,00": negativeStatus, "-1": negativeStatus, "2": positiveStatus, "0.5": positiveStatus,
	} {
		require.Equal(t, expected, parseStatus(cell), cell)
	}
	rows, err := parseCSV("member,date,name\na,2026-01-01,Ada\nb,2026-01-01,Nan\n", Options{})
	require.NoError(t, err)
	require.Len(t, rows, 2)
}

func TestReadBalancesAcceptsPastedText(t *testing.T) {
	_, rows, err := readBalances(strings.NewReader("```\nada,１２００\n```\n"), FileOptions{})
	require.NoError(t, err)
	require.Equal(t, []BalanceRow{{Row: 2, MemberID: "ada", Balance: 1200}}, rows)
}

func FuzzIDEscapingRoundTrip(f *testing.F) {
	for _, id := range []string{"ann", "=1+1", "'quoted", " padded ", "a,\"b\"\n", "1E+5", "-3", "member", "\tx", "x;=1+1;", "#N/A"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		// The reader converts CR to LF, also inside a quoted field.
		if member.CheckID(id) != nil || strings.Contains(id, "\r") {
			t.Skip()
		}
		var file bytes.Buffer
		require.NoError(t, csv.NewWriter(&file).WriteAll([][]string{{"member", "date"}, {escapeID(id), "2026-01-01"}}))
		rows, err := parseCSV(file.String(), Options{})
		require.NoError(t, err)
		require.Equal(t, []string{id + " 2026-01-01"}, rows)
	})
}

func FuzzReadRowsReturnsOnlyValidRows(f *testing.F) {
	f.Add("member;date\n'a;1 Jan 2026\n\"b\";2026-01-01 00:00Z")
	f.Fuzz(func(t *testing.T, text string) {
		reader, err := openSignIns(strings.NewReader(text), Options{DateOrder: DayFirst}, 0)
		if err != nil {
			return
		}
		_, _ = reader.readRows(func(row memberRow, date calendar.Date) error {
			require.NoError(t, member.CheckID(row.memberID))
			require.GreaterOrEqual(t, date.Year(), 1970)
			return nil
		})
	})
}

func TestStatusColumnIsReadOrRejected(t *testing.T) {
	for header, values := range map[string][2]string{"status": {"✔️", "not_done"}, "value": {"2", "-1"}, "状态": {"正常", "缺卡"}, "missed": {"", "1"}} {
		rows, err := parseCSV(fmt.Sprintf("member,date,%s\na,2026-01-01,%s\na,2026-01-02,%s\n", header, values[0], values[1]), Options{StatusColumn: &header})
		require.NoError(t, err, header)
		require.Equal(t, []string{"a 2026-01-01"}, rows, header)
	}
	const text = "member,date,status\na,2026-01-01,pending\n"
	_, err := parseCSV(text, Options{})
	require.ErrorContains(t, err, "may not have been done")
	header := "status"
	_, err = parseCSV(text, Options{StatusColumn: &header})
	require.ErrorContains(t, err, `Row 2: "pending" does not say`)
}

func TestMemberColumnPrefersIDsAndRejectsTiesAndPlaceholders(t *testing.T) {
	rows, err := parseCSV("Member,Member ID,Date\nAda,7,2026-01-01\n", Options{})
	require.NoError(t, err)
	require.Equal(t, []string{"7 2026-01-01"}, rows)
	_, err = parseCSV("User ID (old),User ID (new),Date\n6,7,2026-01-01\n", Options{})
	require.ErrorContains(t, err, "could both be meant")
	_, err = parseCSV("member,date\nNULL,2026-01-01\n", Options{})
	require.ErrorContains(t, err, "probably not a member")
}
