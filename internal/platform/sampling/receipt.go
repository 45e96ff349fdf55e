package sampling

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	strictjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxWeight ensures that the total weight of any pool is exactly representable as a JavaScript number.
const MaxWeight = 1_000_000

// Chain is an activity's records, oldest first.
type Chain struct {
	Scheme   string `json:"scheme"`
	Activity int64  `json:"activity,string"`
	// Head is the hash of the last record, which the board shows.
	Head    string   `json:"head"`
	Records []Record `json:"records"`
}

// Receipt contains all the data needed to recompute an activity's draws.
type Receipt struct {
	Chain
	Pools []ReceiptPool `json:"pools"`
}

// ReceiptPool is the JSON representation of a Pool in a Receipt.
type ReceiptPool struct {
	Hash    string   `json:"hash"`
	Tickets []Ticket `json:"tickets"`
	Weights []uint32 `json:"weights"`
}

// ReadReceipt parses a receipt without verifying it. It uses a strict parser because encoding/json
// would let a duplicate "winners" key, or a "Winners" key, override the list that other parsers read.
func ReadReceipt(file io.Reader) (*Receipt, error) {
	receipt := new(Receipt)
	err := strictjson.UnmarshalRead(file, receipt, strictjson.RejectUnknownMembers(true),
		strictjson.WithUnmarshalers(strictjson.UnmarshalFunc(unmarshalRecord)))
	if err != nil {
		return nil, fmt.Errorf("this is not a receipt: %w", err)
	}
	if receipt.Pools == nil {
		return nil, errors.New("this is not a receipt: it has no list of pools")
	}
	return receipt, nil
}

func unmarshalRecord(encoded []byte, record *Record) error { return UnmarshalLossless(encoded, record) }

// UnmarshalLossless decodes encoded into value, and rejects a member that value cannot distinguish from an
// absent one, or the reverse. Such a member would be in the file and not in the hash.
func UnmarshalLossless(encoded []byte, value any, options ...strictjson.Options) error {
	if err := strictjson.Unmarshal(encoded, value, append(options, strictjson.RejectUnknownMembers(true))...); err != nil {
		return err
	}
	reencoded, err := strictjson.Marshal(value)
	if err != nil {
		return err
	}
	actual, expected := jsontext.Value(slices.Clone(encoded)), jsontext.Value(reencoded)
	if err := errors.Join(actual.Canonicalize(), expected.Canonicalize()); err != nil {
		return err
	}
	if !bytes.Equal(actual, expected) {
		return errors.New("a record has a missing, null, zero or empty field")
	}
	return nil
}

// WriteReceipt writes chain and pools to w as JSON. It keeps only one pool in memory at a time.
func WriteReceipt(w io.Writer, chain Chain, pools iter.Seq2[Pool, error]) error {
	chainJSON, err := json.MarshalIndent(chain, "", " ")
	if err != nil {
		return fmt.Errorf("encode record chain: %w", err)
	}
	writer := bufio.NewWriterSize(w, 64<<10) // Flush returns the first write error.
	fmt.Fprintf(writer, "%s,\n \"pools\": [", chainJSON[:len(chainJSON)-len("\n}")])
	separator := ""
	for pool, err := range pools {
		if err != nil {
			return err
		}
		fmt.Fprintf(writer, "%s\n  {\"hash\": %q,\n   \"tickets\": [", separator, HashBytes(pool.Encode()))
		writeJSONList(writer, pool, func(text []byte, entry *Entry) []byte {
			return append(hex.AppendEncode(append(text, '"'), entry.Ticket[:]), '"')
		})
		fmt.Fprint(writer, "],\n   \"weights\": [")
		writeJSONList(writer, pool, func(text []byte, entry *Entry) []byte { return strconv.AppendUint(text, uint64(entry.Weight), 10) })
		fmt.Fprint(writer, "]}")
		separator = ","
		if err := writer.Flush(); err != nil {
			return err
		}
	}
	fmt.Fprint(writer, "\n ]\n}\n")
	return writer.Flush()
}

func writeJSONList(writer *bufio.Writer, pool Pool, appendItem func([]byte, *Entry) []byte) {
	for i := range pool {
		text := writer.AvailableBuffer()
		if i > 0 {
			text = append(text, ',')
		}
		_, _ = writer.Write(appendItem(text, &pool[i]))
	}
}

func (l ReceiptPool) validate() (Pool, error) {
	if len(l.Tickets) != len(l.Weights) {
		return nil, fmt.Errorf("ticket count %d differs from weight count %d", len(l.Tickets), len(l.Weights))
	}
	pool := make(Pool, len(l.Tickets))
	for i, ticket := range l.Tickets {
		if i > 0 && l.Tickets[i-1].compare(ticket) >= 0 {
			return nil, fmt.Errorf("ticket %s is a duplicate or out of order", ticket)
		}
		if l.Weights[i] < 1 || l.Weights[i] > MaxWeight {
			return nil, fmt.Errorf("ticket %s has a weight outside 1 to %d", ticket, MaxWeight)
		}
		pool[i] = Entry{ticket, l.Weights[i]}
	}
	if HashBytes(pool.Encode()) != l.Hash {
		return nil, errors.New("the entries do not match the pool hash")
	}
	return pool, nil
}
