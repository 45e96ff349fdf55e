package activity

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"

	"luckyday/db"
	"luckyday/internal/platform/sampling"
)

// ReceiptRoute is the HTTP route that serves a receipt. Its key is a board's key, or an entry's subscription key,
// so that a guest can verify the draws without access to the names on the board.
const ReceiptRoute = "GET /receipts/{key}"

const (
	// Each download holds a pool in memory, so the total entries of concurrent downloads are limited.
	maxConcurrentDownloadEntries = 4_000_000
	// minDownloadWeight is the minimum semaphore weight of a download, which bounds their number.
	minDownloadWeight    = 20_000
	downloadQueueTimeout = 10 * time.Second
	downloadTimeout      = 5 * time.Minute
)

// ReceiptPath returns the URL path of the board's receipt.
func (b *Board) ReceiptPath() string { return "/receipts/" + b.BoardKey }

// WriteReceipt writes the receipt of a published activity's draws.
func WriteReceipt(ctx context.Context, q db.Querier, activityID int64, w io.Writer) error {
	records, err := db.QueryRows(ctx, q, pgx.RowTo[sampling.Record], `SELECT body FROM draw_record WHERE activity_id = $1 ORDER BY position`, activityID)
	if err != nil {
		return fmt.Errorf("load draw records: %w", err)
	}
	if len(records) == 0 {
		return fmt.Errorf("activity %d has no draw records", activityID)
	}
	chain := sampling.Chain{Scheme: sampling.SelectScheme(records...), Activity: activityID, Head: records[len(records)-1].ComputeHash(activityID), Records: records}
	return sampling.WriteReceipt(w, chain, func(yield func(sampling.Pool, error) bool) {
		written := map[string]bool{"": true}
		for _, record := range records {
			if !written[record.Pool] && !yield(readPool(ctx, q, activityID, record.Pool)) {
				return
			}
			written[record.Pool] = true
		}
	})
}

// VerifyStoredReceipt verifies a published activity's receipt, and checks that the stored winners and chain
// head match it. q must be a snapshot transaction.
func VerifyStoredReceipt(ctx context.Context, q db.Querier, activityID int64, beaconKey string) error {
	var buffer bytes.Buffer
	if err := WriteReceipt(ctx, q, activityID, &buffer); err != nil {
		return err
	}
	receipt, err := sampling.ReadReceipt(&buffer)
	if err != nil {
		return err
	}
	if err := sampling.VerifyReceipt(receipt, beaconKey); err != nil {
		return err
	}
	var matchesReceipt bool
	if err := q.QueryRow(ctx, `
		SELECT (SELECT chain_head = $2 FROM activity WHERE id = $1) AND
			ARRAY (SELECT draw_id || encode(ticket, 'hex') FROM winner WHERE activity_id = $1 ORDER BY id) =
			ARRAY (SELECT (body ->> 'draw') || ticket
				FROM draw_record, jsonb_array_elements_text(body -> 'winners') WITH ORDINALITY AS picked (ticket, ordinal)
				WHERE activity_id = $1 ORDER BY position, ordinal)`, activityID, receipt.Head).Scan(&matchesReceipt); err != nil || matchesReceipt {
		return wrapError(err, "compare stored winners with receipt")
	}
	return fmt.Errorf("the stored winners or chain head of activity %d are not those of its receipt", activityID)
}

// findReceiptBoard returns the board that the key of ReceiptRoute selects, or nil.
func (s *BoardStore) findReceiptBoard(ctx context.Context, key string) (*Board, error) {
	return s.findBoard(ctx, `id IN (
		SELECT id FROM activity WHERE board_key = $1
		UNION ALL SELECT activity_id FROM guest WHERE subscription_key = $1 AND device_hash IS NOT NULL)`, key)
}

// NewReceiptHandler returns the handler for ReceiptRoute.
func (s *BoardStore) NewReceiptHandler() http.HandlerFunc {
	downloadSemaphore := semaphore.NewWeighted(maxConcurrentDownloadEntries)
	return func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		board, err := s.findReceiptBoard(ctx, r.PathValue("key"))
		if err == nil && board == nil {
			http.Error(w, "No board has this key.", http.StatusNotFound)
			return
		}
		var weight int64
		if err == nil {
			weight = int64(max(board.ParticipantCount, minDownloadWeight))
			acquireCtx, cancel := context.WithTimeout(ctx, downloadQueueTimeout)
			defer cancel()
			err = downloadSemaphore.Acquire(acquireCtx, weight)
		}
		if err != nil {
			w.Header().Set("Retry-After", "5")
			http.Error(w, "The receipt cannot be made just now. Try again shortly.", http.StatusServiceUnavailable)
			return
		}
		defer downloadSemaphore.Release(weight)

		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTimeout)) // Every network connection supports deadlines.
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="luckyday-receipt-%d.json"`, board.ID))
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Access-Control-Allow-Origin", "*") // The key is the only credential.
		if err := WriteReceipt(ctx, s.store.db, board.ID, w); err != nil {
			s.store.log.WarnContext(ctx, "receipt download aborted", "activity", board.ID, "error", err)
			panic(http.ErrAbortHandler) // Abort, so that the client detects the truncated response.
		}
	}
}
