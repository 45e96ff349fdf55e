package spreadsheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"luckyday/internal/platform/apperror"
)

const (
	// separatorSampleBytes is the length of the prefix in which the separator is detected.
	separatorSampleBytes = 64 << 10
	// maxRowBytes prevents an unterminated quoted field from loading the whole file into memory.
	maxRowBytes = 1 << 20
)

var (
	// separatorHintPattern matches the first line with which a file tells Excel its separator.
	separatorHintPattern = regexp.MustCompile(`^"?sep=([,;\t|])"?\n`)
	errRowTooLong        = errors.New("row exceeds maxRowBytes")
)

func openText(file io.Reader, options ReadOptions) (*textSource, error) {
	var decoder transform.Transformer = transform.Nop
	if options.Encoding != nil {
		encoding, err := htmlindex.Get(*options.Encoding)
		if err != nil {
			return nil, apperror.NewInvalidInputError("encoding", "UNKNOWN_ENCODING",
				"{encoding:q} is not a known encoding. Try gb18030, big5, shift_jis or windows-1252.", *options.Encoding)
		}
		decoder = encoding.NewDecoder()
	}
	decoded := &newlineNormalizer{source: transform.NewReader(file, unicode.BOMOverride(decoder))}
	// The final newline makes an unterminated quoted field in the last row span two lines, like any other.
	text := bufio.NewReaderSize(io.MultiReader(decoded, strings.NewReader("\n")), separatorSampleBytes)
	sample, err := text.Peek(separatorSampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("read text: %w", err)
	}
	if hint := separatorHintPattern.FindSubmatch(sample); hint != nil {
		source := newTextSource(text, rune(hint[1][0]), options.Encoding)
		_, err := source.readRow()
		return source, err
	}
	return newTextSource(text, detectSeparator(sample, options.FindHeader), options.Encoding), nil
}

// detectSeparator parses sample with each candidate separator. It prefers the highest header score,
// then the fewest rows wider than the header. If no header is recognized, it prefers the separator
// that splits the most rows.
func detectSeparator(sample []byte, findHeader func([]Row) HeaderLocation) rune {
	best, bestScore := ',', []int{-1}
	for _, separator := range ",;\t|" {
		rows, _ := readHead(newTextSource(bytes.NewReader(sample), separator, nil)) // The rows before an error suffice for scoring.
		header := findHeader(rows)
		shapeScore := 0
		for _, row := range rows[header.Index:] {
			if header.Score > 0 && row.Width() > len(rows[header.Index].Cells) {
				shapeScore--
			} else if header.Score == 0 && len(row.Cells) > 1 {
				shapeScore++
			}
		}
		if score := []int{header.Score, shapeScore}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// textSource reads decoded text whose lines end in LF.
type textSource struct {
	parser   *csv.Reader
	recorder *inputRecorder
	encoding *string
	// rowNumber is the number of the last row read, including empty ones.
	rowNumber int
}

func newTextSource(text io.Reader, separator rune, encoding *string) *textSource {
	recorder := &inputRecorder{source: text}
	parser := newCSVParser(recorder, separator)
	parser.LazyQuotes = true // Names may contain bare quotes, as in John "Jack" Smith.
	return &textSource{parser: parser, recorder: recorder, encoding: encoding}
}

func newCSVParser(text io.Reader, separator rune) *csv.Reader {
	parser := csv.NewReader(text)
	parser.Comma, parser.FieldsPerRecord = separator, -1
	parser.TrimLeadingSpace = separator != '\t' // With a tab separator, trimming would drop empty cells.
	return parser
}

func (s *textSource) readRow() (Row, error) {
	for {
		startOffset := s.parser.InputOffset()
		cells, err := s.parser.Read()
		if err != nil && !errors.Is(err, errRowTooLong) {
			return Row{}, err
		}
		consumed := s.recorder.recorded.Next(int(s.parser.InputOffset() - startOffset))
		rowText := bytes.TrimLeft(consumed, "\n") // The parser skips empty lines.
		s.rowNumber += len(consumed) - len(rowText) + 1
		if err != nil {
			return Row{}, apperror.NewInvalidInputError("file", "ROW_TOO_LONG",
				"Row {row} is longer than {max} MB. Check for a quotation mark that is not closed.", s.rowNumber, maxRowBytes>>20)
		}
		if err := s.validateRow(rowText, cells); err != nil {
			return Row{}, err
		}
		row := Row{Number: s.rowNumber, Cells: cells}
		if width := row.Width(); width > MaxColumns {
			return Row{}, newTooManyColumnsError(row.Number, width)
		} else if width > 1 || width == 1 && !isCodeFence(cells[0]) {
			return row, nil
		}
	}
}

// isCodeFence reports whether line is a Markdown code fence, which surrounds a table that is copied from a chat.
func isCodeFence(line string) bool { return strings.HasPrefix(line, "```") }

func (s *textSource) validateRow(rowText []byte, cells []string) error {
	// ContainsRune matches both invalid UTF-8 and the replacement character that a decoder substitutes.
	if bytes.ContainsRune(rowText, utf8.RuneError) || bytes.IndexByte(rowText, 0) >= 0 {
		if s.encoding != nil {
			return apperror.NewInvalidInputError("encoding", "WRONG_ENCODING",
				"Row {row} is not {encoding} text. Give the encoding that the file was saved in.", s.rowNumber, *s.encoding)
		}
		return apperror.NewInvalidInputError("file", "NOT_UTF8",
			`Row {row} is not UTF-8 text. Save the file as .xlsx or "CSV UTF-8", or give its encoding, such as gb18030 or windows-1252.`, s.rowNumber)
	}
	// With LazyQuotes, an unclosed quote consumes the following rows, so a multi-line row is parsed
	// again in strict mode.
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		if _, err := newCSVParser(bytes.NewReader(rowText), s.parser.Comma).Read(); err != nil {
			return apperror.NewInvalidInputError("file", "UNCLOSED_QUOTE", "Row {row} has a quotation mark that is not closed at the end of its cell.", s.rowNumber)
		}
	}
	return nil
}

// inputRecorder retains the bytes that the CSV parser has read until readRow consumes them.
type inputRecorder struct {
	source   io.Reader
	recorded bytes.Buffer
}

func (r *inputRecorder) Read(buffer []byte) (int, error) {
	if r.recorded.Len() > maxRowBytes {
		return 0, errRowTooLong
	}
	count, err := r.source.Read(buffer)
	r.recorded.Write(buffer[:count])
	return count, err
}

// newlineNormalizer converts CRLF and CR to LF. encoding/csv does not accept CR, which Excel's
// "CSV (Macintosh)" format uses.
type newlineNormalizer struct {
	source  io.Reader
	afterCR bool
}

func (n *newlineNormalizer) Read(buffer []byte) (int, error) {
	count, err := n.source.Read(buffer)
	normalized := buffer[:0]
	for _, character := range buffer[:count] {
		if character == '\r' {
			normalized = append(normalized, '\n')
		} else if character != '\n' || !n.afterCR {
			normalized = append(normalized, character)
		}
		n.afterCR = character == '\r'
	}
	return len(normalized), err
}
