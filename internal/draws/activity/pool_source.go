package activity

import (
	"context"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/apperror"
)

// PoolSource selects the members of either Cohort or the campaign CampaignID.
// Its JSON is stored, and hashed into idempotency keys: keep the tags and the field order.
type PoolSource struct {
	Cohort             *cohort.Filter `json:"cohort,omitempty"`
	CampaignID         *int64         `json:"campaignId,omitempty"`
	WeightByDaysSigned bool           `json:"weightByDaysSigned"`
}

// listMembers takes a pool connection, so it must not be called inside a transaction.
func (im *Importer) listMembers(ctx context.Context, source PoolSource) (list MemberList, err error) {
	list.IsWeighted = source.WeightByDaysSigned
	if source.Cohort != nil {
		err = im.cohorts.ForEachMember(ctx, *source.Cohort, list.Add)
	} else {
		err = im.campaigns.ForEachQualifier(ctx, *source.CampaignID, list.Add)
	}
	return list, err
}

// checkPoolSource validates request.PoolSource, which may be nil.
func (im *Importer) checkPoolSource(ctx context.Context, request DrawRequest) error {
	switch source := request.PoolSource; {
	case source == nil:
		return nil
	case !auth.GetCaller(ctx).HasAnyRole(auth.RoleAdmin):
		return apperror.New(apperror.Forbidden, "poolSource adds participants, which only an admin may do.")
	case request.ScheduledFor == nil:
		return apperror.NewInvalidInputError("poolSource", "POOL_SOURCE_NOT_SCHEDULED", "poolSource needs scheduledFor. To draw now, add the members first.")
	case (source.Cohort == nil) == (source.CampaignID == nil):
		return apperror.NewInvalidInputError("poolSource", "POOL_SOURCE_AMBIGUOUS", "Give either cohort or campaignId.")
	case source.Cohort != nil:
		_, err := im.cohorts.NewCohort(*source.Cohort)
		return err
	}
	campaign, err := im.campaigns.Get(ctx, *request.PoolSource.CampaignID)
	if err == nil && campaign == nil {
		return apperror.NewNotFoundError("campaignId", "campaign").WithFieldPath("poolSource")
	}
	return err
}

// HasPoolSource reports whether the draw adds members to the activity when it executes.
func (d *Draw) HasPoolSource() bool { return d.PoolSource != nil }

func (d *Draw) needsPoolImport() bool { return d.HasPoolSource() && !d.IsPoolImported }

// importPool adds the members of snapshot.PoolSource to its activity, unless the draw was cancelled or another
// worker has added them. The pool size was unknown at scheduling, so the draw's Count is reduced to the number of
// eligible participants. With none, commitDraw cancels it.
func (im *Importer) importPool(ctx context.Context, snapshot *Draw) error {
	members, err := im.listMembers(ctx, *snapshot.PoolSource)
	if err != nil {
		return err
	}
	_, err = im.store.updateDraw(ctx, snapshot.ID, func(tx *db.Tx, draw *Draw) error {
		if draw.Status != DrawStatusQueued || !draw.needsPoolImport() {
			return nil
		}
		tx.Queue(`UPDATE draw SET is_pool_imported = true WHERE id = $1`, draw.ID)
		if _, err := im.AddMembers(ctx, tx, draw.Activity, members); err != nil {
			return err
		}
		eligibleCount, err := draw.countEligible(ctx, tx, nil)
		if 0 < eligibleCount && eligibleCount < draw.Count {
			draw.reduceCount(tx, eligibleCount)
		}
		return err
	})
	return err
}

// reduceCount sets the Count of a queued draw to count, and releases its other reserved seats.
func (d *Draw) reduceCount(tx *db.Tx, count int) {
	d.Tier().Reserved -= d.Count - count
	d.Tier().save(tx)
	d.Count = count
	tx.Queue(`UPDATE draw SET count = $2 WHERE id = $1`, d.ID, count)
}
