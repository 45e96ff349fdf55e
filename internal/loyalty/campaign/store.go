package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

// MaxOpen is the maximum number of running or upcoming campaigns, since every sign-in checks each one.
const MaxOpen = 100

// Store reads and writes campaigns and their gifts.
type Store struct {
	db       *db.DB
	settings *settings.Store
	rules    *rules.Store
	members  *member.Store
	// campaigns holds every campaign, ordered by StartsOn.
	campaigns settings.Part[[]*Campaign]
}

// Page is a page of campaigns.
type Page = pagination.Page[*Campaign]

// NewStore registers the campaigns in the settings snapshot, so that a sign-in reads them without a
// query, and returns a Store.
func NewStore(database *db.DB, settingsStore *settings.Store, rulesStore *rules.Store, members *member.Store) *Store {
	return &Store{
		db: database, settings: settingsStore, rules: rulesStore, members: members,
		campaigns: settings.RegisterPart(settingsStore, func(ctx context.Context, q db.Querier) (campaigns []*Campaign, err error) {
			err = q.NewSelect().Model(&campaigns).Order("starts_on", "id").Scan(ctx)
			if err != nil {
				return nil, fmt.Errorf("load campaigns: %w", err)
			}
			return campaigns, attachSteps(ctx, q, campaigns...)
		}),
	}
}

// Create validates and inserts campaign. Unless steps is empty, it takes the place of Days and Gift. The
// campaign applies to every sign-in that starts after Create returns.
func (s *Store) Create(ctx context.Context, campaign Campaign, steps []Step, request idempotency.Request) (*Campaign, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return nil, err
	}
	campaign.CreatedAt = snapshot.Now()
	today := s.rules.GetVersions(snapshot).Current().GetClock(nil).GetDate(campaign.CreatedAt)
	if err := s.settings.Update(ctx, func(tx *db.Tx) error {
		_, err := request.InsertOnce(ctx, tx, "createCampaign", &campaign, &campaign.ID, func() error {
			if err := errors.Join(campaign.checkText(), campaign.applySteps(ctx, tx, steps, today)); err != nil {
				return err
			}
			if err := checkOpenLimit(ctx, tx, today); err != nil {
				return err
			}
			_, err := tx.NewInsert().Model(&campaign).Exec(ctx)
			if err != nil {
				return fmt.Errorf("insert campaign: %w", err)
			}
			return insertEarlierSteps(ctx, tx, campaign.ID, steps)
		})
		if err != nil {
			return err
		}
		return attachSteps(ctx, tx, &campaign)
	}); err != nil {
		return nil, err
	}
	return &campaign, nil
}

func checkOpenLimit(ctx context.Context, tx *db.Tx, today calendar.Date) error {
	var openCount int
	err := tx.QueryRow(ctx, `SELECT count(*) FROM campaign WHERE ends_on >= $1 AND NOT cancelled`, today).Scan(&openCount)
	if openCount >= MaxOpen {
		return apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_CAMPAIGNS",
			"{max} campaigns are running or to come, which is the most allowed. Cancel one first.", openCount)
	}
	if err != nil {
		return fmt.Errorf("count open campaigns: %w", err)
	}
	return nil
}

// UpdateText sets the title and description of campaign id. A nil argument leaves its field unchanged.
func (s *Store) UpdateText(ctx context.Context, id int64, title, description *string) (*Campaign, error) {
	return s.updateCampaign(ctx, id, func(campaign *Campaign) error {
		optional.Assign(&campaign.Title, title)
		optional.Assign(&campaign.Description, description)
		return campaign.checkText()
	})
}

// Cancel permanently stops campaign id from awarding gifts.
func (s *Store) Cancel(ctx context.Context, id int64) (*Campaign, error) {
	return s.updateCampaign(ctx, id, func(campaign *Campaign) error {
		campaign.Cancelled = true
		return nil
	})
}

func (s *Store) updateCampaign(ctx context.Context, id int64, edit func(*Campaign) error) (*Campaign, error) {
	campaign := &Campaign{ID: id}
	if err := s.settings.Update(ctx, func(tx *db.Tx) error {
		if err := tx.NewSelect().Model(campaign).WherePK().Scan(ctx); db.IsNoRows(err) {
			return apperror.NewNotFoundError("campaignId", "campaign")
		} else if err != nil {
			return fmt.Errorf("load campaign %d: %w", id, err)
		}
		if err := edit(campaign); err != nil {
			return err
		}
		_, err := tx.NewUpdate().Model(campaign).WherePK().Exec(ctx)
		if err != nil {
			return fmt.Errorf("update campaign %d: %w", id, err)
		}
		return attachSteps(ctx, tx, campaign)
	}); err != nil {
		return nil, err
	}
	return campaign, nil
}

// Get returns campaign id, or nil if it does not exist. It takes a pool connection, so it must not
// be called inside a transaction.
func (s *Store) Get(ctx context.Context, id int64) (*Campaign, error) {
	byID, err := s.indexCampaigns(ctx, s.db)
	return byID[id], err
}

func (s *Store) indexCampaigns(ctx context.Context, q db.Querier) (map[int64]*Campaign, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	return db.IndexRows(s.campaigns.GetValue(snapshot), func(campaign *Campaign) int64 { return campaign.ID }), nil
}

// List returns a page of all campaigns, newest first.
func (s *Store) List(ctx context.Context, request pagination.Request) (*Page, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return nil, err
	}
	return paginateNewestFirst(ctx, s.campaigns.GetValue(snapshot), func(campaign *Campaign) int64 { return campaign.ID }, request)
}

// paginateNewestFirst returns a page of the in-memory nodes, by descending id.
func paginateNewestFirst[T any](ctx context.Context, nodes []T, getID func(T) int64, request pagination.Request) (*pagination.Page[T], error) {
	return pagination.List[T, int64]{
		Fetch: func(_ context.Context, after *int64, limit int) ([]T, error) {
			remaining := slices.DeleteFunc(slices.Clone(nodes), func(node T) bool { return after != nil && getID(node) >= *after })
			slices.SortFunc(remaining, func(a, b T) int { return cmp.Compare(getID(b), getID(a)) })
			return remaining[:min(limit, len(remaining))], nil
		},
		GetKey: getID,
		Count:  func(context.Context) (int, error) { return len(nodes), nil },
	}.FetchPage(ctx, request)
}
