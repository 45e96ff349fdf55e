package campaign

import (
	"context"
	"slices"

	"luckyday/internal/platform/calendar"
)

// ListOverlapping returns the campaigns that have a day from from to to, by ascending StartsOn. They must not be modified.
func (s *Store) ListOverlapping(ctx context.Context, from, to calendar.Date) ([]*Campaign, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(s.campaigns.GetValue(snapshot)), func(c *Campaign) bool { return c.EndsOn < from || to < c.StartsOn }), nil
}
