package sampling

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The versions of the draw scheme. A bonus tier can be added to a chain at any time, so each record is hashed
// under the oldest version that can express it.
const (
	BaseScheme  = "luckyday-draw-1"
	BonusScheme = "luckyday-draw-2"
)

// SelectScheme returns the oldest scheme that can express records.
func SelectScheme(records ...Record) string {
	if slices.ContainsFunc(records, func(r Record) bool { return r.Bonus }) {
		return BonusScheme
	}
	return BaseScheme
}

// GenesisHash is the Previous value of the first record of a chain.
const GenesisHash = "0000000000000000000000000000000000000000000000000000000000000000"

// Method is how a draw selects its winners.
type Method string

// The methods.
const (
	ServerSeed Method = "SERVER_SEED"
	Drand      Method = "DRAND"
	Manual     Method = "MANUAL"
)

// Kind is the type of a Record.
type Kind string

// The kinds. A record of kind Draw is a manifest.
const (
	Rules     Kind = "RULES"
	Restore   Kind = "RESTORE"
	Draw      Kind = "DRAW"
	Forfeit   Kind = "FORFEIT"
	Void      Kind = "VOID"
	Reinstate Kind = "REINSTATE"
)

// Record is one element of an activity's hash chain. Hashes and keys are in lower-case hex.
type Record struct {
	Previous      string `json:"previous"`
	Kind          Kind   `json:"kind"`
	Method        Method `json:"method,omitzero"`
	WinsPerPerson int    `json:"winsPerPerson,omitzero"`
	Draw          int64  `json:"draw,omitzero,string"`
	Tier          int64  `json:"tier,omitzero,string"`
	// Bonus marks a manifest whose tier each ticket can win once, regardless of WinsPerPerson.
	Bonus    bool   `json:"bonus,omitzero"`
	Count    int    `json:"count,omitzero"`
	Pool     string `json:"pool,omitzero"`
	Excluded string `json:"excluded,omitzero"`
	// Commitment is the hash of this draw's seed, and NextCommitment that of the next draw's.
	Commitment     string `json:"commitment,omitzero"`
	NextCommitment string `json:"nextCommitment,omitzero"`
	// Beacon is the public key that signs Round.
	Beacon     string   `json:"beacon,omitzero"`
	Round      int      `json:"round,omitzero"`
	Named      []Ticket `json:"named,omitzero"`
	Ticket     Ticket   `json:"ticket,omitzero"`
	ReasonHash string   `json:"reasonHash,omitzero"`

	// The remaining fields are not hashed. They are verified against the hashed fields.

	Seed      string   `json:"seed,omitzero"`
	Signature string   `json:"signature,omitzero"`
	Winners   []Ticket `json:"winners,omitzero"`
	// Reason is nil once it has been erased.
	Reason *string `json:"reason,omitzero"`
}

// ComputeHash returns the record's hash, which through Previous also covers all earlier records.
func (r *Record) ComputeHash(activityID int64) string {
	return HashBytes(r.encodeHashInput(activityID))
}

func (r *Record) encodeHashInput(activityID int64) []byte {
	text := fmt.Appendf(nil, "scheme=%s\nactivity=%d\n", SelectScheme(*r), activityID)
	for _, field := range r.listHashedFields() {
		text = fmt.Appendf(text, "%s=%s\n", field.name, field.value)
	}
	return text
}

type hashedField struct{ name, value string }

// listHashedFields returns the record's non-zero hashed fields, in hash order.
func (r *Record) listHashedFields() (fields []hashedField) {
	addText := func(name, value string) {
		if value != "" {
			fields = append(fields, hashedField{name, value})
		}
	}
	addNumber := func(name string, value int64) {
		if value != 0 {
			addText(name, strconv.FormatInt(value, 10))
		}
	}
	namedTickets := make([]string, len(r.Named))
	for i, ticket := range r.Named {
		namedTickets[i] = ticket.String()
	}
	addText("previous", r.Previous)
	addText("kind", string(r.Kind))
	addText("method", string(r.Method))
	addNumber("winsPerPerson", int64(r.WinsPerPerson))
	addNumber("draw", r.Draw)
	addNumber("tier", r.Tier)
	if r.Bonus {
		addText("bonus", "true")
	}
	addNumber("count", int64(r.Count))
	addText("pool", r.Pool)
	addText("excluded", r.Excluded)
	addText("commitment", r.Commitment)
	addText("nextCommitment", r.NextCommitment)
	addText("beacon", r.Beacon)
	addNumber("round", int64(r.Round))
	addText("named", strings.Join(namedTickets, ","))
	if r.Ticket != (Ticket{}) {
		addText("ticket", r.Ticket.String())
	}
	addText("reasonHash", r.ReasonHash)
	return fields
}

// PickWinners returns the winners of a manifest: Named if Method is Manual, and otherwise a sample of
// pool that is derived from Seed or Signature.
func (r *Record) PickWinners(activityID int64, pool Pool, excluded []Ticket) ([]Ticket, error) {
	if r.Method == Manual {
		return r.Named, nil
	}
	randomness, err := r.decodeRandomness()
	if err != nil {
		return nil, err
	}
	manifestHash := sha256.Sum256(r.encodeHashInput(activityID))
	return pool.PickWinners(sha256.Sum256(append(manifestHash[:], randomness...)), r.Count, excluded)
}

func (r *Record) decodeRandomness() ([]byte, error) {
	if r.Method == ServerSeed {
		return decodeHex(r.Seed, sha256.Size)
	}
	signature, err := decodeHex(r.Signature, signatureBytes)
	randomness := sha256.Sum256(signature)
	return randomness[:], err
}
