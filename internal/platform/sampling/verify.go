package sampling

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// requiredFields maps "kind method" to the hashed fields that such a record has after previous and kind.
var requiredFields = map[string]string{
	"RULES SERVER_SEED":   "method winsPerPerson nextCommitment",
	"RULES DRAND":         "method winsPerPerson",
	"RULES MANUAL":        "method winsPerPerson",
	"RESTORE SERVER_SEED": "method winsPerPerson nextCommitment",
	"DRAW SERVER_SEED":    "method draw tier count pool excluded commitment nextCommitment",
	"DRAW DRAND":          "method draw tier count pool excluded beacon round",
	"DRAW MANUAL":         "method draw tier count pool excluded named",
	"FORFEIT ":            "draw ticket reasonHash",
	"VOID ":               "draw reasonHash",
	"REINSTATE ":          "ticket",
}

// VerifyReceipt recomputes every draw of receipt, and returns the first inconsistency. beaconKey is
// the drand public key that the caller trusts; the key in a forged receipt could be any other.
func VerifyReceipt(receipt *Receipt, beaconKey string) error {
	if receipt.Scheme != BaseScheme && receipt.Scheme != BonusScheme {
		return fmt.Errorf("the scheme is %.40q, and this version supports only %s and %s", receipt.Scheme, BaseScheme, BonusScheme)
	}
	if expected := SelectScheme(receipt.Records...); receipt.Scheme != expected {
		return fmt.Errorf("the scheme is %s, but the records are those of %s", receipt.Scheme, expected)
	}
	if receipt.Activity < 1 {
		return fmt.Errorf("the activity id %d is not positive", receipt.Activity)
	}
	if len(receipt.Records) == 0 || receipt.Records[0].Kind != Rules {
		return errors.New("the chain does not start with the activity's rules")
	}
	state := verifier{
		activityID: receipt.Activity, beaconKey: beaconKey, head: GenesisHash,
		pools: map[string]Pool{}, forfeited: map[Ticket]bool{}, winnersByDraw: map[int64]map[Ticket]bool{}, manifests: map[int64]*Record{},
		seatCounts: map[int64]map[Ticket]int{}, tiers: map[int64]tierSeats{}, usedCommitments: map[string]bool{},
	}
	referencedPools := map[string]bool{}
	for _, record := range receipt.Records {
		referencedPools[record.Pool] = true
	}
	for i, receiptPool := range receipt.Pools {
		pool, err := receiptPool.validate()
		if err != nil {
			return fmt.Errorf("pool %d: %w", i+1, err)
		}
		if !referencedPools[receiptPool.Hash] || state.pools[receiptPool.Hash] != nil {
			return fmt.Errorf("pool %d is a duplicate or is referenced by no draw", i+1)
		}
		state.pools[receiptPool.Hash] = pool
	}
	for i := range receipt.Records {
		if err := state.applyRecord(&receipt.Records[i]); err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
	}
	if state.head != receipt.Head {
		return errors.New("the head is not the hash of the last record")
	}
	return nil
}

// verifier is the state derived from the records applied so far.
type verifier struct {
	activityID int64
	beaconKey  string
	pools      map[string]Pool

	head            string
	method          Method
	winsPerPerson   int
	commitment      string
	usedCommitments map[string]bool
	awaitingRound   bool
	forfeited       map[Ticket]bool
	manifests       map[int64]*Record
	tiers           map[int64]tierSeats
	// seatCounts holds the seats of each ticket, by the result of Record.getSeatGroup.
	seatCounts map[int64]map[Ticket]int
	// winnersByDraw maps each draw id to its winners that have not forfeited. The value is nil for a
	// voided draw.
	winnersByDraw map[int64]map[Ticket]bool
}

// tierSeats counts the held seats of a tier, and says whether bonus draws filled them.
type tierSeats struct {
	heldCount int
	isBonus   bool
}

// getSeatGroup returns the key of the seats that count against a manifest's limit: its tier's id for a bonus draw,
// and 0 for all others.
func (r *Record) getSeatGroup() int64 {
	if r.Bonus {
		return r.Tier
	}
	return 0
}

func (v *verifier) applyRecord(record *Record) error {
	if record.Previous != v.head {
		return errors.New("previous is not the hash of the preceding record, so one of the two was modified")
	}
	if err := record.checkFields(); err != nil {
		return err
	}
	if record.Reason != nil && HashBytes([]byte(*record.Reason)) != record.ReasonHash {
		return errors.New("the reason does not match its hash")
	}
	v.head = record.ComputeHash(v.activityID)

	switch record.Kind {
	case Draw:
		return v.applyDraw(record)
	case Forfeit:
		if !v.winnersByDraw[record.Draw][record.Ticket] {
			return fmt.Errorf("ticket %s is not a current winner of draw %d", record.Ticket, record.Draw)
		}
		v.revokeWin(record.Draw, record.Ticket)
		v.forfeited[record.Ticket] = true
	case Void:
		if v.winnersByDraw[record.Draw] == nil {
			return fmt.Errorf("draw %d has not completed, or is already voided", record.Draw)
		}
		for ticket := range v.winnersByDraw[record.Draw] {
			v.revokeWin(record.Draw, ticket)
		}
		v.winnersByDraw[record.Draw] = nil
	case Reinstate:
		if !v.forfeited[record.Ticket] {
			return fmt.Errorf("ticket %s has not forfeited", record.Ticket)
		}
		delete(v.forfeited, record.Ticket)
	default:
		if v.method != "" && (v.method == Manual) != (record.Method == Manual) {
			return errors.New("the method changes to or from MANUAL")
		}
		v.method, v.winsPerPerson = record.Method, record.WinsPerPerson
		return v.recordCommitment(record.NextCommitment)
	}
	return nil
}

