package roster_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

func mustRead(t require.TestingT, content string, options roster.Options) *roster.Roster {
	parsed, err := roster.Read(strings.NewReader(content), options)
	require.NoError(t, err)
	return parsed
}

// readValidRows parses a roster that must have no problems, and returns each row as "ref|name|weight".
// Derived refs are left empty.
func readValidRows(t require.TestingT, content string, options roster.Options) []string {
	parsed := mustRead(t, content, options)
	require.NoError(t, parsed.Err())
	var lines []string
	for _, row := range parsed.Rows {
		if strings.HasPrefix(row.Ref, roster.DerivedRefPrefix) {
			row.Ref = ""
		}
		lines = append(lines, fmt.Sprintf("%s|%s|%d", row.Ref, row.Name, row.Weight))
	}
	return lines
}

// readUserErrors returns the text of all user errors that importing content produces.
func readUserErrors(t *testing.T, content string, options roster.Options) string {
	t.Helper()
	parsed, err := roster.Read(strings.NewReader(content), options)
	if err == nil {
		err = parsed.Err()
	}
	userErrors, internalErr := apperror.SplitUserErrors(err)
	require.NoError(t, internalErr)
	require.NotEmpty(t, userErrors)
	return err.Error()
}

func encodeText(t *testing.T, textEncoding encoding.Encoding, text string) string {
	t.Helper()
	text, err := textEncoding.NewEncoder().String(text)
	require.NoError(t, err)
	return text
}

func TestReadTextFormatVariants(t *testing.T) {
	t.Parallel()
	const clean = "id,name,weight\n007,张三,2\n12345678901234567890,Zoë O'Neil,1\n"
	for name, file := range map[string]string{
		"clean":                 clean,
		"no final newline":      strings.TrimSpace(clean),
		"CRLF line endings":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR line endings":       strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":            strings.ReplaceAll(clean, ",", ";"),
		"tabs":                  strings.ReplaceAll(clean, ",", "\t"),
		"spaces after commas":   strings.ReplaceAll(clean, ",", ",\u00a0 "),
		"separator hint":        "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"byte-order mark":       "\uFEFF" + clean,
		"utf-16":                encodeText(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		"title with commas":     "Party, with prizes, 2027\n\n" + strings.ReplaceAll(clean, ",", ";"),
		"empty rows":            ",,\n" + strings.ReplaceAll(clean, "\n", "\n,,\n\n"),
		"empty columns":         "," + strings.ReplaceAll(clean, "\n", ",,\n,"),
		"repeated header":       "id,name,weight\n007,张三,2\nid,name,weight\n12345678901234567890,Zoë O'Neil,1\n",
		"code fence":            "```csv\n" + clean + "```\n",
		"totals row":            clean + "合计,,3\n",
		"decomposed accent":     strings.ReplaceAll(clean, "ë", "e\u0308"),
		"chinese headers":       "权重,姓　名,序号,工号\n2,张三,1,007\n,Zoë O'Neil,2,12345678901234567890\n",
		"notes in headers":      "Employee ID*,姓名 Name,Weight (optional)\n007,张三,２\n12345678901234567890,Zoë O'Neil,1.0\n",
		"preferred id header":   "ID,STAFF_NO,Full name,Chances\n1,007,张三,2\n2,12345678901234567890,Zoë O'Neil,1\n",
		"given and family name": "id,Last name,First name,weight\n007,张,三,2\n12345678901234567890,O'Neil,Zoë,1\n",
		"escaped numbers":       "id,name,weight\n=\"007\",张三,2\n'12345678901234567890,\"Zoë\nO'Neil\",1\n",
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{"007|张三|2", "12345678901234567890|Zoë O'Neil|1"}, readValidRows(t, file, roster.Options{}))
		})
	}
}

func TestReadTrimsDecimalSuffixFromPhone(t *testing.T) {
	rows := mustRead(t, "name,phone\nAnn,13800000001.0\nBo,01.23.45.67.0\n", roster.Options{}).Rows
	assert.Equal(t, []string{"13800000001", "01.23.45.67.0"}, []string{*rows[0].Phone, *rows[1].Phone})
}

func TestReadSingleNameColumn(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"|Lee, Ann|1", `|Jo "JJ" Park|1`},
		readValidRows(t, "Participants\nName\nLee, Ann\nJo \"JJ\" Park\n", roster.Options{}))

	assert.Contains(t, readUserErrors(t, "Ann\nBo\n", roster.Options{}), "headerRow", "Ann might be a header")
	assert.Equal(t, []string{"|Ann|1", "|Bo|1"}, readValidRows(t, "Ann\nBo\n", roster.Options{HeaderRow: new(0)}))
}

func TestDerivedRefsDistinguishDuplicateNames(t *testing.T) {
	t.Parallel()
	refs := func(file string) (refs []string) {
		for _, row := range mustRead(t, file, roster.Options{}).Rows {
			refs = append(refs, row.Ref)
		}
		return refs
	}
	first := refs("No.,name,dept\n1,Li Na,Sales\n2,Li Na,Sales\n3,Bo,Sales\n")
	assert.NotEqual(t, first[0], first[1])
	assert.ElementsMatch(t, first, refs("部门,序号,姓名,id\nSales,1,Bo,\nSales,2,Li Na,\nSales,3,Li Na,\n"), "reordered and renumbered")
	assert.NotContains(t, first, refs("No.,name,dept\n1,Li Na,Legal\n")[0], "another department's file")
}

