package activity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/sampling"
)

func (a *Activity) requireRunning() error {
	if a.Status == ActivityCompleted {
		return apperror.NewUserError(NotRunning, "ACTIVITY_COMPLETED",
			"Every seat of this activity is held. Forfeit a win or add a tier to draw again.")
	}
	return cmp.Or(a.RequireOpen(), a.requirePublished())
}

func (r DrawRequest) validate(a *Activity) error {
	namedCount := len(r.ParticipantIDs)
	switch {
	case r.Count != nil && *r.Count < 1:
		return apperror.NewInvalidInputError("count", "NOT_POSITIVE", "count must be at least 1.")
	case a.Method != sampling.Manual && namedCount > 0:
		return apperror.NewInvalidInputError("participantIds", "NAMED_WINNERS_NOT_ALLOWED",
			"The server picks this activity's winners. Only a MANUAL activity takes names.")
	case a.Method == sampling.Manual && namedCount == 0:
		return apperror.NewInvalidInputError("participantIds", "NAMED_WINNERS_REQUIRED", "This activity is MANUAL: name the winners.")
	case namedCount > 0 && r.Count != nil && *r.Count != namedCount:
		return apperror.NewInvalidInputError("count", "NAMED_WINNER_COUNT",
			"count is {count}, and participantIds names {namedCount}.", *r.Count, namedCount)
	case r.ScheduledFor != nil && namedCount > 0:
		return apperror.NewInvalidInputError("scheduledFor", "MANUAL_DRAW_SCHEDULED", "A MANUAL draw cannot be scheduled.")
	case r.ScheduledFor != nil && (!r.ScheduledFor.After(a.Now) || r.ScheduledFor.After(a.Now.AddDate(maxScheduleYears, 0, 0))):
		return apperror.NewInvalidInputError("scheduledFor", "SCHEDULE_OUT_OF_RANGE", "scheduledFor must be in the next {years} years.", maxScheduleYears)
	case len(a.PendingDraws) >= MaxUnfinishedDraws:
		return apperror.NewUserError(DrawUnfinished, "TOO_MANY_UNFINISHED_DRAWS",
			"{count} draws are unfinished. Wait for them, or cancel some.", len(a.PendingDraws))
	}
	return nil
}

func (d *Draw) checkSeats() error {
	switch remainingSeats := d.Tier().Remaining(); {
	case remainingSeats == 0:
		return apperror.NewUserError(NotEnoughSeats, "TIER_FULL", "Every seat of this tier is held or reserved.").WithFieldPath("tierId")
	case d.Count > remainingSeats:
		return apperror.NewUserError(NotEnoughSeats, "NOT_ENOUGH_SEATS",
			"This tier has {remaining} left of its seats, and {count} were asked for.", remainingSeats, d.Count).WithFieldPath("count")
	case d.Count > MaxBatchSize:
		return apperror.NewInvalidInputError("count", "DRAW_TOO_LARGE",
			"One draw fills up to {max} seats. Draw this tier in batches.", MaxBatchSize)
	}
	return nil
}

// checkEligibility rejects the draw if earlierDraws leave too few eligible participants or, for a MANUAL draw,
// make a named participant ineligible.
func (d *Draw) checkEligibility(ctx context.Context, tx *db.Tx, earlierDraws []*Draw) error {
	if d.Method == sampling.Manual {
		_, err := d.loadManualTickets(ctx, tx, earlierDraws)
		return err
	}
	eligibleCount, err := d.countEligible(ctx, tx, earlierDraws)
	if err != nil {
		return err
	}
	return d.requireEligibleCount(eligibleCount)
}

