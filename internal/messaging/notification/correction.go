package notification

import (
	"context"
	"fmt"

	"github.com/uptrace/bun/dialect/pgdialect"

	"luckyday/db"
)

// createCorrections notifies the voided wins among winnerIDs, on each channel on which they were
// congratulated. It runs after a void and after a congratulation is sent, since either may come last.
func (n *Notifier) createCorrections(ctx context.Context, tx *db.Tx, winnerIDs []int64) error {
	// Pending rows are locked too, so that a concurrent change to Sent is either read here or commits
	// afterwards and reads the void itself.
	var congratulations, corrections []*Notification
	if err := tx.NewSelect().Model(&congratulations).Where("occasion = ?", OccasionWin).
		Where("winner_id IN (SELECT id FROM winner WHERE id = ANY (?) AND status = 'VOIDED')", pgdialect.Array(winnerIDs)).
		Where("state IN (?, ?)", Pending, Sent).For("SHARE").Scan(ctx); err != nil {
		return fmt.Errorf("load congratulations of voided wins: %w", err)
	}
	for _, congratulation := range congratulations {
		if congratulation.State == Sent {
			corrections = append(corrections, &Notification{
				Occasion: OccasionWinVoided, Channel: congratulation.Channel, WinnerID: congratulation.WinnerID, State: Pending,
			})
		}
	}
	_, err := n.insertAndEnqueue(ctx, tx, corrections)
	return err
}

// correctIfVoided calls createCorrections if notification, which tx has marked as sent, is a congratulation.
func (n *Notifier) correctIfVoided(ctx context.Context, tx *db.Tx, notification *Notification) error {
	if notification.Occasion != OccasionWin {
		return nil
	}
	return n.createCorrections(ctx, tx, []int64{notification.WinnerID})
}
