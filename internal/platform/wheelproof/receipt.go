// Package wheelproof implements the scheme that docs/wheel-receipt.md specifies: a wheel's samples, the
// hashes of its periods, and receipt verification. It is deterministic.
package wheelproof

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	strictjson "github.com/go-json-experiment/json"

	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/sampling"
)

// Scheme names the format of a Receipt.
const Scheme = "luckyday-wheel-1"

// The limits of the format.
const (
	MinSlices = 2
	MaxSlices = 24
	MaxWeight = 1_000_000
	// MaxMemberSpins is the maximum length of MemberSpins.Spins.
	MaxMemberSpins = 1000
)

// EndReason is why a period ended.
type EndReason string

// EndReason values.
const (
	DayEnded      EndReason = "DAY_ENDED"
	SlicesChanged EndReason = "SLICES_CHANGED"
	Restore       EndReason = "RESTORE"
	RecordFull    EndReason = "RECORD_FULL"
)

// FallbackReason is why a slice cannot be won.
type FallbackReason string

// FallbackReason values, in order of precedence.
const (
	SoldOut     FallbackReason = "SOLD_OUT"
	MemberLimit FallbackReason = "MEMBER_LIMIT"
	OutOfCodes  FallbackReason = "OUT_OF_CODES"
	FreezeLimit FallbackReason = "FREEZE_LIMIT"
)

// Hash is a SHA-256 digest or a seed. Its text form is hex.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText encodes h as lower-case hex.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText decodes hex.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return fmt.Errorf("expected %d bytes in hex", len(h))
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// ID is the id of a wheel, a slice or a prize. Its JSON form is a string.
type ID int64

// MarshalText encodes id in decimal.
func (id ID) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(id), 10), nil }

// UnmarshalText decodes a positive decimal number.
func (id *ID) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 10, 63)
	if *id = ID(value); err == nil && value == 0 {
		return errors.New("an id must be 1 or more")
	}
	return err
}

// Receipt is the public record of one period, and optionally one member's spins in it.
type Receipt struct {
	Scheme     string       `json:"scheme"`
	Wheel      ID           `json:"wheel"`
	Period     int          `json:"period"`
	Date       string       `json:"date"`
	Seed       Hash         `json:"seed"`
	Commitment Hash         `json:"commitment"`
	EndReason  EndReason    `json:"endReason"`
	SpinCount  int          `json:"spinCount"`
	Head       Hash         `json:"head"`
	Slices     []Slice      `json:"slices"`
	Wins       []Win        `json:"wins"`
	Member     *MemberSpins `json:"member,omitzero"`
}

// Slice is one slice's terms and counts in a period.
type Slice struct {
	ID     ID     `json:"id"`
	Label  string `json:"label"`
	Weight int    `json:"weight"`
	Gift   string `json:"gift"`
	Prize  *ID    `json:"prize"`
	// Stock is the maximum of GivenCount.
	Stock         *int `json:"stock"`
	WinsPerMember *int `json:"winsPerMember"`
	Fallback      bool `json:"fallback"`
	SampledCount  int  `json:"sampledCount"`
	GivenCount    int  `json:"givenCount"`
}

// Win is a spin that was given a slice with Stock.
type Win struct {
	Position int  `json:"position"`
	Slice    ID   `json:"slice"`
	Nonce    Hash `json:"nonce"`
}

// MemberSpins is consecutive spins of one member.
type MemberSpins struct {
	Ticket sampling.Ticket `json:"ticket"`
	Spins  []Spin          `json:"spins"`
}

// Spin is the inputs and the result of one spin.
type Spin struct {
	Number         int             `json:"number"`
	Key            string          `json:"key"`
	Position       int             `json:"position"`
	Sampled        ID              `json:"sampled"`
	Given          ID              `json:"given"`
	FallbackReason *FallbackReason `json:"fallbackReason"`
	PriorWins      int             `json:"priorWins"`
	Hash           Hash            `json:"hash"`
}

// ListHashes returns the hashes that a member may have seen before the receipt.
func (r *Receipt) ListHashes() []Hash {
	hashes := []Hash{r.Commitment, r.Head}
	for _, spin := range r.listSpins() {
		hashes = append(hashes, spin.Hash)
	}
	return hashes
}

func (r *Receipt) listSpins() []Spin {
	if r.Member == nil {
		return nil
	}
	return r.Member.Spins
}

// HasScheme reports whether encoded is JSON that names any version of this scheme.
func HasScheme(encoded []byte) bool {
	var header struct{ Scheme string }
	return json.Unmarshal(encoded, &header) == nil && strings.HasPrefix(header.Scheme, "luckyday-wheel-")
}

// ParseReceipt parses a receipt without verifying it. It accepts only one spelling of each value.
func ParseReceipt(encoded []byte) (*Receipt, error) {
	receipt := new(Receipt)
	err := sampling.UnmarshalLossless(encoded, receipt, strictjson.WithUnmarshalers(strictjson.UnmarshalFunc(unmarshalNumber)))
	if err == nil {
		err = receipt.checkFormat()
	}
	if err != nil {
		return nil, newError(NotReceipt, "this is not a receipt: %v", err)
	}
	return receipt, nil
}

func unmarshalNumber(encoded []byte, number *int) error {
	value, err := strconv.ParseUint(string(encoded), 10, 31)
	*number = int(value)
	return err
}

func (r *Receipt) checkFormat() error {
	switch {
	case r.Scheme != Scheme:
		return fmt.Errorf("the scheme is %q, not %q", r.Scheme, Scheme)
	case !slices.Contains([]EndReason{DayEnded, SlicesChanged, Restore, RecordFull}, r.EndReason):
		return fmt.Errorf("unknown endReason %q", r.EndReason)
	case r.Member != nil && (len(r.Member.Spins) == 0 || len(r.Member.Spins) > MaxMemberSpins):
		return fmt.Errorf("member must have 1 to %d spins", MaxMemberSpins)
	}
	for _, spin := range r.listSpins() {
		if reason := spin.FallbackReason; reason != nil && !slices.Contains([]FallbackReason{SoldOut, MemberLimit, OutOfCodes, FreezeLimit}, *reason) {
			return fmt.Errorf("unknown fallbackReason %q", *reason)
		}
	}
	_, err := calendar.ParseDate(r.Date)
	return err
}
