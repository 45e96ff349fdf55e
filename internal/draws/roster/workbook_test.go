package roster_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/spreadsheet"
)

const (
	firstSheet   = "Sheet1"
	headerRowXML = `<row r="1"><c r="A1" t="str"><v>工号</v></c><c r="B1" t="str"><v>姓名</v></c></row>`
)

func buildWorkbook(t testing.TB, rows [][]any, edits ...func(*excelize.File)) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow(firstSheet, fmt.Sprint("A", i+1), &row))
	}
	for _, edit := range edits {
		edit(book)
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

// replaceSheetData replaces the first sheet's rows with rowsXML, which excelize could not write.
func replaceSheetData(t testing.TB, book, rowsXML string) string {
	t.Helper()
	const sheetPath = "xl/worksheets/sheet1.xml"
	return rewriteArchive(t, book, sheetPath, func(writer *zip.Writer) {
		part, err := writer.CreateHeader(&zip.FileHeader{Name: sheetPath})
		require.NoError(t, err)
		_, err = io.WriteString(part, "<worksheet><sheetData>"+rowsXML+"</sheetData></worksheet>")
		require.NoError(t, err)
	})
}

func rewriteArchive(t testing.TB, book, omittedPart string, addParts func(*zip.Writer)) string {
	t.Helper()
	reader, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	require.NoError(t, err)
	var content bytes.Buffer
	writer := zip.NewWriter(&content)
	for _, part := range reader.File {
		if part.Name != omittedPart {
			require.NoError(t, writer.Copy(part))
		}
	}
	addParts(writer)
	require.NoError(t, writer.Close())
	return content.String()
}

func withCellStyle(t *testing.T, from, to string, style excelize.Style) func(*excelize.File) {
	return func(book *excelize.File) {
		id, err := book.NewStyle(&style)
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle(firstSheet, from, to, id))
	}
}

func TestReadFormattedWorkbook(t *testing.T) {
	t.Parallel()
	bold := excelize.Style{Font: &excelize.Font{Bold: true}}
	file := buildWorkbook(t, [][]any{
		{"Year-end party"},
		{},
		{"部门", "工号", "姓名 ", "手机", "Hired"},
		{"研发", 7, "张三 ", 8613800138000, time.Date(2020, 3, 4, 0, 0, 0, 0, time.UTC)},
		{nil, int64(110101199003074518), "张三"},
		{},
		{"Sales", "0042", "O'Neil"},
	},
		withCellStyle(t, "A4", "F9", bold),
		withCellStyle(t, "B4", "B4", excelize.Style{CustomNumFmt: new("000")}),
		withCellStyle(t, "E4", "E4", excelize.Style{NumFmt: 14}),
		func(book *excelize.File) { require.NoError(t, book.MergeCell(firstSheet, "A4", "A5")) },
	)
	assert.Equal(t, []string{"007|张三|1", "110101199003074518|张三|1", "0042|O'Neil|1"}, readValidRows(t, file, roster.Options{}))

	parsed := mustRead(t, file, roster.Options{})
	assert.Equal(t, 3, parsed.HeaderRow)
	assert.Equal(t, 7, parsed.Rows[2].Number)
	assert.Equal(t, new("8613800138000"), parsed.Rows[0].Phone)
	assert.Equal(t, map[string]string{"部门": "研发", "Hired": "2020-03-04"}, parsed.Rows[0].BuildAttributes())
	assert.Equal(t, map[string]string{"部门": "研发"}, parsed.Rows[1].BuildAttributes(), "a merged cell applies to both rows")
}

func TestReadWorkbookFormulasAndNumbers(t *testing.T) {
	t.Parallel()
	empty := buildWorkbook(t, nil)
	buildWithIDCell := func(cell string) string {
		return replaceSheetData(t, empty, headerRowXML+`<row r="2"><c r="A2">`+cell+`</c><c r="B2" t="str"><v>Ann</v></c></row>`)
	}
	assert.Equal(t, []string{"1|Ann|1"}, readValidRows(t, buildWithIDCell(`<f>ROW()-1</f><v>1</v>`), roster.Options{}))
	assert.Contains(t, readUserErrors(t, buildWithIDCell(`<f>ROW()-1</f><v/>`), roster.Options{}), "Row 2: \"工号\" is a formula that was saved without its result")
	assert.Equal(t, []string{"13800000000|Ann|1"}, readValidRows(t, buildWithIDCell(`<v>1.38E+10</v>`), roster.Options{}))
	assert.Contains(t, readUserErrors(t, buildWithIDCell(`<v>1.10101199003074E+17</v>`), roster.Options{}), "Row 2: A spreadsheet has rounded")
}

