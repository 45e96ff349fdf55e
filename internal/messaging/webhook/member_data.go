package webhook

import (
	"context"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/points"
)

type entryData struct {
	MemberID  string      `json:"memberId"`
	EntryID   string      `json:"entryId"`
	Sequence  int64       `json:"sequence"`
	Kind      points.Kind `json:"kind"`
	Amount    int64       `json:"amount"`
	Balance   int64       `json:"balance"`
	Note      string      `json:"note"`
	CreatedAt time.Time   `json:"createdAt"`

	PendingAmount   int64   `json:"pendingAmount,omitempty"`
	AvailableOn     string  `json:"availableOn,omitempty"`
	OriginalEntryID *string `json:"originalEntryId,omitempty"`
	ReversedAmount  int64   `json:"reversedAmount,omitempty"`
	Shortfall       int64   `json:"shortfall,omitempty"`
}

type expiryData struct {
	MemberID  string    `json:"memberId"`
	Points    int64     `json:"points"`
	ExpiresOn string    `json:"expiresOn"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func (d *Delivery) getEntryRef() points.Ref { return points.Ref{Member: d.Member, Seq: d.Subject} }

// getDeadline returns the instant that the Subject of a timed event holds, in Unix seconds.
func (d *Delivery) getDeadline() time.Time { return time.Unix(d.Subject, 0).UTC() }

// listEntryRefs returns the ledger entries that the deliveries of types refer to.
func listEntryRefs(deliveries []*Delivery, types ...Type) (refs []points.Ref) {
	for _, d := range deliveries {
		if slices.Contains(types, d.Type) {
			refs = append(refs, d.getEntryRef())
		}
	}
	return refs
}

func loadEntries(ctx context.Context, q db.Querier, deliveries []*Delivery) (map[points.Ref]*points.Entry, error) {
	refs := listEntryRefs(deliveries, PointsChanged)
	if refs == nil {
		return nil, nil
	}
	return points.LoadEntries(ctx, q, refs)
}

func newEntryData(memberID string, e *points.Entry) *entryData {
	if e == nil {
		return nil
	}
	data := &entryData{
		MemberID: memberID, EntryID: e.ID(), Sequence: e.Seq, Kind: e.Kind, Amount: e.Amount, Balance: e.BalanceAfter,
		Note: e.Note, CreatedAt: e.CreatedAt.UTC(), PendingAmount: e.PendingAmount,
		OriginalEntryID: e.OriginalEntryID(), ReversedAmount: e.ReversedAmount(), Shortfall: e.Shortfall,
	}
	if e.AvailableOn != nil {
		data.AvailableOn = e.AvailableOn.String()
	}
	return data
}
