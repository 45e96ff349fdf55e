// Package picture stores uploaded pictures in PostgreSQL and serves them. It accepts only raster
// formats, because an SVG can contain scripts.
package picture

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"
	_ "image/gif"  // Registers the decoder.
	_ "image/jpeg" // Registers the decoder.
	_ "image/png"  // Registers the decoder.
	"io"

	"github.com/jackc/pgx/v5"
	_ "golang.org/x/image/webp" // Registers the decoder.

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/storedfile"
)

// The upload limits. MaxPixels bounds the memory that a client needs to decode the picture.
const (
	MaxBytes  = 8 << 20
	MaxPixels = 50_000_000
)

// Source serves Picture.Path.
var Source = storedfile.Source{
	Route:         "GET /pictures/{id}",
	SelectSQL:     `SELECT content_type, content FROM picture WHERE id = $1`,
	CacheControl:  "public, max-age=31536000, immutable",
	CacheCapacity: 8,
}

// Picture is the metadata of a stored picture, which is immutable.
type Picture struct {
	ID          string
	ContentType string
	Width       int
	Height      int
}

// Path returns the URL path of the picture.
func (p *Picture) Path() string { return "/pictures/" + p.ID }

// Save validates and stores file, and detects its format from its content. The id is the content's
// SHA-256, so saving the same content again returns the same picture.
func Save(ctx context.Context, q db.Querier, file io.Reader) (*Picture, error) {
	content, picture, err := readValidated(file)
	if err != nil {
		return nil, err
	}
	if _, err := q.Exec(ctx, `
		INSERT INTO picture (id, content_type, width, height, content) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		picture.ID, picture.ContentType, picture.Width, picture.Height, content); err != nil {
		return nil, fmt.Errorf("insert picture %s: %w", picture.ID, err)
	}
	return picture, nil
}

// readValidated returns the content of file and its metadata, or a user error if it exceeds a limit.
func readValidated(file io.Reader) ([]byte, *Picture, error) {
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, nil, fmt.Errorf("read uploaded picture: %w", err)
	}
	if len(content) > MaxBytes {
		return nil, nil, apperror.NewInvalidInputError("file", "PICTURE_FILE_TOO_LARGE",
			"The picture is larger than {maxMegabytes} MB. Save it at a smaller size.", MaxBytes>>20)
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || config.Width < 1 || config.Height < 1 {
		return nil, nil, newNotAPictureError()
	}
	if config.Width > MaxPixels/config.Height {
		return nil, nil, apperror.NewInvalidInputError("file", "PICTURE_TOO_MANY_PIXELS",
			"The picture is {width} × {height}; the most allowed is {maxMegapixels} megapixels.", config.Width, config.Height, MaxPixels/1_000_000)
	}
	hash := sha256.Sum256(content)
	return content, &Picture{ID: hex.EncodeToString(hash[:]), ContentType: "image/" + format, Width: config.Width, Height: config.Height}, nil
}

func newNotAPictureError() error {
	return apperror.NewInvalidInputError("file", "NOT_A_PICTURE", "The file is not a PNG, JPEG, GIF or WebP picture. Save it in one of those formats.")
}

// LoadByIDs returns the pictures with the given ids, indexed by id. Unknown ids are omitted.
func LoadByIDs(ctx context.Context, q db.Querier, ids []string) (map[string]*Picture, error) {
	pictures, err := db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Picture],
		`SELECT id, content_type, width, height FROM picture WHERE id = ANY($1)`, ids)
	if err != nil {
		return nil, fmt.Errorf("load pictures: %w", err)
	}
	return db.IndexRows(pictures, func(picture *Picture) string { return picture.ID }), nil
}

// CheckExists returns a NotFound user error for field if id is not nil and matches no picture.
func CheckExists(ctx context.Context, q db.Querier, field string, id *string) error {
	if id == nil {
		return nil
	}
	if storedfile.IsValidID(*id) {
		if pictures, err := LoadByIDs(ctx, q, []string{*id}); err != nil || len(pictures) > 0 {
			return err
		}
	}
	return apperror.NewNotFoundError(field, "picture")
}
