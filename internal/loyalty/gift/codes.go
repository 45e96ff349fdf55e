package gift

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/journal"
)

// The limits of one AddCodes call.
const (
	MaxCodesPerCall = 100_000
	MaxCodeLength   = 500
)

const lockPoolSQL = `SELECT FROM code_pool WHERE prize_id = $1 FOR NO KEY UPDATE`

// CodeList is a list of codes to add.
type CodeList struct {
	Codes []string
	// rowNumbers holds the row of each code in its file. It is nil if the codes came as a list.
	rowNumbers []int
}

// getLine returns the one-based line of the code at index, as its sender counts it.
func (l CodeList) getLine(index int) int {
	if l.rowNumbers != nil {
		return l.rowNumbers[index]
	}
	return index + 1
}

// getPath returns the input field of the list, or of its code at index.
func (l CodeList) getPath(index ...int) []string {
	switch {
	case l.rowNumbers != nil:
		return []string{"file"}
	case index == nil:
		return []string{"codes"}
	}
	return []string{"codes", strconv.Itoa(index[0])}
}

// validate trims the codes in place. Its errors name lines and never codes, because errors are logged.
func (l CodeList) validate() error {
	if len(l.Codes) == 0 {
		return apperror.NewUserError(apperror.InvalidInput, "NO_CODES", "There are no codes to add.").WithFieldPath(l.getPath()...)
	}
	if len(l.Codes) > MaxCodesPerCall {
		return apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_CODES", "One call adds at most {max} codes.", MaxCodesPerCall).WithFieldPath(l.getPath()...)
	}
	indexByCode := make(map[string]int, len(l.Codes))
	for i, code := range l.Codes {
		code = strings.TrimFunc(code, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		if code == "" || apperror.CheckText("codes", code, MaxCodeLength) != nil || strings.ContainsFunc(code, unicode.IsControl) {
			return apperror.NewUserError(apperror.InvalidInput, "INVALID_CODE",
				"The code on line {line} must be 1 to {max} characters, with no control character.", l.getLine(i), MaxCodeLength).WithFieldPath(l.getPath(i)...)
		}
		if firstIndex, isRepeated := indexByCode[code]; isRepeated {
			return apperror.NewUserError(apperror.InvalidInput, "CODE_REPEATED",
				"Line {line} repeats the code on line {firstLine}.", l.getLine(i), l.getLine(firstIndex)).WithFieldPath(l.getPath(i)...)
		}
		l.Codes[i], indexByCode[code] = code, i
	}
	return nil
}

// AddCodes appends all of list to the codes of prizeID, or none, and fills the prize's pending awards.
// If convertUnclaimed is true, its unclaimed goods become pending awards first. idempotencyKey may be nil.
func (s *Store) AddCodes(ctx context.Context, prizeID int64, list CodeList, convertUnclaimed bool, idempotencyKey *string) error {
	if err := list.validate(); err != nil {
		return err
	}
	return s.db.RunTx(ctx, func(tx *db.Tx) error {
		_, err := idempotency.ExecuteOnceIfKeyed(ctx, tx, "addPrizeCodes", idempotencyKey, []any{prizeID, list.Codes, convertUnclaimed}, func() (struct{}, error) {
			if err := insertCodes(ctx, tx, prizeID, list); err != nil {
				return struct{}{}, err
			}
			if convertUnclaimed {
				tx.Queue(`
					UPDATE award SET is_code = true WHERE (member, seq) IN (
						SELECT member, seq FROM award a WHERE prize_id = $1 AND `+isUnclaimedSQL+` ORDER BY id FOR NO KEY UPDATE)`, prizeID)
			}
			return struct{}{}, fillPendingAwards(ctx, tx, prizeID)
		})
		return err
	})
}

func insertCodes(ctx context.Context, tx *db.Tx, prizeID int64, list CodeList) error {
	var previousCount int
	err := tx.QueryRow(ctx, `
		INSERT INTO code_pool AS pool (prize_id, added_count, issued_count) SELECT id, $2, 0 FROM prize WHERE id = $1 FOR KEY SHARE
		ON CONFLICT (prize_id) DO UPDATE SET added_count = pool.added_count + $2 RETURNING added_count - $2`, prizeID, len(list.Codes)).Scan(&previousCount)
	if db.IsNoRows(err) {
		return apperror.NewNotFoundError("prizeId", "prize")
	} else if err != nil {
		return fmt.Errorf("grow the code pool of prize %d: %w", prizeID, err)
	}
	// Inserting in the order of code prevents a deadlock with a call that adds the same codes to another prize.
	var existingIndex *int
	if err := tx.QueryRow(ctx, `
		WITH input AS (SELECT code, ordinal, $3 + ordinal AS number FROM unnest($2::text[]) WITH ORDINALITY AS input (code, ordinal)),
		inserted AS (
			INSERT INTO prize_code (prize_id, number, code) SELECT $1, number, code FROM input ORDER BY code ON CONFLICT DO NOTHING RETURNING number
		)
		SELECT min(number) - $3 - 1 FROM (SELECT number FROM input EXCEPT SELECT number FROM inserted) AS skipped`,
		prizeID, list.Codes, previousCount).Scan(&existingIndex); err != nil {
		return fmt.Errorf("insert %d codes of prize %d: %w", len(list.Codes), prizeID, err)
	}
	if existingIndex == nil {
		return nil
	}
	var ownerName string
	if err := tx.QueryRow(ctx, `SELECT name FROM prize_code JOIN prize ON id = prize_id WHERE code = $1`, list.Codes[*existingIndex]).Scan(&ownerName); err != nil {
		return fmt.Errorf("look up the prize that has the code on line %d: %w", list.getLine(*existingIndex), err)
	}
	return apperror.NewUserError(apperror.InvalidInput, "CODE_ALREADY_ADDED",
		"The code on line {line} was already added to the prize {prize}.", list.getLine(*existingIndex), ownerName).WithFieldPath(list.getPath(*existingIndex)...)
}

// FillPendingAwards issues codes to the awards that are pending although their prize has some: those of
// a BestEffort payment that found the pool locked.
func (s *Store) FillPendingAwards(ctx context.Context) error {
	prizeIDs, err := db.QueryRows(ctx, s.db, pgx.RowTo[int64], `
		SELECT prize_id FROM code_pool pool
		WHERE issued_count < added_count AND EXISTS (SELECT FROM award a WHERE a.prize_id = pool.prize_id AND `+isPendingSQL+`)`)
	if err != nil {
		return fmt.Errorf("list the prizes with awards to fill: %w", err)
	}
	for _, prizeID := range prizeIDs {
		if err := s.db.RunTx(ctx, func(tx *db.Tx) error { return fillPendingAwards(ctx, tx, prizeID) }); err != nil {
			return err
		}
	}
	return nil
}

// fillPendingAwards locks the pool of prizeID and issues its codes to the pending awards, oldest first.
func fillPendingAwards(ctx context.Context, tx *db.Tx, prizeID int64) error {
	tx.Queue(lockPoolSQL, prizeID)
	events, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (journal.Event, error) {
		event := journal.Event{Kind: journal.AwardCodeIssued}
		err := row.Scan(&event.Member, &event.Subject)
		return event, err
	}, `
		WITH pool AS (SELECT added_count, issued_count FROM code_pool WHERE prize_id = $1),
		pending AS (
			SELECT id, member, seq FROM award a WHERE prize_id = $1 AND `+isPendingSQL+`
			ORDER BY id LIMIT coalesce((SELECT added_count - issued_count FROM pool), 0) FOR UPDATE
		)
		UPDATE award SET code_number = issued_count + ordinal
		FROM pool, (SELECT member, seq, row_number() OVER (ORDER BY id) AS ordinal FROM pending) AS numbered
		WHERE award.member = numbered.member AND award.seq = numbered.seq RETURNING award.member, award.seq`, prizeID)
	if err != nil {
		return fmt.Errorf("fill the pending awards of prize %d: %w", prizeID, err)
	}
	tx.Queue(`UPDATE code_pool SET issued_count = issued_count + $2 WHERE prize_id = $1`, prizeID, len(events))
	journal.EmitEvents(tx, events...)
	return nil
}
