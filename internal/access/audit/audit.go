// Package audit stores the log of changes made by admins and API keys.
package audit

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/pagination"
)

// Entry records one mutation. It contains ids, numbers and enum values, but no free text, which could be a
// contact or a secret.
type Entry struct {
	bun.BaseModel `bun:"table:audit_entry,alias:entry"`

	ID       int64 `bun:",pk"`
	At       time.Time
	AdminID  *string
	APIKeyID int64     `bun:"api_key_id,nullzero"`
	APIKey   *auth.Key `bun:"rel:belongs-to,join:api_key_id=id"`
	// TargetKey is the API key that the mutation created or revoked.
	TargetKeyID int64     `bun:",nullzero"`
	TargetKey   *auth.Key `bun:"rel:belongs-to,join:target_key_id=id"`
	Mutation    string
	MemberID    *string
	// Arguments is a JSON object.
	Arguments string
	// Outcome is "OK", the code of the user error or top-level error, or "UNKNOWN" until FinishEntry is
	// called.
	Outcome   string
	RequestID string
}

// Actor returns the API key's name or the admin's id, or nil if neither is known.
func (e *Entry) Actor() *string {
	if e.APIKey != nil {
		return &e.APIKey.Name
	}
	return e.AdminID
}

// Page is a page of entries.
type Page = pagination.Page[*Entry]

// Log stores and lists entries.
type Log struct{ DB *db.DB }

// BeginEntry inserts entry for an operation that caller is about to run, and returns its id. It commits
// asynchronously: the commit of any later write flushes the entry to disk first.
//
// entry.MemberID is stored only if that member exists, so that no call writes an erased id back.
func (l Log) BeginEntry(ctx context.Context, caller auth.Caller, entry Entry) (id int64, err error) {
	err = l.DB.QueryRow(ctx, `
		INSERT INTO audit_entry (admin_id, api_key_id, mutation, member_id, arguments, outcome, request_id)
		VALUES (nullif($1, ''), nullif($2::bigint, 0), $3, (SELECT id FROM member WHERE id = $4), $5, 'UNKNOWN', $6)
		RETURNING id, set_config('synchronous_commit', 'off', true)`,
		caller.MemberID, caller.KeyID, entry.Mutation, entry.MemberID, entry.Arguments, entry.RequestID).Scan(&id, nil)
	if err != nil {
		return 0, fmt.Errorf("insert audit entry for %s: %w", entry.Mutation, err)
	}
	return id, nil
}

// FinishEntry stores the Outcome and TargetKeyID of entry. It checks entry.MemberID again, because the
// operation may have created or erased that member.
func (l Log) FinishEntry(ctx context.Context, entry Entry) error {
	// The statement is planned on each call, because a plan cached while the table was small would use a
	// sequential scan.
	_, err := l.DB.Exec(ctx, `
		UPDATE audit_entry SET outcome = $2, member_id = (SELECT id FROM member WHERE id = $3), target_key_id = nullif($4::bigint, 0) WHERE id = $1`,
		pgx.QueryExecModeCacheDescribe, entry.ID, entry.Outcome, entry.MemberID, entry.TargetKeyID)
	if err != nil {
		return fmt.Errorf("update audit entry %d: %w", entry.ID, err)
	}
	return nil
}

// Filter selects the entries that match all of its non-nil fields.
type Filter struct {
	Mutation, MemberID *string
	// Actor is a substring of Entry.Actor, in any case.
	Actor *string
}

func (f Filter) apply(query *bun.SelectQuery) *bun.SelectQuery {
	if f.Mutation != nil {
		query.Where("entry.mutation = ?", *f.Mutation)
	}
	if f.MemberID != nil {
		query.Where("entry.member_id = ?", *f.MemberID)
	}
	if f.Actor != nil {
		query.Where(`strpos(lower(entry.admin_id), lower(?0)) > 0 OR entry.api_key_id IN (SELECT id FROM api_key WHERE strpos(lower(name), lower(?0)) > 0)`, *f.Actor)
	}
	return query
}

// List returns a page of the entries that match filter, newest first.
func (l Log) List(ctx context.Context, filter Filter, request pagination.Request) (*Page, error) {
	return pagination.List[*Entry, int64]{
		GetKey: func(entry *Entry) int64 { return entry.ID },
		Count: func(ctx context.Context) (int, error) {
			count, err := l.DB.NewSelect().Model((*Entry)(nil)).Apply(filter.apply).Count(ctx)
			if err != nil {
				return 0, fmt.Errorf("count audit entries: %w", err)
			}
			return int(count), nil
		},
		Fetch: func(ctx context.Context, after *int64, limit int) (entries []*Entry, err error) {
			query := l.DB.NewSelect().Model(&entries).Relation("APIKey").Relation("TargetKey").Apply(filter.apply).Order("entry.id DESC").Limit(int64(limit))
			if after != nil {
				query.Where("entry.id < ?", *after)
			}
			if err := query.Scan(ctx); err != nil {
				return nil, fmt.Errorf("list audit entries: %w", err)
			}
			return entries, nil
		},
	}.FetchPage(ctx, request)
}
