package task

import "luckyday/internal/loyalty/multiplier"

// MultiplierPercent is the multiplier that the attempt completed under or, while it is open, the one
// that would apply now. It is nil if there is none, or the gift has no points.
func (p *Progress) MultiplierPercent() *int {
	switch {
	case p.Task.Gift.Points == 0:
		return nil
	case p.Status() != Open:
		return p.attempt.MultiplierPercent
	}
	// A daily attempt keeps its date across zone changes, so no two attempts get the multiplier of one date.
	date := p.member.Today
	if p.Task.Kind == Daily {
		date = p.attempt.Day
	}
	return multiplier.GetSchedule(p.member.Settings).FindRate(multiplier.Tasks, date).Percent
}

// Pays is the points of the task's gift, multiplied by MultiplierPercent.
func (p *Progress) Pays() int64 {
	return multiplier.Multiply(p.Task.Gift.Points, p.MultiplierPercent())
}
