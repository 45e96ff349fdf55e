package journal

import (
	"encoding/binary"
	"time"

	"luckyday/internal/platform/calendar"
)

// bytesPerEvent is the size of a persisted event: Kind (1 byte), Member (8), Date (4), Value (8)
// and Subject (8), all big-endian. Backups contain this layout, so it must never change.
const bytesPerEvent = 29

func encodeEvents(events []Event) []byte {
	encoded := make([]byte, 0, len(events)*bytesPerEvent)
	for _, event := range events {
		encoded = append(encoded, byte(event.Kind))
		encoded = binary.BigEndian.AppendUint64(encoded, uint64(event.Member))
		encoded = binary.BigEndian.AppendUint32(encoded, uint32(event.Date))
		encoded = binary.BigEndian.AppendUint64(encoded, uint64(event.Value))
		encoded = binary.BigEndian.AppendUint64(encoded, uint64(event.Subject))
	}
	return encoded
}

func decodeEvent(record []byte, createdAt time.Time) Event {
	return Event{
		Kind:      Kind(record[0]),
		Member:    int64(binary.BigEndian.Uint64(record[1:])),
		Date:      calendar.Date(binary.BigEndian.Uint32(record[9:])),
		Value:     int64(binary.BigEndian.Uint64(record[13:])),
		Subject:   int64(binary.BigEndian.Uint64(record[21:])),
		CreatedAt: createdAt,
	}
}