func TestReadRichTextAndCellsWithoutReferences(t *testing.T) {
	t.Parallel()
	file := replaceSheetData(t, buildWorkbook(t, nil), headerRowXML+`<row><c><v>1</v></c><c t="inlineStr"><is>
		<r><rPr><b/></rPr><t>山田</t></r><r><t>_x000D_太郎</t></r><rPh><t>ヤマダ</t></rPh></is></c></row>`)
	assert.Equal(t, []string{"1|山田 太郎|1"}, readValidRows(t, file, roster.Options{}))
}

func TestReadRejectsMalformedSheet(t *testing.T) {
	t.Parallel()
	file := replaceSheetData(t, buildWorkbook(t, nil), headerRowXML+
		`<row r="2"><c r="A2"><v>1</v></c><c r="B2" t="str"><v>Ann</v></c></row>`+
		`<row r="3"><c r="A3" t="str"><v>R&D</v></c></row>`)
	assert.Contains(t, readUserErrors(t, file, roster.Options{}), "damaged")
}

func TestReadSelectsRosterSheet(t *testing.T) {
	t.Parallel()
	withRosterSheet := func(sheet, name string, visible bool) func(*excelize.File) {
		return func(book *excelize.File) {
			_, err := book.NewSheet(sheet)
			require.NoError(t, err)
			require.NoError(t, book.SetSheetCol(sheet, "A1", &[]string{"Name", name}))
			require.NoError(t, book.SetSheetVisible(sheet, visible))
		}
	}
	notes := [][]any{{"Fill in the next sheet."}}
	assert.Equal(t, []string{"|Ann|1"}, readValidRows(t, buildWorkbook(t, notes, withRosterSheet("Old", "Cy", false), withRosterSheet("Staff", "Ann", true)), roster.Options{}))

	ambiguousFile := buildWorkbook(t, notes, withRosterSheet("Staff", "Ann", true), withRosterSheet("Guests", "Bo", true))
	assert.Contains(t, readUserErrors(t, ambiguousFile, roster.Options{}), "hold a list: Staff, Guests.")
	assert.Contains(t, readUserErrors(t, ambiguousFile, roster.Options{Sheet: new("Crew")}), `no worksheet "Crew"`)
	assert.Equal(t, []string{"|Bo|1"}, readValidRows(t, ambiguousFile, roster.Options{Sheet: new("Guests")}))
}

func TestReadEnforcesUnpackedSizeLimit(t *testing.T) {
	t.Parallel()
	oversizedFile := rewriteArchive(t, buildWorkbook(t, nil), "", func(writer *zip.Writer) {
		_, err := writer.CreateRaw(&zip.FileHeader{Name: "xl/media/large.png", Method: zip.Deflate, UncompressedSize64: spreadsheet.MaxUnpackedBytes})
		require.NoError(t, err)
	})
	assert.Contains(t, readUserErrors(t, oversizedFile, roster.Options{}), "unpacks to more than 192 MB")
}

func TestReadRequiresChoiceForHiddenRows(t *testing.T) {
	t.Parallel()
	file := buildWorkbook(t, [][]any{{"Name"}, {"Ann"}, {"Bo"}, {"Cy"}},
		func(book *excelize.File) { require.NoError(t, book.SetRowVisible(firstSheet, 3, false)) })
	assert.Contains(t, readUserErrors(t, file, roster.Options{}), "hides 1 of its rows, starting at row 3")
	assert.Equal(t, []string{"|Ann|1", "|Cy|1"}, readValidRows(t, file, roster.Options{IncludeHiddenRows: new(false)}))
	assert.Equal(t, []string{"|Ann|1", "|Bo|1", "|Cy|1"}, readValidRows(t, file, roster.Options{IncludeHiddenRows: new(true)}))
}

func TestReadRejectsErrorCellOnlyInRequiredColumn(t *testing.T) {
	t.Parallel()
	const errorCell, empty = `<c t="e"><v>#GETTING_DATA</v></c>`, `<c/>`
	buildWithRow := func(cells string) string {
		return replaceSheetData(t, buildWorkbook(t, nil), `<row><c t="str"><v>Name</v></c><c t="str"><v>Email</v></c><c t="str"><v>Team</v></c></row><row>`+cells+`</row>`)
	}
	assert.Contains(t, readUserErrors(t, buildWithRow(errorCell+empty), roster.Options{}), `Row 2: "Name" is the formula error`)
	parsed := mustRead(t, buildWithRow(`<c t="str"><v>Ann</v></c>`+errorCell+errorCell), roster.Options{})
	require.NoError(t, parsed.Err())
	assert.Nil(t, parsed.Rows[0].Email)
	assert.Empty(t, parsed.Rows[0].BuildAttributes())
}
