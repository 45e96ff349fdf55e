package spreadsheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

var testOptions = spreadsheet.ReadOptions{FindHeader: func(rows []spreadsheet.Row) spreadsheet.HeaderLocation {
	for i, row := range rows {
		if row.GetCell(0) == "id" {
			return spreadsheet.HeaderLocation{Index: i, Score: 1, IsComplete: true}
		}
	}
	return spreadsheet.HeaderLocation{}
}}

func readAllRows(file io.Reader) (rows []spreadsheet.Row, err error) {
	reader, err := spreadsheet.NewReader(file, testOptions)
	if err != nil {
		return nil, err
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// buildPackage returns a workbook with no part under xl/. Style n applies formatCodes[n].
func buildPackage(t *testing.T, rowsXML string, formatCodes ...string) io.Reader {
	t.Helper()
	var formatsXML, stylesXML string
	for i, code := range formatCodes {
		formatsXML += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode='%s'/>`, 164+i, code)
		stylesXML += fmt.Sprintf(`<xf numFmtId="%d"/>`, 164+i)
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, text := range map[string]string{
		"_rels/.rels":   `<Relationships><Relationship Type="x/officeDocument" Target="/book/main.xml"/></Relationships>`,
		"book/main.xml": `<workbook><sheets><sheet name="People" r:id="a"/></sheets></workbook>`,
		"book/_rels/main.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="../data.xml"/>
			<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="/Strings.xml"/></Relationships>`,
		"book/styles.xml": "<styleSheet><numFmts>" + formatsXML + "</numFmts><cellXfs>" + stylesXML + "</cellXfs></styleSheet>",
		"strings.xml":     "<sst><si><t>Ann</t></si><si><r><t>B</t></r><r><t>o</t></r></si></sst>",
		"data.xml":        "<worksheet><sheetData>" + rowsXML + "</sheetData></worksheet>",
	} {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, text)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return &content
}

func TestReaderDetectsSeparatorAndLineEndings(t *testing.T) {
	t.Parallel()
	expected := []spreadsheet.Row{
		{Number: 1, Cells: []string{"id", "name"}}, {Number: 3, Cells: []string{"1", "A\nB"}}, {Number: 5, Cells: []string{"2", `Jo "J" Li`}},
	}
	for _, separator := range []string{",", ";", "\t", "|"} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			text := strings.NewReplacer(",", separator, "\n", newline).Replace("\uFEFFid,name\n\n1,\"A\nB\"\n,\n2,Jo \"J\" Li")
			rows, err := readAllRows(iotest.OneByteReader(strings.NewReader(text)))
			require.NoError(t, err)
			assert.Equal(t, expected, rows, "%q", text)
		}
	}
	rows, err := readAllRows(strings.NewReader("sep=;\nLee, Ann;1\n"))
	require.NoError(t, err)
	assert.Equal(t, []spreadsheet.Row{{Number: 2, Cells: []string{"Lee, Ann", "1"}}}, rows)
}

func TestReaderStreamsText(t *testing.T) {
	t.Parallel()
	file := strings.NewReader("id,name\n" + strings.Repeat("1,Ann\n", 200_000))
	reader, err := spreadsheet.NewReader(file, testOptions)
	require.NoError(t, err)
	assert.Greater(t, file.Len(), 1_000_000, "unread bytes")
	lastNumber := 0
	for row, err := range reader.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		lastNumber = row.Number
	}
	assert.Equal(t, 200_001, lastNumber)
}

func TestReaderReportsInvalidText(t *testing.T) {
	t.Parallel()
	prefix := "id,name\n" + strings.Repeat("1,Ann\n", 40)
	for text, message := range map[string]string{
		"1,\"Ann":                            "Row 42 has a quotation mark",
		"1,\"Ann\n2,\"Bo\"x\n":               "Row 42 has a quotation mark",
		"\n1,Zo\xeb":                         "Row 43 is not UTF-8",
		`1,"` + strings.Repeat("a\n", 1<<20): "Row 42 is longer than 1 MB",
		strings.Repeat("a,", 101):            "Row 42 has 101 columns",
	} {
		_, err := readAllRows(strings.NewReader(prefix + text))
		require.ErrorContains(t, err, message)
		assert.True(t, apperror.HasCode(err, apperror.InvalidInput))
	}
}

func TestReaderUsesCellTypes(t *testing.T) {
	t.Parallel()
	rows, err := readAllRows(buildPackage(t, `
		<row><c t="inlineStr"><v>7</v><is><t>007</t></is></c><c t="s"><v>1</v></c><c t="b"><v>0</v></c></row>
		<row r="4" hidden="1"><c t="e"><v>#GETTING_DATA</v></c><c><f>1+1</f></c><c t="str"><v>#1</v></c></row>`))
	require.NoError(t, err)
	assert.Equal(t, []spreadsheet.Row{
		{Number: 1, Cells: []string{"007", "Bo", "FALSE"}},
		{Number: 4, Cells: []string{"#GETTING_DATA", spreadsheet.UncomputedFormula, "#1"}, IsHidden: true, ErrorIndexes: []int{0, 1}},
	}, rows)
}

func TestReaderAppliesOnlySignificantNumberFormats(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ code, stored, expected string }{
		{`0.00_ `, "13800000001", "13800000001"},
		{`#,##0_);[Red]\(#,##0\)`, "1200", "1200"},
		{`_ "¥"* #,##0.00_ ;_ @_ `, "1.5", "1.5"},
		{`0_ `, "1.5", "1.5"},
		{`00000`, "42", "00042"},
		{`"ID"000`, "7", "ID007"},
		{`000\-0000`, "5550100", "555-0100"},
		{`m/d/yy`, "46054", "2026-02-01"},
		{`[$-804]yyyy"年"m"月"d"日" h:mm`, "46054.75", "2026-02-01 18:00:00"},
	} {
		rows, err := readAllRows(buildPackage(t, `<row><c s="0"><v>`+test.stored+`</v></c></row>`, test.code))
		require.NoError(t, err)
		assert.Equal(t, []string{test.expected}, rows[0].Cells, test.code)
	}
}

func TestHeaderMatcher(t *testing.T) {
	t.Parallel()
	matcher := spreadsheet.NewHeaderMatcher(map[string]spreadsheet.HeaderTerms{
		"email": {Synonyms: []string{"email 邮箱", "mail"}, Qualifiers: "user work address"},
		"name":  {Synonyms: []string{"name 姓名"}},
	})
	for header, expected := range map[string]string{
		"E-Mail": "email 0", "ｍａｉｌ": "email 2", "User Email": "email 1", "What is your work e-mail address?": "email 1",
		"1、您的姓名：": "name 1", "Name (required)": "name 1", "姓名\nName": "name 1", "Nom / Name": "name 1", "报名邮箱(Email)": "email 1",
		"Manager email": "", "Email opt-in": "", "主管 Email": "", "Work name": "", "Name / Email": "", "": "",
	} {
		actual := ""
		if match, ok := matcher.MatchHeader(header); ok {
			actual = fmt.Sprint(match.Kind, " ", match.Penalty)
		}
		assert.Equal(t, expected, actual, header)
	}
}
