package spreadsheet_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"luckyday/internal/platform/spreadsheet"
)

func buildSingleRowFile(t *testing.T, format spreadsheet.Format, cells ...any) *spreadsheet.File {
	t.Helper()
	file, err := spreadsheet.BuildFile(format, `../年会 "2027"`, []string{"=Header"}, func(addRow spreadsheet.AddRowFunc) error { return addRow(cells...) })
	require.NoError(t, err)
	return file
}

func TestCSVEscapesFormulasAndNumericText(t *testing.T) {
	t.Parallel()
	for cell, expected := range map[any]string{
		"张三":                 "张三",
		"Lee, Ann":           `"Lee, Ann"`,
		"=1+1":               "'=1+1",
		" @SUM(A1)":          "' @SUM(A1)",
		"-2+cmd":             "'-2+cmd",
		"＝1":                 "'＝1",
		"x;=1+1;":            "x;'=1+1;",
		"x\t\t@A1":           "x\t\t'@A1",
		"x\n+A1":             "\"x\r\n'+A1\"",
		`x;"=1`:              `"x;""'=1"`,
		"a; b-c":             "a; b-c",
		"007":                "\"\t007\"",
		"110101199003074518": "\"\t110101199003074518\"",
		"+44 20 7946 0001":   "\"\t+44 20 7946 0001\"",
		"12E5":               "\"\t12E5\"",
		"1001":               "1001",
		-5:                   "-5",
		(*string)(nil):       "",
	} {
		assert.Equal(t, "\uFEFF'=Header\r\n"+expected+"\r\n", string(buildSingleRowFile(t, spreadsheet.CSV, cell).Content))
	}
}

func TestXLSXWritesStringsAsTextCells(t *testing.T) {
	t.Parallel()
	zonedTime := time.Date(2027, 1, 2, 20, 30, 0, 0, time.FixedZone("east", 8*60*60))
	file := buildSingleRowFile(t, spreadsheet.XLSX, "=1+1", "007", new("<b>&"), 3, &zonedTime)
	assert.Equal(t, "年会-2027.xlsx", file.Filename)

	workbook, err := excelize.OpenReader(bytes.NewReader(file.Content))
	require.NoError(t, err)
	rows, err := workbook.GetRows("Sheet1")
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"=Header"}, {"=1+1", "007", "<b>&", "3", "2027-01-02 20:30:00"}}, rows)
	formula, err := workbook.GetCellFormula("Sheet1", "A2")
	require.NoError(t, err)
	assert.Empty(t, formula)
}

func TestBuildFileRejectsMoreThanMaxRows(t *testing.T) {
	t.Parallel()
	addedCount := 0
	_, err := spreadsheet.BuildFile(spreadsheet.CSV, "", nil, func(addRow spreadsheet.AddRowFunc) error {
		for ; ; addedCount++ {
			if err := addRow(); err != nil {
				return err
			}
		}
	})
	assert.ErrorContains(t, err, "at most 1000000 rows")
	assert.Equal(t, spreadsheet.MaxRows, addedCount)
}

func TestUnescapeEmbeddedFormulasInvertsEscape(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a;\t\n '\"=-"))).Draw(t, "text")
		escaped := spreadsheet.EscapeEmbeddedFormulas(text)
		assert.NotRegexp(t, `[;\t\n][ "]*[=-]`, escaped)
		assert.Equal(t, text, spreadsheet.UnescapeEmbeddedFormulas(escaped))
	})
}
