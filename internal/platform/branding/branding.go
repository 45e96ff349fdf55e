// Package branding stores the name, logo and colour that the public pages and mail carry.
package branding

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/picture"
	"luckyday/internal/platform/settings"
)

const (
	// maxNameLength keeps the name within a phone's header and a mail's From line.
	maxNameLength = 60
	// revalidationTimeout bounds how long a page waits for the database.
	revalidationTimeout = time.Second
)

// Branding is the site's identity. A nil field selects the default.
type Branding struct {
	Name   *string
	LogoID *string
	// Color has the form #rrggbb.
	Color *string
}

// IsDefault reports whether every field of b is unset.
func (b Branding) IsDefault() bool { return b == Branding{} }

// Palette returns the palette of b.Color, or nil if that is unset.
func (b Branding) Palette() *Palette {
	if b.Color == nil {
		return nil
	}
	return NewPalette(*b.Color)
}

// FormatLogoURL returns prefix followed by the logo's path, or "" if there is no logo.
func (b Branding) FormatLogoURL(prefix string) string {
	if b.LogoID == nil {
		return ""
	}
	return prefix + (&picture.Picture{ID: *b.LogoID}).Path()
}

// Store reads the branding from the settings snapshot, and updates it.
type Store struct {
	db       *db.DB
	settings *settings.Store
	part     settings.Part[Branding]
}

// NewStore returns a Store, and registers its settings loader.
func NewStore(database *db.DB, settingsStore *settings.Store) *Store {
	return &Store{db: database, settings: settingsStore, part: settings.RegisterPart(settingsStore, Load)}
}

// Load reads the stored branding, without the cache.
func Load(ctx context.Context, q db.Querier) (b Branding, err error) {
	err = q.QueryRow(ctx, `SELECT name, logo_id, color FROM branding`).Scan(&b.Name, &b.LogoID, &b.Color)
	if err != nil && !db.IsNoRows(err) {
		return b, fmt.Errorf("load branding: %w", err)
	}
	return b, nil
}

// GetFrom returns the branding in snapshot.
func (s *Store) GetFrom(snapshot *settings.Snapshot) Branding { return s.part.GetValue(snapshot) }

// GetCurrentOrCached returns the current branding. If the database is unavailable it returns the cached
// one, or else the default, so that a page still loads and can report the outage.
func (s *Store) GetCurrentOrCached(ctx context.Context) Branding {
	ctx, cancel := context.WithTimeout(ctx, revalidationTimeout)
	defer cancel()
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		if snapshot, err = s.settings.GetSnapshotAtLeast(ctx, s.db, 0); err != nil {
			return Branding{}
		}
	}
	return s.GetFrom(snapshot)
}

// Update calls applyChange on the stored branding under the settings lock, then validates and stores the result.
func (s *Store) Update(ctx context.Context, applyChange func(*Branding)) (*Branding, error) {
	var b Branding
	err := s.settings.Update(ctx, func(tx *db.Tx) (err error) {
		if b, err = Load(ctx, tx); err != nil {
			return err
		}
		applyChange(&b)
		if err := errors.Join(b.normalizeName(), b.normalizeColor(), picture.CheckExists(ctx, tx, "logoId", b.LogoID)); err != nil {
			return err
		}
		tx.Queue(`
			INSERT INTO branding (name, logo_id, color) VALUES ($1, $2, $3)
			ON CONFLICT (only_row) DO UPDATE SET name = $1, logo_id = $2, color = $3`, b.Name, b.LogoID, b.Color)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &b, nil
}

// normalizeName collapses whitespace, so that the name is one line.
func (b *Branding) normalizeName() error {
	if b.Name == nil {
		return nil
	}
	b.Name = new(strings.Join(strings.Fields(*b.Name), " "))
	if err := apperror.CheckText("name", *b.Name, maxNameLength); err != nil {
		return err
	}
	return apperror.CheckName("name", *b.Name)
}

func (b *Branding) normalizeColor() error {
	if b.Color == nil {
		return nil
	}
	palette := b.Palette()
	if palette == nil {
		return apperror.NewInvalidInputError("color", "INVALID_COLOR", "color must be a hex colour, such as #0b7285.")
	}
	b.Color = &palette.Header
	return nil
}
