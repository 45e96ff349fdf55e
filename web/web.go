// Package web serves the frontend. The build output is embedded, so the server does not need Node.
package web

import (
	"embed"
	"net/http"

	"github.com/klauspost/compress/gzhttp"

	"luckyday/internal/platform/branding"
)

//go:embed dist
var distFS embed.FS

// pageDirectories maps each route pattern to the subdirectory of dist that contains its index.html.
var pageDirectories = map[string]string{
	"/admin":               "console",
	"/admin/":              "console",
	"/board/{key}":         "board",
	"/claim/{token}":       "claim",
	"/join/{key}":          "join",
	"/me":                  "member",
	"/playground":          "playground",
	"/remote/{activityID}": "remote",
	"/verify":              "verify",
	"/widgets":             "gallery",
}

// Config holds what the server puts in the pages.
type Config struct {
	// BasePath is the path of the public URL, such as /rewards, or "". It needs no escaping in HTML.
	BasePath string
	Branding *branding.Store
}

// Register adds the routes for the pages and their static files to mux.
func Register(mux *http.ServeMux, config Config) {
	for pattern, directory := range pageDirectories {
		mux.Handle("GET "+pattern, newPageHandler(directory, config))
	}
	// An asset's file name contains a hash of its content, so it can be cached indefinitely.
	mux.Handle("GET /assets/{name}", newStaticFileHandler("public, max-age=31536000, immutable"))
	mux.Handle("GET /icon.svg", newStaticFileHandler("public, max-age=86400"))
	mux.Handle("GET /licenses.txt", newStaticFileHandler("no-cache"))
	registerWidgets(mux)
	mux.Handle("GET /{$}", http.RedirectHandler(config.BasePath+"/admin", http.StatusFound))
}

func newStaticFileHandler(cacheControl string) http.Handler {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setFileHeaders(w, cacheControl)
		http.ServeFileFS(w, r, distFS, "dist"+r.URL.Path)
	}))
}

func setFileHeaders(w http.ResponseWriter, cacheControl string) {
	w.Header().Set("Cache-Control", cacheControl)
	w.Header().Set("X-Content-Type-Options", "nosniff")
}
