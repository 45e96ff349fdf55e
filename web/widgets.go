package web

import "net/http"

// registerWidgets adds the routes of the script that other sites embed, and of its chunks.
func registerWidgets(mux *http.ServeMux) {
	// The script only imports the current build's chunks. It is revalidated, so an upgrade takes effect on the next page load.
	mux.Handle("GET /widgets.js", allowAnyOrigin(newStaticFileHandler("no-cache")))
	mux.Handle("GET /widgets/{name}", allowAnyOrigin(newStaticFileHandler("public, max-age=31536000, immutable")))
}

// allowAnyOrigin lets every site load next's files as modules. They are public, and a widget has to load on an
// origin outside --cors-origins in order to report that. A constant header is also safe in a shared cache.
func allowAnyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		next.ServeHTTP(w, r)
	})
}
