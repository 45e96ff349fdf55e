package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"time"
)

// Without a byte-order mark, Excel reads a CSV file in the machine's legacy encoding.
const byteOrderMark = "\uFEFF"

type csvEncoder struct {
	content *bytes.Buffer
	writer  *csv.Writer
	record  []string
}

func newCSVEncoder() *csvEncoder {
	content := bytes.NewBufferString(byteOrderMark)
	writer := csv.NewWriter(content)
	writer.UseCRLF = true
	return &csvEncoder{content: content, writer: writer}
}

func (e *csvEncoder) writeRow(_ int, cells []any) error {
	e.record = e.record[:0]
	for _, cell := range cells {
		var text string
		switch value := cell.(type) {
		case nil:
		case string:
			text = escapeCSVText(value)
		case time.Time:
			text = value.Format(time.DateTime)
		default:
			text = fmt.Sprint(value)
		}
		e.record = append(e.record, text)
	}
	return e.writer.Write(e.record)
}

func (e *csvEncoder) finish() ([]byte, error) {
	e.writer.Flush()
	return e.content.Bytes(), e.writer.Error()
}