func (r *Record) checkFields() error {
	var names []string
	for _, field := range r.listHashedFields() {
		names = append(names, field.name)
		// A newline in a value could be parsed as the start of another field.
		if strings.ContainsAny(field.value, "\n=") || strings.HasPrefix(field.value, "-") {
			return fmt.Errorf("%s is malformed", field.name)
		}
	}
	for name, hash := range map[string]string{"nextCommitment": r.NextCommitment, "reasonHash": r.ReasonHash} {
		if _, err := decodeHex(hash, sha256.Size); hash != "" && err != nil {
			return fmt.Errorf("%s is malformed: %w", name, err)
		}
	}
	expectedFields, ok := requiredFields[string(r.Kind)+" "+string(r.Method)]
	isManifest := r.Kind == Draw
	if isManifest && r.Bonus {
		expectedFields = strings.Replace(expectedFields, "tier", "tier bonus", 1)
	}
	if !ok || strings.Join(names, " ") != "previous kind "+expectedFields || r.Winners != nil && !isManifest ||
		r.Seed != "" && (!isManifest || r.Method != ServerSeed) || r.Signature != "" && (!isManifest || r.Method != Drand) {
		return errors.New("the record's fields do not match its kind and method")
	}
	return nil
}

func (v *verifier) recordCommitment(commitment string) error {
	if commitment != "" && v.usedCommitments[commitment] {
		return errors.New("nextCommitment reuses an earlier commitment")
	}
	v.commitment, v.usedCommitments[commitment] = commitment, true
	return nil
}

func (v *verifier) revokeWin(drawID int64, ticket Ticket) {
	delete(v.winnersByDraw[drawID], ticket)
	v.addSeats(v.manifests[drawID], ticket, -1)
}

func (v *verifier) addSeats(manifest *Record, ticket Ticket, delta int) {
	group := manifest.getSeatGroup()
	if v.seatCounts[group] == nil {
		v.seatCounts[group] = map[Ticket]int{}
	}
	v.seatCounts[group][ticket] += delta
	v.tiers[manifest.Tier] = tierSeats{v.tiers[manifest.Tier].heldCount + delta, manifest.Bonus}
}

func (v *verifier) computeExclusions(manifest *Record) map[Ticket]bool {
	excluded, maxSeats := maps.Clone(v.forfeited), v.winsPerPerson
	if manifest.Bonus {
		maxSeats = 1
	}
	for ticket, seatCount := range v.seatCounts[manifest.getSeatGroup()] {
		if seatCount >= maxSeats {
			excluded[ticket] = true
		}
	}
	return excluded
}

func (v *verifier) applyDraw(manifest *Record) error {
	pool, excluded := v.pools[manifest.Pool], v.computeExclusions(manifest)
	excludedList := slices.Collect(maps.Keys(excluded))
	_, isDuplicate := v.winnersByDraw[manifest.Draw]
	switch {
	case isDuplicate:
		return fmt.Errorf("draw %d already has a manifest", manifest.Draw)
	case v.awaitingRound:
		return errors.New("an earlier draw has no outcome")
	case manifest.Method != v.method:
		return fmt.Errorf("the draw's method is %s, but the rules specify %s", manifest.Method, v.method)
	case v.tiers[manifest.Tier].heldCount > 0 && v.tiers[manifest.Tier].isBonus != manifest.Bonus:
		return fmt.Errorf("tier %d changes to or from a bonus tier while its seats are held", manifest.Tier)
	case pool == nil:
		return errors.New("the receipt does not contain the draw's pool")
	case manifest.Excluded != HashTickets(excludedList):
		return errors.New("the excluded hash does not match the earlier wins and forfeits")
	case manifest.Method == Drand && manifest.Beacon != v.beaconKey:
		return errors.New("the draw names a beacon other than the trusted one")
	case manifest.Method == Drand && manifest.Signature == "" && manifest.Winners == nil:
		v.awaitingRound = true
		return nil
	}
	if err := v.verifyRandomness(manifest); err != nil {
		return err
	}
	winners, err := manifest.PickWinners(v.activityID, pool, excludedList)
	if err != nil {
		return err
	}
	if len(winners) != manifest.Count || !slices.Equal(winners, manifest.Winners) {
		return errors.New("the winners are not those that the manifest picks")
	}
	winnerSet := make(map[Ticket]bool, len(winners))
	for _, ticket := range winners {
		if _, ok := pool.FindTicket(ticket); !ok || excluded[ticket] || winnerSet[ticket] {
			return fmt.Errorf("ticket %s is not eligible for this draw", ticket)
		}
		winnerSet[ticket] = true
		v.addSeats(manifest, ticket, 1)
	}
	v.winnersByDraw[manifest.Draw], v.manifests[manifest.Draw] = winnerSet, manifest
	return nil
}

func (v *verifier) verifyRandomness(manifest *Record) error {
	switch manifest.Method {
	case Drand:
		return VerifyRoundSignature(manifest.Beacon, manifest.Round, manifest.Signature)
	case ServerSeed:
		if seed, err := manifest.decodeRandomness(); err != nil || manifest.Commitment != v.commitment || HashBytes(seed) != v.commitment {
			return errors.New("the seed does not match the commitment")
		}
		return v.recordCommitment(manifest.NextCommitment)
	}
	return nil
}
