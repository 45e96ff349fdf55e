package roster_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/draws/roster"
)

func listWarningReasons(parsed *roster.Roster) (reasons []string) {
	for _, warning := range parsed.Warnings {
		reasons = append(reasons, warning.Reason)
	}
	return reasons
}

func TestReadRecognizesQualifiedAndTwoRowHeaders(t *testing.T) {
	t.Parallel()
	for _, header := range []string{
		"Reference Number,Attendee name,User Email,Number of tickets",
		"Your employee ID,What is your full name?,Your e-mail address,How many entries?",
		"Customer No.,Nom / Name,Courriel / Email,Ticket count",
		"工号 Staff ID,参会人姓名 (Name),报名邮箱 Email,抽奖次数 Entries",
		"工号,姓名,邮箱,权重\nID,Name,Email,Weight",
		"ID,Name,Email,Weight\nMatricule,Nom,Courriel,Poids",
		"ID,Name,Details,\n,,Email,Tickets",
		"ID,Person details,,Weight\n,Name,Email,",
	} {
		file := header + "\nR1,Ann Lee,ann@example.com,3\n"
		require.Equal(t, []string{"R1|Ann Lee|3"}, readValidRows(t, file, roster.Options{}), header)
		assert.Equal(t, new("ann@example.com"), mustRead(t, file, roster.Options{}).Rows[0].Email, header)
	}
	assert.Equal(t, []string{"|Ann Lee|1"}, readValidRows(t, "Name,,Team\nFirst,Last,\nAnn,Lee,A\n", roster.Options{}))
}

func TestReadIgnoresHeadersAboutOtherPeople(t *testing.T) {
	t.Parallel()
	parsed := mustRead(t, "Name,Manager email,Department ID,Company name\nAnn,boss@example.com,7,X\nBo,boss@example.com,7,X\n", roster.Options{})
	require.NoError(t, parsed.Err())
	assert.Len(t, parsed.Rows, 2)
	assert.Nil(t, parsed.Rows[0].Email)
	assert.Equal(t, []string{"UNUSED_EMAIL_COLUMN"}, listWarningReasons(parsed))
}

func TestReadMergesRowsOfOnePerson(t *testing.T) {
	t.Parallel()
	parsed := mustRead(t, `Name,Email,Phone,Entries
Bo,bo@example.com,555,1
Li Na,li1@example.com,,
Li Na,li2@example.com,,
Bo Lind,BO@example.com,,2
Cy,anonymous,,
Di,anonymous,,
`, roster.Options{})
	require.NoError(t, parsed.Err())
	require.Len(t, parsed.Rows, 5)
	assert.Equal(t, []string{"Bo Lind", "BO@example.com", "555", "2"}, parsed.Rows[2].Cells())
	assert.Equal(t, 1, parsed.MergedRowCount)
	assert.Equal(t, []string{"MERGED_DIFFERENT_NAMES", "UNDELIVERABLE_EMAIL", "UNDELIVERABLE_EMAIL"}, listWarningReasons(parsed))

	const withIDs = "ID,Name,Email\n1,Ann,home@example.com\n2,Bo,home@example.com\n1,Ann,\n"
	assert.Equal(t, []string{"2|Bo|1", "1|Ann|1"}, readValidRows(t, withIDs, roster.Options{}))
	assert.Equal(t, []string{"SHARED_EMAIL"}, listWarningReasons(mustRead(t, withIDs, roster.Options{})))
}

func TestReadFindsTableAmongReportSections(t *testing.T) {
	t.Parallel()
	const table = "1. Summary\nMeeting title,Party\n\n2. Participants\nName,Joined,Email\nAnn,10:00,ann@example.com\n"
	const lastRow = "Bo,10:01,bo@example.com\n"
	for remainder, expectedWarnings := range map[string][]string{
		lastRow + "\n3. Activities\nName,Left,Role\nCy,11:00,Host\n": {"SECTION_SKIPPED"},
		lastRow + "\nName,Answer\nCy,Yes\n":                          {"SECTION_SKIPPED"},
		lastRow + "\n3. Polls\nQuestion,Votes\nLunch?,2\n":           {"SECTION_SKIPPED"},
		lastRow + "\nGenerated on 4 January\nPage 1\n":               {"SECTION_SKIPPED"},
		"\nLegal\nName,Joined,Email\n" + lastRow:                     {"TITLE_ROW_SKIPPED"},
		"\nLate arrivals:\n" + lastRow:                               {"TITLE_ROW_SKIPPED"},
		"\n" + lastRow:                                               nil,
		"\nBo\n":                                                     nil,
	} {
		assert.Equal(t, []string{"|Ann|1", "|Bo|1"}, readValidRows(t, table+remainder, roster.Options{}), remainder)
		assert.Equal(t, expectedWarnings, listWarningReasons(mustRead(t, table+remainder, roster.Options{})), remainder)
	}
}

func TestReadListsWithoutHeader(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		"张三\n李四\n王五", "1. 张三\n2. 李四\n3. 王五\n", "1、张三\n2、李四\n3、王五", "(1) 张三\n(2) 李四\n(3) 王五", "- 张三\n- 李四\n- 王五",
		"1\t张三\n2\t李四\n3\t王五", "张三、李四、王五", "张三, 李四, 王五", "名单：张三，李四，王五。", "张三 李四 王五", "1.张三 2.李四 3.王五",
		"1、张三 2、李四 3、王五", "张三、李四\n王五", "张三,a@example.com\n李四,b@example.com\n王五,c@example.com",
	} {
		parsed := mustRead(t, file, roster.Options{})
		require.Equal(t, 1, parsed.ProblemCount, file)
		assert.Equal(t, "NO_HEADER", parsed.Problems[0].Reason, file)
		assert.Equal(t, []string{"|张三|1", "|李四|1", "|王五|1"}, readValidRows(t, file, roster.Options{HeaderRow: new(0)}), file)
	}
	assert.Equal(t, []string{"|50 Cent|1", "|Ann|1", "|Guest|1"}, readValidRows(t, "50 Cent\nAnn\nGuest\n", roster.Options{HeaderRow: new(0)}))
	assert.Contains(t, readUserErrors(t, "Ann\nBo\nGuest\nCy\n", roster.Options{}), "No header")
	assert.Equal(t, []string{"|Ann|1"}, readValidRows(t, "Ann,ann@example.com", roster.Options{HeaderRow: new(0)}))
}

