package spreadsheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"luckyday/internal/platform/apperror"
)

// Size limits of a workbook that is read.
const (
	MaxWorkbookBytes = 32 << 20
	MaxUnpackedBytes = 192 << 20

	maxSheets = 100
	// maxIndexBytes limits the parts that are decoded in memory, which are small in any real workbook.
	maxIndexBytes = 16 << 20
)

// workbook is an open xlsx archive. This package streams the cells itself, because the excelize reader
// treats malformed XML as the end of a sheet, and a formula without a cached result as an empty cell.
type workbook struct {
	parts map[string]*zip.File
	// sheets contains the names of the visible sheets, in workbook order.
	sheets        []string
	sheetPaths    map[string]string
	sharedStrings stringTable
	formats       numberFormats
}

// relationship links one part of the package to another.
type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func (r *Reader) openWorksheet(file io.Reader, options ReadOptions) error {
	content, err := io.ReadAll(io.LimitReader(file, MaxWorkbookBytes+1))
	if err != nil {
		return fmt.Errorf("read workbook: %w", err)
	}
	if len(content) > MaxWorkbookBytes {
		return NewFileSizeError(MaxWorkbookBytes)
	}
	book, err := openWorkbook(content)
	if err != nil {
		return toWorkbookError(err)
	}
	candidates := book.sheets
	if options.Sheet != nil {
		if !slices.Contains(book.sheets, *options.Sheet) {
			return apperror.NewInvalidInputError("sheet", "UNKNOWN_WORKSHEET",
				"There is no worksheet {sheet:q}. The workbook has {sheets}.", *options.Sheet, strings.Join(book.sheets, ", "))
		}
		candidates = []string{*options.Sheet}
	} else if len(book.sheets) > 1 {
		candidates = book.findCandidateSheets(options.FindHeader)
	}
	r.Sheets, r.Sheet, r.source = book.sheets, &candidates[0], book.newSheetSource(candidates[0])
	if len(candidates) > 1 {
		r.ambiguousSheets = candidates
	}
	return nil
}

func openWorkbook(content []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	book := &workbook{parts: map[string]*zip.File{}, sheetPaths: map[string]string{}}
	// The zip reader fails on a part that exceeds its declared size, so the sum is a reliable bound.
	var unpackedBytes uint64
	for _, part := range archive.File {
		if unpackedBytes += min(part.UncompressedSize64, MaxUnpackedBytes+1); unpackedBytes > MaxUnpackedBytes {
			return nil, newUnpackedSizeError()
		}
		book.parts[normalizePartName(part.Name)] = part
	}
	packageRelationships, err := book.readRelationships("")
	if err != nil {
		return nil, err
	}
	return book, book.readIndex(findTarget(packageRelationships, "officeDocument"))
}

// readIndex reads the sheet names, the shared strings and the number formats.
func (b *workbook) readIndex(workbookPath string) error {
	var index struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name           string `xml:"name,attr"`
			State          string `xml:"state,attr"`
			RelationshipID string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	relationships, err := b.readRelationships(workbookPath)
	if err := errors.Join(err, b.decodePart(workbookPath, &index)); err != nil {
		return err
	}
	worksheetPathByID := map[string]string{}
	for _, link := range relationships {
		if path.Base(link.Type) == "worksheet" {
			worksheetPathByID[link.ID] = link.Target
		}
	}
	for _, sheet := range index.Sheets {
		if target, ok := worksheetPathByID[sheet.RelationshipID]; ok && (sheet.State == "" || sheet.State == "visible") {
			b.sheets, b.sheetPaths[sheet.Name] = append(b.sheets, sheet.Name), target
		}
	}
	if len(b.sheets) == 0 || len(b.sheets) > maxSheets {
		return apperror.NewInvalidInputError("file", "WORKSHEET_COUNT", "The workbook must have from 1 to {max} visible sheets.", maxSheets)
	}

	b.formats.date1904 = index.Properties.Date1904
	if stylesPath := findTarget(relationships, "styles"); b.parts[normalizePartName(stylesPath)] != nil {
		if err := b.decodePart(stylesPath, &b.formats); err != nil {
			return err
		}
	}
	if stringsPath := findTarget(relationships, "sharedStrings"); b.parts[normalizePartName(stringsPath)] != nil {
		decoder, err := b.openPart(stringsPath)
		if err != nil {
			return err
		}
		return b.sharedStrings.readFrom(decoder)
	}
	return nil
}

