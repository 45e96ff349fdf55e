// Package catalog stores the prizes that draws and gifts offer.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"golang.org/x/text/currency"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/picture"
)

// InUse is the user error code for deleting a prize that is offered or was awarded.
const InUse apperror.Code = "PRIZE_IN_USE"

// MaxPoints is the maximum of Prize.Points.
const MaxPoints = 1_000_000_000_000

var amountPattern = regexp.MustCompile(`^\d{1,12}(\.\d{1,3})?$`)

// Prize is one item in the catalog.
type Prize struct {
	bun.BaseModel `bun:"table:prize"`

	ID          int64 `bun:",pk,autoincrement"`
	Name        string
	Description string
	Price       *Money `bun:"type:jsonb,nullzero"`
	PictureID   *string
	// Points are paid to a member who wins the prize in a draw.
	Points int64
}

// Page is a page of prizes.
type Page = pagination.Page[*Prize]

// Money is an exact decimal amount in an ISO 4217 currency. It is for display only: no arithmetic is
// done on it.
type Money struct {
	Amount   string `json:"amount"`
	Currency string `json:"currency"`
}

// Store creates, updates, deletes and lists prizes.
type Store struct{ DB *db.DB }

// Create validates and inserts prize, and returns it with its ID.
func (c Store) Create(ctx context.Context, prize Prize, request idempotency.Request) (*Prize, error) {
	return db.RunTxWithResult(ctx, c.DB, func(tx *db.Tx) (*Prize, error) {
		_, err := request.InsertOnce(ctx, tx, "createPrize", &prize, &prize.ID, func() error { return Insert(ctx, tx, &prize) })
		return &prize, err
	})
}

// Insert validates and inserts prize in tx, and sets its ID.
func Insert(ctx context.Context, tx *db.Tx, prize *Prize) error {
	if err := prize.validate(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.NewInsert().Model(prize).Exec(ctx); err != nil {
		return fmt.Errorf("insert prize: %w", err)
	}
	return nil
}

// FindIDsByName returns the id of the newest prize with each of names, ignoring case. Unknown names are omitted.
func FindIDsByName(ctx context.Context, q db.Querier, names []string) (map[string]int64, error) {
	ids, err := db.QueryMap[string, int64](ctx, q, `
		SELECT input.name, max(id) FROM unnest($1::text[]) AS input (name) JOIN prize ON lower(prize.name) = lower(input.name) GROUP BY 1`, names)
	if err != nil {
		return nil, fmt.Errorf("find prizes by name: %w", err)
	}
	return ids, nil
}

// Update locks the prize with the given id, applies edit, and validates and saves the result.
func (c Store) Update(ctx context.Context, id int64, edit func(*Prize)) (*Prize, error) {
	return db.RunTxWithResult(ctx, c.DB, func(tx *db.Tx) (*Prize, error) {
		prize := &Prize{ID: id}
		if err := tx.NewSelect().Model(prize).WherePK().For("NO KEY UPDATE").Scan(ctx); db.IsNoRows(err) {
			return nil, apperror.NewNotFoundError("prizeId", "prize")
		} else if err != nil {
			return nil, fmt.Errorf("lock prize %d: %w", id, err)
		}
		edit(prize)
		if err := prize.validate(ctx, tx); err != nil {
			return nil, err
		}
		_, err := tx.NewUpdate().Model(prize).WherePK().Exec(ctx)
		if err != nil {
			return nil, fmt.Errorf("update prize %d: %w", id, err)
		}
		return prize, nil
	})
}

// Delete deletes the prize with the given id. It returns InUse if a draw or a gift offers it, or it was awarded.
func (c Store) Delete(ctx context.Context, id int64) error {
	result, err := c.DB.NewDelete().Table("prize").Where("id = ?", id).Exec(ctx)
	if db.IsForeignKeyViolation(err) {
		return apperror.NewUserError(InUse, "PRIZE_IN_USE", "A draw or a gift offers this prize, or a member was given it, so it has to stay.").WithFieldPath("prizeId")
	}
	if err != nil {
		return fmt.Errorf("delete prize %d: %w", id, err)
	}
	if rowCount, _ := result.RowsAffected(); rowCount == 0 { // pgx always reports the count.
		return apperror.NewNotFoundError("prizeId", "prize")
	}
	return nil
}

// List returns a page of the prizes whose name contains search, ignoring case, newest first.
func (c Store) List(ctx context.Context, search string, request pagination.Request) (*Page, error) {
	if err := apperror.CheckText("search", search, apperror.MaxNameLength); err != nil {
		return nil, apperror.New(apperror.BadUserInput, "%v", err)
	}
	newSearchQuery := func() *bun.SelectQuery {
		return c.DB.NewSelect().Model((*Prize)(nil)).Where("strpos(lower(name), lower(?)) > 0", strings.TrimSpace(search))
	}
	return pagination.List[*Prize, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) (prizes []*Prize, err error) {
			query := newSearchQuery().Order("id DESC").Limit(int64(limit))
			if after != nil {
				query.Where("id < ?", *after)
			}
			if err := query.Scan(ctx, &prizes); err != nil {
				return nil, fmt.Errorf("list prizes: %w", err)
			}
			return prizes, nil
		},
		GetKey: func(prize *Prize) int64 { return prize.ID },
		Count: func(ctx context.Context) (int, error) {
			count, err := newSearchQuery().Count(ctx)
			if err != nil {
				return 0, fmt.Errorf("count prizes: %w", err)
			}
			return int(count), nil
		},
	}.FetchPage(ctx, request)
}

// Load returns the prizes with the given ids, keyed by ID. Unknown ids are omitted.
func Load(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Prize, error) {
	var prizes []*Prize
	if err := q.NewSelect().Model(&prizes).Where("id = ANY(?)", pgdialect.Array(ids)).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load prizes: %w", err)
	}
	return db.IndexRows(prizes, func(prize *Prize) int64 { return prize.ID }), nil
}

func (p *Prize) validate(ctx context.Context, q db.Querier) error {
	p.Name = strings.TrimSpace(p.Name)
	var pointsErr error
	if p.Points < 0 || p.Points > MaxPoints {
		pointsErr = apperror.NewRangeError("points", 0, MaxPoints)
	}
	return errors.Join(
		apperror.CheckName("name", p.Name),
		apperror.CheckText("description", p.Description, apperror.MaxTextLength),
		p.Price.validate(),
		pointsErr,
		picture.CheckExists(ctx, q, "pictureId", p.PictureID),
	)
}

func (m *Money) validate() error {
	if m == nil {
		return nil
	}
	if !amountPattern.MatchString(m.Amount) {
		return apperror.NewInvalidInputError("amount", "INVALID_PRICE_AMOUNT",
			"amount must be digits with an optional decimal point, such as 1299.50.").WithFieldPath("price")
	}
	unit, err := currency.ParseISO(m.Currency)
	if err != nil {
		return apperror.NewInvalidInputError("currency", "INVALID_CURRENCY", "currency must be an ISO 4217 code, such as USD or CNY.").WithFieldPath("price")
	}
	m.Currency = unit.String()
	return nil
}
