package app

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/wheelproof"
)

var fallbackDescriptions = map[wheelproof.FallbackReason]string{
	wheelproof.SoldOut:     "was sold out",
	wheelproof.MemberLimit: "was at the member's limit",
	wheelproof.OutOfCodes:  "had no codes left (which a receipt cannot show)",
	wheelproof.FreezeLimit: "had more freezes than the member could hold (which a receipt cannot show)",
}

func (c *verifyCommand) verifyWheelReceipt(w io.Writer, encoded []byte, ticket sampling.Ticket) error {
	receipt, err := wheelproof.ParseReceipt(encoded)
	if err != nil {
		return err
	}
	if err := receipt.Verify(); err != nil {
		return fmt.Errorf("the receipt does not hold: %w", err)
	}
	if !slices.ContainsFunc(receipt.ListHashes(), func(hash wheelproof.Hash) bool { return strings.HasPrefix(hash.String(), strings.ToLower(c.Head)) }) {
		return fmt.Errorf("the receipt is not that of the period you saw: it does not have the hash %s", c.Head)
	}
	if c.Ticket != "" && (receipt.Member == nil || receipt.Member.Ticket != ticket) {
		return fmt.Errorf("the receipt has no spins of the ticket %s", ticket)
	}

	fmt.Fprintf(w, "Period %d of wheel %d, on %s: %d spins, ended by %s.\n", receipt.Period, receipt.Wheel, receipt.Date, receipt.SpinCount, receipt.EndReason)
	labels := map[wheelproof.ID]string{}
	for _, slice := range receipt.Slices {
		labels[slice.ID] = slice.Label
		fmt.Fprintf(w, "  %q, weight %d: sampled %d, given %d\n", slice.Label, slice.Weight, slice.SampledCount, slice.GivenCount)
	}
	if receipt.Member != nil {
		fmt.Fprintf(w, "\nTicket %s:\n", receipt.Member.Ticket)
		for _, spin := range receipt.Member.Spins {
			fmt.Fprintf(w, "  spin %d, key %q: %q", spin.Number, spin.Key, labels[spin.Given])
			if spin.FallbackReason != nil {
				fmt.Fprintf(w, ", because %q %s", labels[spin.Sampled], fallbackDescriptions[*spin.FallbackReason])
			}
			fmt.Fprintln(w)
		}
	}
	fmt.Fprintf(w, "\nThe receipt of wheel %d holds. Check that the wheel showed this commitment:\n%s\n", receipt.Wheel, receipt.Commitment)
	return nil
}