// readRelationships returns the relationships of the part at partPath, or of the package if that is
// "", with each Target resolved against the package root.
func (b *workbook) readRelationships(partPath string) ([]relationship, error) {
	var document struct {
		Entries []relationship `xml:"Relationship"`
	}
	directory, filename := path.Split(partPath)
	err := b.decodePart(path.Join(directory, "_rels", filename+".rels"), &document)
	for i, link := range document.Entries {
		if !path.IsAbs(link.Target) {
			document.Entries[i].Target = path.Join(directory, link.Target)
		}
	}
	return document.Entries, err
}

// findTarget returns the target of the relationship whose type URI ends in typeName, or "".
func findTarget(relationships []relationship, typeName string) string {
	for _, link := range relationships {
		if path.Base(link.Type) == typeName {
			return link.Target
		}
	}
	return ""
}

// findCandidateSheets returns the sheets that have rows below a complete header. If there are none it
// returns the non-empty sheets, and if there are none of those, the first sheet.
func (b *workbook) findCandidateSheets(findHeader func([]Row) HeaderLocation) []string {
	var tableSheets, nonEmptySheets []string
	for _, sheet := range b.sheets {
		rows, err := readHead(b.newSheetSource(sheet))
		if header := findHeader(rows); header.IsComplete && header.Index < len(rows)-1 {
			tableSheets = append(tableSheets, sheet)
		} else if err != nil || len(rows) > 0 {
			nonEmptySheets = append(nonEmptySheets, sheet)
		}
	}
	if len(tableSheets) > 0 {
		return tableSheets
	}
	if len(nonEmptySheets) > 0 {
		return nonEmptySheets
	}
	return b.sheets[:1]
}

func (b *workbook) decodePart(name string, target any) error {
	if part := b.parts[normalizePartName(name)]; part != nil && part.UncompressedSize64 > maxIndexBytes {
		return apperror.NewInvalidInputError("file", "WORKBOOK_TOO_COMPLEX", "The workbook has too many styles or names. Copy the list to a new workbook.")
	}
	decoder, err := b.openPart(name)
	if err != nil {
		return err
	}
	return decoder.Decode(target)
}

// openPart returns a decoder of the named part. The archive is in memory, so there is nothing to close.
func (b *workbook) openPart(name string) (*xml.Decoder, error) {
	part := b.parts[normalizePartName(name)]
	if part == nil {
		return nil, fmt.Errorf("workbook part %q not found", name)
	}
	content, err := part.Open()
	if err != nil {
		return nil, err
	}
	return xml.NewDecoder(content), nil
}

// normalizePartName returns the lookup key of a part. Part names in xlsx are case-insensitive.
func normalizePartName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// toWorkbookError converts a zip or XML error to a user error.
func toWorkbookError(err error) error {
	if apperror.HasCode(err, apperror.InvalidInput) {
		return err
	}
	return apperror.NewInvalidInputError("file", "DAMAGED_WORKBOOK",
		"The file is damaged or is not an .xlsx workbook. Open it in a spreadsheet and save it as .xlsx.")
}

// NewFileSizeError creates the user error for a file that exceeds maxBytes.
func NewFileSizeError(maxBytes int) error {
	return apperror.NewInvalidInputError("file", "TABLE_FILE_TOO_LARGE", "The file is larger than {max} MB. Split it and import the parts in turn.", maxBytes>>20)
}

func newUnpackedSizeError() error {
	return apperror.NewInvalidInputError("file", "WORKBOOK_TOO_LARGE",
		"The workbook unpacks to more than {max} MB. Remove pictures and other sheets, or split it.", MaxUnpackedBytes>>20)
}
