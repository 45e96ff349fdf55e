package activity

// seatLimit bounds the seats that one participant may hold in a group of tiers. The ordinary tiers are one group,
// and each bonus tier is its own, so a win in one group never makes anybody ineligible in another.
type seatLimit struct {
	maxSeats int
	// bonusTierID is 0 for the group of the ordinary tiers.
	bonusTierID int64
}

// getSeatLimit returns the limit of tier's group. A nil tier selects the ordinary tiers.
func (a *Activity) getSeatLimit(tier *Tier) seatLimit {
	if tier != nil && tier.OpenToPreviousWinners {
		return seatLimit{maxSeats: 1, bonusTierID: tier.ID}
	}
	return seatLimit{maxSeats: a.WinsPerPerson}
}

func (d *Draw) getSeatLimit() seatLimit { return d.Activity.getSeatLimit(d.Tier()) }

// listUnfilledBonusTierIDs returns the ids of the bonus tiers that have a seat without a holder.
func (a *Activity) listUnfilledBonusTierIDs() []int64 {
	ids := []int64{}
	for _, tier := range a.Tiers {
		if tier.OpenToPreviousWinners && tier.Held < tier.Quantity {
			ids = append(ids, tier.ID)
		}
	}
	return ids
}

// buildHeldSeatsSQL returns an expression for a participant's seats in the group of a seatLimit.
func buildHeldSeatsSQL(bonusTierID string) string {
	return `(CASE ` + bonusTierID + `::bigint WHEN 0 THEN seats - cardinality(bonus_tier_ids) ELSE (` + bonusTierID + ` = ANY (bonus_tier_ids))::int END)`
}

// buildIneligibleSQL returns a condition for participants who forfeited or have reached a seatLimit. Its first
// conjunct matches the partial index participant_drawn.
func buildIneligibleSQL(maxSeats, bonusTierID string) string {
	return `((seats > 0 OR forfeited) AND (forfeited OR ` + buildHeldSeatsSQL(bonusTierID) + ` >= ` + maxSeats + `))`
}
