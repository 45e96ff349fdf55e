package points

import "luckyday/internal/loyalty/member"

// The kinds of the shop's entries. None counts as earned.
const (
	ShopOrder  Kind = "SHOP_ORDER"
	ShopRefund Kind = "SHOP_REFUND"
	ShopGift   Kind = "SHOP_GIFT"
)

// TakeBackUnearned debits all the points that m's entry seq credited, under the same kind, which must not count
// as earned. It prefers the points with that entry's last day, so the others keep theirs.
func TakeBackUnearned(m *member.LockedMember, seq int64, note string) error {
	credit, err := entryTable.Get(m, Ref{Member: m.Number, Seq: seq})
	if err != nil {
		return err
	}
	lots := settleLots(m)
	if err := checkBalance(m, credit.Amount); err != nil {
		return err
	}
	m.Lots = lots.removePreferring(credit.getLastDay(), credit.Amount).encode()
	appendRequestedEntry(m, Posting{Kind: credit.Kind, Amount: -credit.Amount, Note: note})
	return nil
}
