package calendar

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
)

// Mark is the state of one day. The numeric values are persisted and must never change.
type Mark uint8

// The marks. Signed, Retroactive and Imported are signed days. Frozen and Rest continue a run without
// adding to its length.
const (
	Unmarked    Mark = 0
	Signed      Mark = 1
	Retroactive Mark = 2
	Imported    Mark = 3
	Frozen      Mark = 4
	Rest        Mark = 5
)

var markNames = [...]string{"UNMARKED", "SIGNED", "RETROACTIVE", "IMPORTED", "FROZEN", "REST"}

func (m Mark) String() string { return markNames[m] }

// IsSigned reports whether the day counts towards a run's length.
func (m Mark) IsSigned() bool { return m >= Signed && m <= Imported }

const (
	bitsPerMark = 4
	markMask    = 1<<bitsPerMark - 1
	headerBytes = 4
)

// DayBitmap stores one 4-bit Mark per day. The zero value is empty. Copies share the underlying bytes;
// use Clone for an independent copy.
type DayBitmap struct {
	// start is even, so the nibble that stores a date does not change when the bitmap grows.
	start  Date
	packed []byte
}

// DecodeDayBitmap decodes the output of Encode. The result aliases encoded.
func DecodeDayBitmap(encoded []byte) (DayBitmap, error) {
	if len(encoded) == 0 {
		return DayBitmap{}, nil
	}
	if len(encoded) <= headerBytes {
		return DayBitmap{}, fmt.Errorf("day bitmap of %d bytes has no data after its header", len(encoded))
	}
	return DayBitmap{start: Date(binary.BigEndian.Uint32(encoded)), packed: encoded[headerBytes:]}, nil
}

// Encode returns the persisted form: the start date as a big-endian int32, then one byte per two days,
// with the even date in the low nibble. An empty bitmap encodes as zero bytes.
func (d DayBitmap) Encode() []byte {
	encoded := make([]byte, 0, headerBytes+len(d.packed))
	if len(d.packed) == 0 {
		return encoded
	}
	return append(binary.BigEndian.AppendUint32(encoded, uint32(d.start)), d.packed...)
}

// Clone returns a deep copy of d.
func (d DayBitmap) Clone() DayBitmap {
	return DayBitmap{start: d.start, packed: slices.Clone(d.packed)}
}

// GetMark returns the mark of date, or Unmarked if date is outside the bitmap.
func (d DayBitmap) GetMark(date Date) Mark {
	if date < d.start || date >= d.getEndDate() {
		return Unmarked
	}
	return Mark(d.packed[(date-d.start)/2] >> getBitOffset(date) & markMask)
}

// SetMark sets the mark of date, and grows the bitmap if date is outside it.
func (d *DayBitmap) SetMark(date Date, mark Mark) {
	evenDate := date &^ 1
	switch {
	case len(d.packed) == 0:
		d.start, d.packed = evenDate, make([]byte, 1)
	case evenDate < d.start:
		d.start, d.packed = evenDate, slices.Concat(make([]byte, (d.start-evenDate)/2), d.packed)
	case evenDate >= d.getEndDate():
		d.packed = append(d.packed, make([]byte, (evenDate-d.getEndDate())/2+1)...)
	}
	packedByte := &d.packed[(evenDate-d.start)/2]
	*packedByte = *packedByte&^(markMask<<getBitOffset(date)) | byte(mark)<<getBitOffset(date)
}

// IterateMarks yields the marked dates in [from, to] in ascending order.
func (d DayBitmap) IterateMarks(from, to Date) iter.Seq2[Date, Mark] {
	return func(yield func(Date, Mark) bool) {
		for date := max(from, d.start); date <= min(to, d.getEndDate()-1); date++ {
			if mark := d.GetMark(date); mark != Unmarked && !yield(date, mark) {
				return
			}
		}
	}
}

// FindFirstDate returns the earliest marked date, or MaxDate if there is none.
func (d DayBitmap) FindFirstDate() Date {
	for date := range d.IterateMarks(MinDate, MaxDate) {
		return date
	}
	return MaxDate
}

// CopyRange returns a copy of the marks in [from, to].
func (d DayBitmap) CopyRange(from, to Date) DayBitmap {
	var result DayBitmap
	for date, mark := range d.IterateMarks(from, to) {
		result.SetMark(date, mark)
	}
	return result
}

// MergeMarks copies the marks of other into d, overwriting on conflict.
func (d *DayBitmap) MergeMarks(other DayBitmap) {
	for date, mark := range other.IterateMarks(MinDate, MaxDate) {
		d.SetMark(date, mark)
	}
}

// CountSigned returns the number of signed days in [from, to].
func (d DayBitmap) CountSigned(from, to Date) int {
	count := 0
	for _, mark := range d.IterateMarks(from, to) {
		if mark.IsSigned() {
			count++
		}
	}
	return count
}

// MeasureRun scans [from, to] forwards if step is 1, or [to, from] backwards if step is -1, and stops
// at the first unmarked day. length is the number of signed days scanned, and reached is true if no
// day was unmarked.
func (d DayBitmap) MeasureRun(from, to, step Date) (length int, reached bool) {
	for date := from; (to-date)*step >= 0; date += step {
		mark := d.GetMark(date)
		if mark == Unmarked {
			return length, false
		}
		if mark.IsSigned() {
			length++
		}
	}
	return length, true
}

func (d DayBitmap) getEndDate() Date { return d.start + Date(2*len(d.packed)) }

func getBitOffset(date Date) uint { return uint(date&1) * bitsPerMark }
