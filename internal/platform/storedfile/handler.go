// Package storedfile serves immutable files that are stored in PostgreSQL.
package storedfile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"luckyday/db"
)

const loadTimeout = 30 * time.Second

// Source describes one kind of file.
type Source struct {
	// Route is the ServeMux pattern of the Handler. It must have the wildcard {id}.
	Route string
	// SelectSQL selects the media type and the content of the file with id $1.
	SelectSQL    string
	CacheControl string
	// CacheCapacity is the number of files kept in memory.
	CacheCapacity int
	// ExistsSQL, if set, selects a row unless the file with id $1 was deleted. It runs on each cache hit,
	// because any instance may have deleted the file.
	ExistsSQL string
}

// Handler serves files by id, without authentication. Every client of a board requests the same file at the
// same time, so concurrent loads are deduplicated.
type Handler struct {
	source    Source
	db        *db.DB
	log       *slog.Logger
	cache     *lru.Cache[string, file]
	loadGroup singleflight.Group
}

type file struct {
	contentType string
	content     []byte
}

// NewHandler returns the handler for source.Route.
func NewHandler(source Source, database *db.DB, log *slog.Logger) (*Handler, error) {
	cache, err := lru.New[string, file](max(source.CacheCapacity, 1))
	return &Handler{source: source, db: database, log: log, cache: cache}, err
}

// IsValidID reports whether id has the form of a file's id: a hex-encoded SHA-256.
func IsValidID(id string) bool {
	hash, err := hex.DecodeString(id)
	return err == nil && len(hash) == sha256.Size
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	if !IsValidID(id) {
		http.NotFound(w, r)
		return
	}
	loaded, err := h.loadFile(r.Context(), id)
	if db.IsNoRows(err) {
		http.NotFound(w, r)
		return
	}
	if err != nil {
		h.log.Error("could not load a file", "route", h.source.Route, "error", err)
		http.Error(w, "The file can't be read just now.", http.StatusServiceUnavailable)
		return
	}
	// A valid media file can also contain HTML. These headers prevent a browser from rendering it as a document.
	w.Header().Set("Content-Type", loaded.contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")

	w.Header().Set("Cache-Control", h.source.CacheControl)
	w.Header().Set("ETag", `"`+id+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(loaded.content))
}

func (h *Handler) loadFile(ctx context.Context, id string) (file, error) {
	result, err, _ := h.loadGroup.Do(id, func() (any, error) {
		// Other requests share this load, so it must not be cancelled with the request that started it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		loaded, isCached := h.cache.Get(id)
		if isCached {
			return loaded, h.checkExists(ctx, id)
		}
		err := h.db.QueryRow(ctx, h.source.SelectSQL, id).Scan(&loaded.contentType, &loaded.content)
		if err == nil && h.source.CacheCapacity > 0 {
			h.cache.Add(id, loaded)
		}
		return loaded, err
	})
	return result.(file), err
}

// checkExists returns a no-rows error if the file was deleted.
func (h *Handler) checkExists(ctx context.Context, id string) error {
	if h.source.ExistsSQL == "" {
		return nil
	}
	return h.db.QueryRow(ctx, h.source.ExistsSQL, id).Scan()
}