func TestReadReportsInvalidInput(t *testing.T) {
	t.Parallel()
	for file, message := range map[string]string{
		"id,name\n1,Ann\n\n2,\"B\no\"\n1,Cy\n": `Row 5: The id "1" is also in row 2.`,
		"id,name\n1,Ann\n,Bo\n":                "Row 3: The id is empty.",
		"id,name\n1,\n":                        "Row 2: The name is empty.",
		"id,name\n1,#N/A\n":                    `Row 2: "name" is the formula error "#N/A".`,
		"id,name\n1.10101E+17,Ann\n":           "Row 2: A spreadsheet has rounded",
		"name,weight\nAnn,0\n":                 `Row 2: The weight "0"`,
		"name,weight\nAnn,1.5\n":               `Row 2: The weight "1.5"`,
		"name;weight\nAnn;1.000\n":             `Row 2: The weight "1.000"`,
		"id,name\n1,Lee, Ann\n":                "Row 2: It has more cells than the header.",
		"id,name\n1,\"Ann\n2,Bo\n":             "Row 2 has a quotation mark",
		"Name,姓名\nAnn,安\n":                     `Row 1: Both "Name" and "姓名" could be the NAME column.`,
		"id,dept\n1,Sales\n":                   "No column is known to hold the names.",
		"name\nAnn\nZo\xeb\n":                  "Row 3 is not UTF-8",
		"id,name\n":                            "lists nobody",
		" \n,,\n":                              "The file is empty.",
		"\xD0\xCF\x11\xE0":                     "old .xls",
		"PK\x03\x04 truncated":                 "damaged",
	} {
		assert.Contains(t, readUserErrors(t, file, roster.Options{}), message, "%q", file)
	}
}

func TestReadEnforcesSizeLimits(t *testing.T) {
	t.Parallel()
	assert.Contains(t, readUserErrors(t, strings.Repeat(strings.Repeat("x", 1023)+"\n", roster.MaxFileBytes>>10+1), roster.Options{}), "larger than 32 MB")
	assert.Contains(t, readUserErrors(t, "name\n"+strings.Repeat("x\n", roster.MaxRows+1), roster.Options{}), "more than 250000 people")
	assert.Contains(t, readUserErrors(t, "name"+strings.Repeat(",x", spreadsheet.MaxColumns), roster.Options{}), "101 columns")

	parsed := mustRead(t, "name,weight\n"+strings.Repeat("Ann,many\n", 130), roster.Options{})
	assert.Len(t, parsed.Problems, 100)
	assert.ErrorContains(t, parsed.Err(), "There are 30 more problems.")
}

func TestReadRequiresExplicitEncoding(t *testing.T) {
	t.Parallel()
	file := encodeText(t, simplifiedchinese.GB18030, "姓名\n张三\n")
	assert.Contains(t, readUserErrors(t, file, roster.Options{}), "Row 1 is not UTF-8")
	assert.Contains(t, readUserErrors(t, file, roster.Options{Encoding: new("utf-8")}), "Row 1 is not utf-8")
	assert.Contains(t, readUserErrors(t, file, roster.Options{Encoding: new("klingon")}), "not a known encoding")
	assert.Equal(t, []string{"|张三|1"}, readValidRows(t, file, roster.Options{Encoding: new("GBK")}))
	assert.Equal(t, []string{"|张三|1"}, readValidRows(t, "\uFEFF姓名\n张三\n", roster.Options{Encoding: new("GBK")}), "the byte-order mark overrides Encoding")
}

func TestReadAppliesColumnOverrides(t *testing.T) {
	t.Parallel()
	const file = "Member ID,Name,Alias,Mobile,Salary,Note,Note\nm1,Ann Lee,Annie,N/A,9,a,b\n"
	inferred := mustRead(t, file, roster.Options{}).Rows[0]
	assert.Equal(t, "m1", inferred.Ref)
	assert.Nil(t, inferred.MemberID, "MemberID is never inferred from a header")
	assert.Nil(t, inferred.Phone)
	assert.Equal(t, map[string]string{"Alias": "Annie", "Salary": "9", "Note": "a", "Note (G)": "b"}, inferred.BuildAttributes())

	overridden := mustRead(t, file, roster.Options{Columns: []roster.ColumnMapping{
		{Index: 0, Role: roster.MemberID}, {Index: 2, Role: roster.Name}, {Index: 4, Role: roster.Ignored},
	}}).Rows[0]
	assert.Equal(t, "Annie", overridden.Name)
	assert.Equal(t, new("m1"), overridden.MemberID)
	assert.Equal(t, map[string]string{"Name": "Ann Lee", "Note": "a", "Note (G)": "b"}, overridden.BuildAttributes())

	assert.Contains(t, readUserErrors(t, file, roster.Options{Columns: []roster.ColumnMapping{{Index: 7, Role: roster.Name}}}), "nothing in column 7")
	assert.Contains(t, readUserErrors(t, file, roster.Options{Columns: []roster.ColumnMapping{{Index: 1, Role: roster.Name}, {Index: 2, Role: roster.Name}}}), "Only one column")
	assert.Contains(t, readUserErrors(t, file, roster.Options{HeaderRow: new(9)}), "Row 9 is empty")
}

