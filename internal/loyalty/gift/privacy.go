package gift

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/prizes/award"
)

// Holdings is what this package stores about a member, in a personal data export.
type Holdings struct {
	Awards    []AwardRecord `json:"awards"`
	FreeSpins []SpinRecord  `json:"freeSpins"`
	// DayGifts are the freezes and free spins that signed days paid.
	DayGifts []DayGiftRecord `json:"dayGifts"`
}

// AwardRecord is an award in Holdings.
type AwardRecord struct {
	Prize     string      `json:"prize"`
	Source    Source      `json:"source"`
	Status    AwardStatus `json:"status"`
	AwardedAt time.Time   `json:"awardedAt"`
	Code      string      `json:"code,omitempty"`
	award.Award
}

// SpinRecord is a balance of free spins in Holdings.
type SpinRecord struct {
	WheelID int64 `json:"wheelId"`
	Count   int   `json:"count"`
}

// DayGiftRecord is a DayGift in Holdings.
type DayGiftRecord struct {
	Date    string     `json:"date"`
	Kind    SourceKind `json:"kind"`
	Title   string     `json:"title"`
	Freezes int        `json:"freezes"`
	Spins   int        `json:"spins"`
}

// ExportMember returns the personal data that this package stores about a member. It includes their codes.
func ExportMember(ctx context.Context, q db.Querier, number int64) (*Holdings, error) {
	awards, err := queryAwards(ctx, q, `WHERE member = $1 ORDER BY seq`, number)
	if err != nil {
		return nil, err
	}
	codesBySeq, err := db.QueryMap[int64, string](ctx, q, `
		SELECT seq, code FROM award a JOIN prize_code c ON c.prize_id = a.prize_id AND number = code_number WHERE member = $1`, number)
	if err != nil {
		return nil, fmt.Errorf("export codes of member %d: %w", number, err)
	}
	export := &Holdings{Awards: make([]AwardRecord, len(awards))}
	for i, a := range awards {
		export.Awards[i] = AwardRecord{Prize: a.PrizeName, Source: a.Source, Status: a.Status(), AwardedAt: a.AwardedAt, Code: codesBySeq[a.Seq], Award: a.Award}
	}
	export.FreeSpins, err = db.QueryRows(ctx, q, pgx.RowToStructByPos[SpinRecord], `SELECT wheel_id, count FROM free_spin WHERE member = $1 ORDER BY 1`, number)
	if err != nil {
		return nil, fmt.Errorf("export free spins of member %d: %w", number, err)
	}
	export.DayGifts, err = db.QueryRows(ctx, q, pgx.RowToStructByPos[DayGiftRecord], `
		SELECT ('epoch'::date + date)::text, source_kind, source_title, freezes, spins FROM day_gift WHERE member = $1 ORDER BY id`, number)
	if err != nil {
		return nil, fmt.Errorf("export day gifts of member %d: %w", number, err)
	}
	return export, nil
}

// EraseMember deletes a member's awards and free spins. Their codes stay issued, so nobody else receives them.
func EraseMember(tx *db.Tx, number int64) {
	tx.Queue(`DELETE FROM award WHERE member = $1`, number)
	tx.Queue(`DELETE FROM free_spin WHERE member = $1`, number)
	tx.Queue(`DELETE FROM day_gift WHERE member = $1`, number)
}
