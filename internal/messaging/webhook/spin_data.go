package webhook

import (
	"context"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/platform/wheelproof"
)

type spinData struct {
	MemberID       string                     `json:"memberId"`
	SpinID         string                     `json:"spinId"`
	WheelID        int64                      `json:"wheelId,string"`
	SliceID        int64                      `json:"sliceId,string"`
	SliceLabel     string                     `json:"sliceLabel"`
	Payment        wheel.Payment              `json:"payment"`
	Price          int64                      `json:"price"`
	Points         int64                      `json:"points,omitempty"`
	FallbackReason *wheelproof.FallbackReason `json:"fallbackReason,omitempty"`
	AwardID        string                     `json:"awardId,omitempty"`
}

func (d *Delivery) getSpinRef() wheel.SpinRef { return wheel.SpinRef{WheelID: d.Subject, Seq: d.Value} }

func loadSpins(ctx context.Context, q db.Querier, deliveries []*Delivery) (map[wheel.SpinRef]*wheel.Spin, error) {
	var refs []wheel.SpinRef
	for _, d := range deliveries {
		if d.Type == WheelSpun {
			refs = append(refs, d.getSpinRef())
		}
	}
	if refs == nil {
		return nil, nil
	}
	return wheel.LoadSpins(ctx, q, refs)
}

func newSpinData(memberID string, s *wheel.Spin) *spinData {
	if s == nil {
		return nil
	}
	data := &spinData{
		MemberID: memberID, SpinID: s.ID(), WheelID: s.WheelID, SliceID: s.Slice().ID, SliceLabel: s.Slice().Label,
		Payment: s.Payment, Price: s.Price, FallbackReason: s.FallbackReason,
	}
	if given := s.Slice().Gift; given != nil {
		data.Points = given.Points
	}
	if s.AwardSeq != nil {
		data.AwardID = gift.AwardRef{Member: s.MemberNumber, Seq: *s.AwardSeq}.ID()
	}
	return data
}
