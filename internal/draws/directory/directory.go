// Package directory stores people whom an admin registers once and can then add to any activity.
package directory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
)

// Person is a directory entry. A person does not need a member account.
type Person struct {
	bun.BaseModel `bun:"table:person" json:"-"`

	ID    int64   `json:"id" bun:",pk,autoincrement"`
	Name  string  `json:"name"`
	Email *string `json:"email"`
	Phone *string `json:"phone"`
}

// Page is a page of people.
type Page = pagination.Page[*Person]

// Store creates, updates, deletes and lists people.
type Store struct{ DB *db.DB }

// Create validates and inserts person, and returns it with its ID.
func (d Store) Create(ctx context.Context, person Person, request idempotency.Request) (*Person, error) {
	return db.RunTxWithResult(ctx, d.DB, func(tx *db.Tx) (*Person, error) {
		_, err := request.InsertOnce(ctx, tx, "createPerson", &person, &person.ID, func() error {
			if err := person.validate(); err != nil {
				return err
			}
			if _, err := tx.NewInsert().Model(&person).Exec(ctx); err != nil {
				return translateWriteError("insert person", err)
			}
			return nil
		})
		return &person, err
	})
}

// Update locks the person with the given id, applies edit, and validates and saves the result.
func (d Store) Update(ctx context.Context, id int64, edit func(*Person)) (*Person, error) {
	return db.RunTxWithResult(ctx, d.DB, func(tx *db.Tx) (*Person, error) {
		person, err := db.GetFirst(scanPeople(ctx, selectPeople(tx).Where("id = ?", id).For("NO KEY UPDATE")))
		if err != nil {
			return nil, err
		}
		if person == nil {
			return nil, apperror.NewNotFoundError("personId", "person")
		}
		edit(person)
		if err := person.validate(); err != nil {
			return nil, err
		}
		if _, err := tx.NewUpdate().Model(person).WherePK().Exec(ctx); err != nil {
			return nil, translateWriteError("update person", err)
		}
		return person, nil
	})
}

// Delete deletes the person with the given id. Their entries in activities are kept.
func (d Store) Delete(ctx context.Context, id int64) error {
	result, err := d.DB.NewDelete().Model(&Person{ID: id}).WherePK().Exec(ctx)
	if err != nil {
		return fmt.Errorf("delete person %d: %w", id, err)
	}
	if rowCount, _ := result.RowsAffected(); rowCount == 0 { // pgx always reports the count.
		return apperror.NewNotFoundError("personId", "person")
	}
	return nil
}

// Erase queues the deletion of the person with the given id in tx, as part of a larger erasure.
func Erase(tx *db.Tx, id int64) { tx.Queue(`DELETE FROM person WHERE id = $1`, id) }

// List returns a page of the people whose name, email or phone contains search, ignoring case, ordered
// by name.
func (d Store) List(ctx context.Context, search string, request pagination.Request) (*Page, error) {
	type cursorKey struct {
		Name string
		ID   int64
	}
	selectMatches := func() *bun.SelectQuery {
		return selectPeople(d.DB).Where("strpos(lower(concat_ws(' ', name, email, phone)), lower(?)) > 0", strings.TrimSpace(search))
	}
	return pagination.List[*Person, cursorKey]{
		Fetch: func(ctx context.Context, after *cursorKey, limit int) ([]*Person, error) {
			if after == nil {
				after = &cursorKey{}
			}
			return scanPeople(ctx, selectMatches().
				Where("(lower(name), id) > (lower(?), ?)", strings.ReplaceAll(after.Name, "\x00", ""), after.ID).
				OrderExpr("lower(name), id").Limit(int64(limit)))
		},
		GetKey: func(person *Person) cursorKey { return cursorKey{person.Name, person.ID} },
		Count: func(ctx context.Context) (int, error) {
			count, err := selectMatches().Count(ctx)
			return int(count), err
		},
	}.FetchPage(ctx, request)
}

// Load returns the people with the given ids, keyed by ID. Unknown ids are omitted.
func Load(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Person, error) {
	people, err := scanPeople(ctx, selectPeople(q).Where("id = ANY (?)", pgdialect.Array(ids)))
	return db.IndexRows(people, func(p *Person) int64 { return p.ID }), err
}

func selectPeople(q db.Querier) *bun.SelectQuery { return q.NewSelect().Model((*Person)(nil)) }

func scanPeople(ctx context.Context, query *bun.SelectQuery) (people []*Person, err error) {
	if err := query.Scan(ctx, &people); err != nil {
		return nil, fmt.Errorf("query people: %w", err)
	}
	return people, nil
}

func (p *Person) validate() error {
	p.Name = strings.TrimSpace(p.Name)
	return errors.Join(apperror.CheckName("name", p.Name), normalizeContact(&p.Email, member.CheckEmail), normalizeContact(&p.Phone, member.CheckPhone))
}

// normalizeContact trims and validates *contact. It sets a blank value, which an empty form field
// sends, to nil.
func normalizeContact(contact **string, validate func(string) error) error {
	if *contact == nil || strings.TrimSpace(**contact) == "" {
		*contact = nil
		return nil
	}
	*contact = new(strings.TrimSpace(**contact))
	return validate(**contact)
}

// translateWriteError converts a duplicate email into a user error, and wraps any other err with operation.
func translateWriteError(operation string, err error) error {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.ConstraintName == "person_email" {
		return apperror.NewInvalidInputError("email", "DUPLICATE_PERSON_EMAIL", "Somebody in the directory has this email address already.")
	}
	return fmt.Errorf("%s: %w", operation, err)
}
