package spreadsheet

import (
	"errors"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

// columnWidth, in characters, fits a date and time, which Excel would otherwise show as ####.
const columnWidth = 22

// xlsxEncoder streams rows into one worksheet. Strings are written as text cells, so they need no escaping.
type xlsxEncoder struct {
	file                   *excelize.File
	stream                 *excelize.StreamWriter
	headerStyle, timeStyle int
}

func newXLSXEncoder(columnCount int) (*xlsxEncoder, error) {
	e := &xlsxEncoder{file: excelize.NewFile()}
	var err error
	if e.headerStyle, err = e.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}}); err != nil {
		return nil, err
	}
	if e.timeStyle, err = e.file.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")}); err != nil {
		return nil, err
	}
	if e.stream, err = e.file.NewStreamWriter(e.file.GetSheetName(0)); err != nil {
		return nil, err
	}
	return e, errors.Join(
		e.stream.SetColWidth(1, columnCount, columnWidth),
		e.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
	)
}

func (e *xlsxEncoder) writeRow(rowNumber int, cells []any) error {
	for i, cell := range cells {
		if _, isTime := cell.(time.Time); isTime {
			cells[i] = excelize.Cell{StyleID: e.timeStyle, Value: cell}
		} else if rowNumber == 1 {
			cells[i] = excelize.Cell{StyleID: e.headerStyle, Value: cell}
		}
	}
	return e.stream.SetRow("A"+strconv.Itoa(rowNumber), cells)
}

func (e *xlsxEncoder) finish() ([]byte, error) {
	if err := e.stream.Flush(); err != nil {
		return nil, err
	}
	content, err := e.file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}
