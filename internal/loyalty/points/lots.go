package points

import (
	"cmp"
	"encoding/binary"
	"slices"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// noExpiry is the LastDay of points that do not expire.
const noExpiry = calendar.MaxDate

// Lot is an amount of points that can be spent up to and including LastDay.
type Lot struct {
	Amount  int64
	LastDay calendar.Date
}

// lotQueue is all or part of a balance, with one lot per LastDay, in ascending order. Its
// methods reuse the backing array.
type lotQueue []Lot

// GetBalance returns the points that m can spend on m.Today.
func GetBalance(m *member.Member) int64 {
	if m.Lots == nil && len(m.PendingLots) == 0 {
		return m.Balance
	}
	return listSpendableLots(m).sumAmounts()
}

// ListExpiringLots returns the part of m's balance that will expire, by ascending LastDay.
func ListExpiringLots(m *member.Member) []Lot {
	return slices.DeleteFunc(listSpendableLots(m), func(lot Lot) bool { return lot.LastDay == noExpiry })
}

// listSpendableLots returns the lots that settleLots would, without modifying m.
func listSpendableLots(m *member.Member) lotQueue {
	lots := decodeMemberLots(m)
	due, _ := splitDueLots(m)
	for _, lot := range due {
		lots = lots.add(Lot{Amount: lot.Amount, LastDay: lot.LastDay})
	}
	_, unexpired := lots.splitExpired(m.Today)
	return unexpired
}

func decodeMemberLots(m *member.Member) lotQueue { return decodeLots(m.Lots, m.Balance) }

// decodeLots is the inverse of encode. Empty input yields total as a single lot without expiry.
// The encoded lots may be in any order.
func decodeLots(encoded []byte, total int64) lotQueue {
	if len(encoded) == 0 && total > 0 {
		return lotQueue{{Amount: total, LastDay: noExpiry}}
	}
	var decoded lotQueue
	var lastDay calendar.Date
	for len(encoded) > 0 {
		dayDelta, deltaSize := binary.Varint(encoded)
		amount, amountSize := binary.Varint(encoded[deltaSize:])
		if deltaSize <= 0 || amountSize <= 0 {
			break
		}
		lastDay += calendar.Date(dayDelta)
		decoded, encoded = decoded.add(Lot{Amount: amount, LastDay: lastDay}), encoded[deltaSize+amountSize:]
	}
	return decoded
}

// encode uses about two bytes per lot, and returns nil if no lot expires.
func (l lotQueue) encode() (encoded []byte) {
	if !slices.ContainsFunc(l, func(lot Lot) bool { return lot.LastDay != noExpiry }) {
		return nil
	}
	var lastDay calendar.Date
	for _, lot := range l {
		encoded = binary.AppendVarint(binary.AppendVarint(encoded, int64(lot.LastDay-lastDay)), lot.Amount)
		lastDay = lot.LastDay
	}
	return encoded
}

func (l lotQueue) sumAmounts() (sum int64) {
	for _, lot := range l {
		sum += lot.Amount
	}
	return sum
}

// add inserts lot, or merges it into the lot with the same LastDay.
func (l lotQueue) add(lot Lot) lotQueue {
	index, exists := l.findLastDay(lot.LastDay)
	if !exists {
		return slices.Insert(l, index, lot)
	}
	l[index].Amount += lot.Amount
	return l
}

func (l lotQueue) findLastDay(lastDay calendar.Date) (index int, exists bool) {
	return slices.BinarySearchFunc(l, lastDay, func(lot Lot, date calendar.Date) int { return cmp.Compare(lot.LastDay, date) })
}

// takeEarliest removes the amount points that expire first. l must hold at least that many.
func (l lotQueue) takeEarliest(amount int64) (taken, remaining lotQueue) {
	for amount > 0 {
		part := Lot{Amount: min(amount, l[0].Amount), LastDay: l[0].LastDay}
		taken, amount = append(taken, part), amount-part.Amount
		if l[0].Amount -= part.Amount; l[0].Amount == 0 {
			l = l[1:]
		}
	}
	return taken, l
}

// removePreferring removes amount points: those with lastDay, and then those that expire first. l must
// hold at least amount.
func (l lotQueue) removePreferring(lastDay calendar.Date, amount int64) lotQueue {
	if index, exists := l.findLastDay(lastDay); exists {
		if l[index].Amount > amount {
			l[index].Amount -= amount
			return l
		}
		amount -= l[index].Amount
		l = slices.Delete(l, index, index+1)
	}
	_, remaining := l.takeEarliest(amount)
	return remaining
}

// splitExpired partitions l by whether LastDay is before today.
func (l lotQueue) splitExpired(today calendar.Date) (expired, unexpired lotQueue) {
	index, _ := l.findLastDay(today)
	return l[:index], l[index:]
}
