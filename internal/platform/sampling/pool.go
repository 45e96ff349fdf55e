// Package sampling implements the draw scheme that docs/draw-receipt.md specifies: pools, weighted sampling,
// the hash chain of records, and receipt verification. It is deterministic.
package sampling

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
)

const (
	ticketBytes = 16
	entryBytes  = ticketBytes + 4
)

// Ticket is the pseudonymous id of one participant in one activity. A receipt does not link it to a name.
type Ticket [ticketBytes]byte

// ComputeTicket returns the ticket of ref in the activity or wheel with id and salt. It equals the SQL function ticket_of.
func ComputeTicket(salt []byte, id int64, ref string) Ticket {
	digest := sha256.Sum256(fmt.Appendf(slices.Clip(salt), "%d:%s", id, ref))
	return Ticket(digest[:])
}

func (t Ticket) String() string { return hex.EncodeToString(t[:]) }

// MarshalText encodes t as lower-case hex.
func (t Ticket) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, t[:]), nil }

// UnmarshalText decodes lower-case hex.
func (t *Ticket) UnmarshalText(text []byte) error {
	decoded, err := decodeHex(string(text), ticketBytes)
	copy(t[:], decoded)
	return err
}

func (t Ticket) compare(other Ticket) int {
	if order := cmp.Compare(binary.BigEndian.Uint64(t[:]), binary.BigEndian.Uint64(other[:])); order != 0 {
		return order
	}
	return bytes.Compare(t[:], other[:])
}

// Entry is a ticket with its sampling weight.
type Entry struct {
	Ticket Ticket
	Weight uint32
}

// Pool is a list of entries sorted by ticket.
type Pool []Entry

// DecodePool decodes entries in the format of Encode, in any order, and sorts them.
func DecodePool(encoded []byte) Pool {
	// Tickets are uniformly distributed, so a bucket sort on the first 12 bits leaves only small
	// buckets to sort.
	const bucketCount = 1 << 12
	getBucket := func(entry []byte) int { return int(binary.BigEndian.Uint16(entry) >> 4) }
	entryCount := len(encoded) / entryBytes
	var bucketEnds [bucketCount + 1]int
	for i := range entryCount {
		bucketEnds[getBucket(encoded[i*entryBytes:])+1]++
	}
	for b := range bucketCount {
		bucketEnds[b+1] += bucketEnds[b]
	}
	pool := make(Pool, entryCount)
	for i := range entryCount {
		entry := encoded[i*entryBytes:]
		nextIndex := &bucketEnds[getBucket(entry)]
		pool[*nextIndex] = Entry{Ticket(entry), binary.BigEndian.Uint32(entry[ticketBytes:])}
		*nextIndex++
	}
	start := 0
	for _, end := range bucketEnds[:bucketCount] {
		slices.SortFunc(pool[start:end], func(a, b Entry) int { return a.Ticket.compare(b.Ticket) })
		start = end
	}
	return pool
}

// Encode returns the canonical encoding of p. The pool's hash is HashBytes of the result.
func (p Pool) Encode() []byte {
	encoded := make([]byte, 0, len(p)*entryBytes)
	for i := range p {
		encoded = binary.BigEndian.AppendUint32(append(encoded, p[i].Ticket[:]...), p[i].Weight)
	}
	return encoded
}

// FindTicket returns the index of ticket in p, and whether it is present.
func (p Pool) FindTicket(ticket Ticket) (int, bool) {
	return slices.BinarySearchFunc(p, ticket, func(entry Entry, t Ticket) int { return entry.Ticket.compare(t) })
}

// CountEligible returns the number of entries whose ticket is not in excluded, which must have no duplicates.
func (p Pool) CountEligible(excluded []Ticket) int {
	eligibleCount := len(p)
	for _, ticket := range excluded {
		if _, ok := p.FindTicket(ticket); ok {
			eligibleCount--
		}
	}
	return eligibleCount
}

// HashTickets returns a hash of tickets that is independent of their order.
func HashTickets(tickets []Ticket) string {
	joined := make([]byte, 0, len(tickets)*ticketBytes)
	for _, ticket := range slices.SortedFunc(slices.Values(tickets), Ticket.compare) {
		joined = append(joined, ticket[:]...)
	}
	return HashBytes(joined)
}

// HashBytes returns the SHA-256 of data in lower-case hex.
func HashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// decodeHex accepts only lower-case hex of exactly size bytes, so that every value has one canonical encoding.
func decodeHex(text string, size int) ([]byte, error) {
	decoded, err := hex.DecodeString(text)
	if err != nil || len(decoded) != size || hex.EncodeToString(decoded) != text {
		return nil, fmt.Errorf("%.100q is not %d bytes in lower-case hex", text, size)
	}
	return decoded, nil
}