// countEligible returns how many of the draw's seats can be filled after earlierDraws.
func (d *Draw) countEligible(ctx context.Context, tx *db.Tx, earlierDraws []*Draw) (int, error) {
	a, tier, limit := d.Activity, d.Tier(), d.getSeatLimit()
	// Count only the draws that are certain to select from this pool. If another draw exhausts the pool,
	// commitDraw cancels this one.
	reservedSeats := 0
	for _, other := range earlierDraws {
		if other.Status != DrawStatusScheduled && other.getSeatLimit() == limit &&
			(tier.Restriction == nil || tier.Restriction.isEqual(other.Tier().Restriction)) {
			reservedSeats += other.Count
		}
	}
	var participantCount, remainingWins int
	if err := tx.QueryRow(ctx, `
		SELECT count(*), coalesce(sum($5 - held_seats), 0) FROM (
			SELECT `+buildHeldSeatsSQL(`$6`)+` AS held_seats FROM participant
			WHERE `+buildAfterCursorSQL(`0`)+` AND `+admittedToTierSQL+` AND NOT `+buildIneligibleSQL(`$5`, `$6`)+` ORDER BY activity_id, id LIMIT $7
		) AS eligible`,
		a.buildPoolArgs(tier, limit.maxSeats, limit.bonusTierID, reservedSeats+d.Count)...).Scan(&participantCount, &remainingWins); err != nil {
		return 0, fmt.Errorf("count eligible participants of tier %d: %w", tier.ID, err)
	}
	return max(0, min(d.Count, participantCount, remainingWins-reservedSeats)), nil
}

func (d *Draw) requireEligibleCount(eligibleCount int) error {
	if eligibleCount >= d.Count {
		return nil
	}
	restriction := d.Tier().Restriction
	if restriction != nil && !slices.Contains(d.Activity.Columns, restriction.Column) {
		return apperror.NewUserError(NotEnoughParticipants, "RESTRICTION_COLUMN_MISSING",
			"0 can be drawn: the tier is restricted, and nobody has a column {column:q}.", restriction.Column).WithFieldPath("tierId")
	}
	causes := ""
	if d.Activity.PresenceRequired {
		causes += " Only those marked present are drawn."
	}
	if restriction != nil {
		causes += fmt.Sprintf(" This tier is restricted by the column %q.", restriction.Column)
	}
	return apperror.NewUserError(NotEnoughParticipants, "NOT_ENOUGH_PARTICIPANTS",
		"Too few people are eligible: {eligibleCount} can be drawn, and {count} were asked for.{causes}", eligibleCount, d.Count, causes).WithFieldPath("count")
}

// loadManualTickets returns the tickets of a MANUAL draw's winners, or a NotEligible user error for the first
// ineligible participant.
func (d *Draw) loadManualTickets(ctx context.Context, tx *db.Tx, earlierDraws []*Draw) ([]sampling.Ticket, error) {
	type candidate struct {
		ID       int64
		Ticket   []byte
		Seats    int
		Eligible bool
	}
	a, limit := d.Activity, d.getSeatLimit()
	candidates, err := db.QueryRowsByKey(ctx, tx, func(c *candidate) int64 { return c.ID }, `
		SELECT id, ticket, `+buildHeldSeatsSQL(`$6`)+`, coalesce(`+inPoolSQL+` AND NOT forfeited, false) FROM participant WHERE id = ANY ($5)`,
		a.buildPoolArgs(d.Tier(), d.ParticipantIDs, limit.bonusTierID)...)
	if err != nil {
		return nil, fmt.Errorf("load named participants: %w", err)
	}
	for _, other := range earlierDraws {
		for _, id := range other.ParticipantIDs {
			if candidates[id] != nil && other.getSeatLimit() == limit {
				candidates[id].Seats++
			}
		}
	}
	tickets := make([]sampling.Ticket, len(d.ParticipantIDs))
	for i, id := range d.ParticipantIDs {
		participant := candidates[id]
		if participant == nil || !participant.Eligible || participant.Seats >= limit.maxSeats {
			return nil, apperror.NewUserError(NotEligible, "NOT_ELIGIBLE",
				"This person is not in the tier's pool, is named twice, has forfeited or may win no more.").
				WithFieldPath("participantIds", strconv.Itoa(i))
		}
		tickets[i], participant.Eligible = sampling.Ticket(participant.Ticket), false
	}
	return tickets, nil
}