// This test is not parallel, because it measures the heap.
func TestReadRetainsSmallMultipleOfWideFile(t *testing.T) {
	var file strings.Builder
	file.WriteString("Name" + strings.Repeat(",Answer", 99) + "\n")
	for i := range 5000 {
		fmt.Fprintf(&file, "P%d%s\n", i, strings.Repeat(",y", 99))
	}
	measureHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := measureHeap()
	parsed := mustRead(t, file.String(), roster.Options{})
	assert.Less(t, measureHeap()-before, 3*file.Len())
	assert.Len(t, parsed.Rows[4999].BuildAttributes(), 99)
}

func TestReadResolvesAmbiguousLayouts(t *testing.T) {
	t.Parallel()
	const table = "Name,Team\nAnn,A\nBo,B\n"
	const annAndBo = "|Ann|1 |Bo|1"
	for name, testCase := range map[string]struct{ file, expectedRows, expectedWarnings string }{
		"later section with more roles": {table + "\nName,Email,Phone\nCy,cy@example.com,5\n", annAndBo, "SECTION_SKIPPED"},
		"later header without a gap":    {table + "Name,Email,Phone\nCy,cy@example.com,5\n", "|Cy|1", "EARLIER_TABLE_SKIPPED"},
		"key-value summary":             {"Name,Party\nDate,4 January\n\nName,Email\nAnn,\nBo,\n", annAndBo, ""},
		"unnumbered section title":      {table + "\nPoll results\nQuestion,Answer\nLunch?,Yes\n", annAndBo, "SECTION_SKIPPED"},
		"section with unknown header":   {table + "\nFeedback\nTopic,Rating\nFood,Good\n", annAndBo, "SECTION_SKIPPED"},
		"unnumbered group title":        {"Name,Email\nAnn,a@example.com\n\nLegal\nBo,b@example.com\n", annAndBo, "TITLE_ROW_SKIPPED"},
		"people without details":        {"Name,Team\nAnn,A\n\nBo\nCy\n", annAndBo + " |Cy|1", ""},
		"department with footer prefix": {"部门,姓名\n销售部,张三\n\n审核部,李四\n", "|张三|1 |李四|1", ""},
		"chinese footer":                {"部门,姓名\n销售部,张三\n\n审核人：,李四\n", "|张三|1", "SECTION_SKIPPED"},
		"tickets sold":                  {"Name,Tickets sold\nAnn,3\n", "|Ann|3", ""},
		"ticket question":               {"Name,How many tickets would you like?\nAnn,3\n", "|Ann|3", ""},
		"bonus entries":                 {"Name,Bonus entries\nAnn,0\nBo,2\n", annAndBo, "UNUSED_WEIGHT_COLUMN"},
		"manager in note":               {"Name,Email (manager)\nAnn,m@example.com\nBo,m@example.com\n", annAndBo, "UNUSED_EMAIL_COLUMN"},
		"manager in chinese note":       {"姓名,邮箱（直属主管）\nAnn,m@example.com\nBo,m@example.com\n", annAndBo, "UNUSED_EMAIL_COLUMN"},
		"sequential id with duplicate":  {"ID,Name,Email\n1,Ann,a@example.com\n2,Bo,b@example.com\n3,Bo,B@example.com\n", annAndBo, ""},
		"forms export":                  {"ID,Completion time,Email,Name\n2,9:00,b@example.com,B\n4,9:05,b@example.com,Bo\n", "|Bo|1", "MERGED_DIFFERENT_NAMES"},
		"sequential id in a household":  {"ID,Name,Email\n1,Ann,h@example.com\n2,Bo,h@example.com\n", "1|Ann|1 2|Bo|1", "SHARED_EMAIL"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, testCase.expectedRows, strings.Join(readValidRows(t, testCase.file, roster.Options{}), " "))
			assert.Equal(t, testCase.expectedWarnings, strings.Join(listWarningReasons(mustRead(t, testCase.file, roster.Options{})), " "))
		})
	}
}

func TestReadSplitsOnlyLinesOfNames(t *testing.T) {
	t.Parallel()
	for file, expectedNames := range map[string][]string{
		"1. 张三，销售部\n2. 李四，财务部": {"张三，销售部", "李四，财务部"},
		"1、张三 2、李四\n3、王五":      {"张三", "李四", "王五"},
		"张三、李四、小王2号":           {"张三", "李四", "小王2号"},
		"张三 李四 王五\n赵六 孙七":      {"张三", "李四", "王五", "赵六", "孙七"},
		"张三 销售部 经理\n李四 财务部 主管": {"张三 销售部 经理", "李四 财务部 主管"},
		"山田 太郎\n佐藤 花子":         {"山田 太郎", "佐藤 花子"},
	} {
		var names []string
		for _, row := range mustRead(t, file, roster.Options{HeaderRow: new(0)}).Rows {
			names = append(names, row.Name)
		}
		assert.Equal(t, expectedNames, names, file)
	}
}
