package graph

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"
)

// newCORS returns nil if origins is empty. It does not allow credentials, because the API reads no cookies.
func newCORS(origins []string) *cors.Cors {
	if len(origins) == 0 {
		return nil
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{requestIDHeader, "Retry-After"},
		MaxAge:         7200,
	})
}

// isOriginAllowed checks the Origin of a WebSocket upgrade, to which browsers do not apply CORS.
// Non-browser clients send no Origin, and are allowed.
func (h *Handler) isOriginAllowed(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if public, err := url.Parse(h.config.PublicURL); err == nil && strings.EqualFold(origin, public.Scheme+"://"+public.Host) {
		return true
	}
	if parsed, err := url.Parse(origin); err == nil && strings.EqualFold(parsed.Host, r.Host) {
		return true
	}
	return h.cors != nil && h.cors.OriginAllowed(r)
}
