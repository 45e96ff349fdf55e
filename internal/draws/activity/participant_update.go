package activity

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/sampling"
)

// ParticipantChange is a partial update of a participant: nil fields are unchanged. An empty string clears
// Email, Phone or one of Columns.
type ParticipantChange struct {
	ParticipantID      int64
	Name, Email, Phone *string
	BaseWeight         *int
	Columns            []Column
}

// Update changes one participant's details.
func (s *ParticipantStore) Update(ctx context.Context, change ParticipantChange) (*Activity, error) {
	lookup := activityLookup{"participant", `(SELECT activity_id FROM participant WHERE id = $1)`}
	return s.store.updateWithLockBy(ctx, lookup, change.ParticipantID, func(tx *db.Tx, a *Activity) error {
		p, err := db.GetFirst(queryParticipants(ctx, tx, `WHERE id = $1 AND ref <> `+erasedRefSQL, change.ParticipantID))
		if err = cmp.Or(err, a.RequireOpen()); err != nil {
			return err
		}
		if p == nil {
			return apperror.NewNotFoundError("participantId", "participant")
		}
		baseWeight := optional.GetOrDefault(change.BaseWeight, p.BaseWeight())
		if minWeight := max(1-p.BoughtEntries, 0); baseWeight < minWeight || baseWeight > sampling.MaxWeight {
			return apperror.NewRangeError("baseWeight", int64(minWeight), sampling.MaxWeight)
		}
		updated := Entrant{
			Ref: p.Ref, Name: optional.GetOrDefault(change.Name, p.Name), Weight: min(baseWeight+p.BoughtEntries, sampling.MaxWeight),
			Email: optional.GetOrDefault(cmp.Or(change.Email, p.Email), ""), Phone: optional.GetOrDefault(cmp.Or(change.Phone, p.Phone), ""),
			Attributes: mergeColumns(p.Attributes, change.Columns),
		}
		if err := cmp.Or(updated.Validate(), a.addColumns([]Entrant{updated})); err != nil {
			return err
		}
		tx.Queue(`UPDATE participant SET name = $2, weight = $3, email = nullif($4, ''), phone = nullif($5, ''), attributes = $6 WHERE id = $1`,
			p.ID, updated.Name, updated.Weight, updated.Email, updated.Phone, updated.Attributes)
		if !maps.Equal(updated.Attributes, p.Attributes) && a.getLabelFormat() != (labelFormat{}) {
			a.NamesVersion++
			s.store.invalidateWinnersCache(ctx, tx, a) // Winner labels come from participant attributes.
		}
		a.poolVersion++
		s.store.publishThrottledChange(ctx, tx, a)
		return nil
	})
}

// mergeColumns returns a copy of attributes with columns applied. An empty value deletes its key.
func mergeColumns(attributes map[string]string, columns []Column) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, attributes)
	for _, column := range columns {
		name := strings.TrimSpace(column.Name)
		if merged[name] = strings.TrimSpace(column.Value); merged[name] == "" {
			delete(merged, name)
		}
	}
	return merged
}
