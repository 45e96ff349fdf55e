package webhook

import (
	"context"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
)

// awardData has neither the code nor the delivery details.
type awardData struct {
	MemberID    string           `json:"memberId"`
	AwardID     string           `json:"awardId"`
	Status      gift.AwardStatus `json:"status"`
	PrizeID     int64            `json:"prizeId,string"`
	PrizeName   string           `json:"prizeName"`
	SourceKind  gift.SourceKind  `json:"sourceKind"`
	SourceID    int64            `json:"sourceId,string,omitempty"`
	SourceTitle string           `json:"sourceTitle"`
}

func (t Type) isAwardEvent() bool {
	return t == AwardCreated || t == AwardCodeIssued || t == AwardClaimed || t == AwardCancelled
}

func (d *Delivery) getAwardRef() gift.AwardRef {
	return gift.AwardRef{Member: d.Member, Seq: d.Subject}
}

func loadAwards(ctx context.Context, q db.Querier, deliveries []*Delivery) (map[gift.AwardRef]*gift.Award, error) {
	var refs []gift.AwardRef
	for _, d := range deliveries {
		if d.Type.isAwardEvent() {
			refs = append(refs, d.getAwardRef())
		}
	}
	if refs == nil {
		return nil, nil
	}
	return gift.LoadAwards(ctx, q, refs)
}

func newAwardData(memberID string, a *gift.Award) *awardData {
	if a == nil {
		return nil
	}
	return &awardData{
		MemberID: memberID, AwardID: a.ID(), Status: a.Status(), PrizeID: a.PrizeID, PrizeName: a.PrizeName,
		SourceKind: a.Source.Kind, SourceID: a.Source.ID, SourceTitle: a.Source.Title,
	}
}
