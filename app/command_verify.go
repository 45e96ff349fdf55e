package app

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"luckyday/internal/platform/beacon"
	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/wheelproof"
)

type verifyCommand struct {
	Receipt string `arg:"" type:"existingfile" help:"A receipt, as downloaded from a board or a wheel."`
	Ticket  string `env:"-" help:"Also say what became of this ticket. A wheel's receipt must have its spins."`
	Head    string `env:"-" help:"A hash that you saw on the board or the wheel, or its first 8 characters or more. The receipt must contain it."`
}

const minHeadLength = 8

func (c *verifyCommand) Run(in *invocation) error {
	var ticket sampling.Ticket
	if err := ticket.UnmarshalText([]byte(strings.ToLower(strings.TrimSpace(c.Ticket)))); c.Ticket != "" && err != nil {
		return fmt.Errorf("--ticket: %w", err)
	}
	if c.Head != "" && len(c.Head) < minHeadLength {
		return fmt.Errorf("--head: give at least %d characters", minHeadLength)
	}
	file, err := os.Open(c.Receipt)
	if err != nil {
		return err
	}
	defer file.Close()
	encoded, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return err
	}
	if wheelproof.HasScheme(encoded) {
		return c.verifyWheelReceipt(in.stdout, encoded, ticket)
	}
	return c.verifyDrawReceipt(in, encoded, ticket)
}

func (c *verifyCommand) verifyDrawReceipt(in *invocation, encoded []byte, ticket sampling.Ticket) error {
	network, err := in.flags.newBeaconNetwork()
	if err != nil {
		return err
	}
	receipt, err := sampling.ReadReceipt(bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	if err := sampling.VerifyReceipt(receipt, network.PublicKey); err != nil {
		return fmt.Errorf("the receipt does not hold: %w", err)
	}
	if !slices.ContainsFunc(receipt.Records, func(record sampling.Record) bool {
		return strings.HasPrefix(record.ComputeHash(receipt.Activity), strings.ToLower(c.Head))
	}) {
		return fmt.Errorf("the receipt is not that of the board you saw: no record has the hash %s", c.Head)
	}

	for i, record := range receipt.Records {
		fmt.Fprintf(in.stdout, "%3d. %s\n", i+1, describeRecord(record, network))
	}
	if c.Ticket != "" {
		printTicketHistory(in.stdout, receipt, ticket)
	}
	fmt.Fprintf(in.stdout, "\nThe receipt of activity %d holds. Check that the board shows this chain head:\n%s\n", receipt.Activity, receipt.Head)
	return nil
}

func describeRecord(r sampling.Record, network *beacon.Network) string {
	reason := "the reason was erased"
	if r.Reason != nil {
		reason = fmt.Sprintf("%q", *r.Reason)
	}
	switch r.Kind {
	case sampling.Rules:
		return fmt.Sprintf("Rules: method %s, wins per person %d.", r.Method, r.WinsPerPerson)
	case sampling.Restore:
		return "The database was restored from a backup or recovered from a failure, and the seed replaced."
	case sampling.Forfeit:
		return fmt.Sprintf("Ticket %s forfeited its seat of draw %d: %s.", r.Ticket, r.Draw, reason)
	case sampling.Void:
		return fmt.Sprintf("Draw %d was voided: %s.", r.Draw, reason)
	case sampling.Reinstate:
		return fmt.Sprintf("Ticket %s may be drawn again.", r.Ticket)
	}
	source := "picked by the seed with hash " + r.Commitment
	switch r.Method {
	case sampling.Manual:
		source = "named by the organiser, not by chance"
	case sampling.Drand:
		source = fmt.Sprintf("picked by drand round %d, due at %s", r.Round, network.GetPublishTime(r.Round).UTC().Format(time.RFC3339))
	}
	if r.Winners == nil {
		source = "still to be " + source
	}
	tier := "tier"
	if r.Bonus {
		tier = "bonus tier"
	}
	return fmt.Sprintf("Draw %d, %s %d: %d %s.", r.Draw, tier, r.Tier, r.Count, source)
}

func printTicketHistory(w io.Writer, receipt *sampling.Receipt, ticket sampling.Ticket) {
	weights := map[string]uint32{}
	for _, pool := range receipt.Pools {
		if i := slices.Index(pool.Tickets, ticket); i >= 0 {
			weights[pool.Hash] = pool.Weights[i]
		}
	}
	fmt.Fprintf(w, "\nTicket %s:\n", ticket)
	for _, record := range receipt.Records {
		switch weight := weights[record.Pool]; {
		case record.Kind != sampling.Draw:
		case weight == 0:
			fmt.Fprintf(w, "  draw %d: not in the pool\n", record.Draw)
		case record.Winners == nil:
			fmt.Fprintf(w, "  draw %d: in the pool with weight %d, and the round is awaited\n", record.Draw, weight)
		case slices.Contains(record.Winners, ticket):
			fmt.Fprintf(w, "  draw %d: in the pool with weight %d, and won\n", record.Draw, weight)
		default:
			fmt.Fprintf(w, "  draw %d: in the pool with weight %d, and not picked\n", record.Draw, weight)
		}
	}
}