func TestReadIsIndependentOfLayout(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[A-Z王李]([a-z明,;"']| [a-z]){0,8}`), 1, 6).Draw(t, "names")
		order := rapid.Permutation([]int{0, 1, 2}).Draw(t, "order")
		rows := [][]string{rapid.SampledFrom([][]string{{"ID", " name", "WEIGHT"}, {"工号", "姓名", "权重"}}).Draw(t, "header")}
		var expected []string
		for i, name := range names {
			rows = append(rows, []string{fmt.Sprintf("%03d", i), name, fmt.Sprint(i + 1)})
			expected = append(expected, fmt.Sprintf("%03d|%s|%d", i, name, i+1))
		}

		file := bytes.NewBufferString(rapid.SampledFrom([]string{"", "\uFEFF", "Guests; all, of\tthem\n\n"}).Draw(t, "preamble"))
		writer := csv.NewWriter(file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		writer.UseCRLF = rapid.Bool().Draw(t, "crlf")
		for _, row := range rows {
			require.NoError(t, writer.Write([]string{row[order[0]], row[order[1]], row[order[2]]}))
			require.NoError(t, writer.Write(make([]string, rapid.IntRange(0, 4).Draw(t, "empty cells"))))
		}
		writer.Flush()
		assert.Equal(t, expected, readValidRows(t, file.String(), roster.Options{}))
	})
}

// FuzzRead checks that any input produces either a user error or a valid roster. It also embeds the
// input as worksheet XML, which mutations of a whole archive would rarely reach.
func FuzzRead(f *testing.F) {
	f.Add("id,name,weight\n007,Ann,2\n8,\"Lee, Bo\",\n")
	f.Add("\uFEFFTitle\n姓名;部门\n张三;研发\n张三;研发\n")
	f.Add(headerRowXML + `<row r="3"><c r="A3"><f>1+1</f><v>8.6138E+12</v></c><c r="B3" t="str"><v>Ann</v></c></row>`)
	empty := buildWorkbook(f, nil)
	f.Add(empty)
	f.Fuzz(func(t *testing.T, content string) {
		for _, file := range []string{content, replaceSheetData(t, empty, content)} {
			parsed, err := roster.Read(strings.NewReader(file), roster.Options{})
			if err != nil {
				require.True(t, apperror.HasCode(err, apperror.InvalidInput), "%v", err)
				continue
			}
			if parsed.Err() != nil {
				continue
			}
			require.NotEmpty(t, parsed.Rows)
			refs := map[string]bool{"": true}
			for _, row := range parsed.Rows {
				require.False(t, refs[row.Ref], "ref %q is empty or repeated", row.Ref)
				refs[row.Ref] = true
				require.NotEmpty(t, row.Name)
				require.Positive(t, row.Weight)
				require.Len(t, row.Cells(), len(parsed.Columns))
			}
		}
	})
}

func TestReadDoesNotDetectDataRowAsHeader(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		"Name,Type,Contact by\nAnn,Staff,\nBo,Guest,Email\nCy,Staff,\n",
		"姓名,身份,通知方式\nAnn,嘉宾,\nBo,员工,手机\nCy,嘉宾,\n",
		"Participants\nGuest,Table\nAnn,1\nBo,1\nCy,2\n",
		"Names\nParticipant,Team\nAnn,A\nBo,A\nCy,B\n",
	} {
		assert.Equal(t, []string{"|Ann|1", "|Bo|1", "|Cy|1"}, readValidRows(t, file, roster.Options{}), file)
	}
	for _, file := range []string{"Ann,Guest\nBo,Guest\n", "Nom,Type\nAnn,Employee\nBo,Guest\n"} {
		assert.Contains(t, readUserErrors(t, file, roster.Options{}), "No header", file)
	}
}

func TestReadSkipsSecondHeaderAndTotalRows(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"姓名\nName\nAnn\nBo\n", "Name\nAnn\nBo\nTotal: 2\n", "姓名\nAnn\nBo\n合计：2人\n", "姓名\nAnn\nBo\n共 2 人\n"} {
		assert.Equal(t, []string{"|Ann|1", "|Bo|1"}, readValidRows(t, file, roster.Options{}), file)
	}
}

func TestReadCombinesNameAndSurnameColumns(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"Name,Surname\nAnn,Lee\n", "Name,Surname\nAnn Lee,LEE\n", "Name,Surname\nAnn Lee,\n", "Timestamp,Your name\n1/2/2027,Ann Lee\n"} {
		assert.Equal(t, []string{"|Ann Lee|1"}, readValidRows(t, file, roster.Options{}), file)
	}
}
