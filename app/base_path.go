package app

import (
	"fmt"
	"net/http"
	"net/url"
)

// mountAtBasePath serves router both under basePath and at the root, so that a reverse proxy may keep or
// strip the prefix. It returns an error if basePath overlaps a route, which would make requests ambiguous.
func mountAtBasePath(router *http.ServeMux, basePath string) (http.Handler, error) {
	if basePath == "" {
		return router, nil
	}
	for _, path := range []string{basePath, basePath + "/me"} {
		if _, pattern := router.Handler(&http.Request{Method: http.MethodGet, URL: &url.URL{Path: path}}); pattern != "" {
			return nil, fmt.Errorf("--public-url: the path %s overlaps the server's own route %q; use another, such as /rewards", basePath, pattern)
		}
	}
	outerRouter := http.NewServeMux()
	outerRouter.Handle("/", router)
	outerRouter.Handle(basePath+"/", http.StripPrefix(basePath, router))
	return outerRouter, nil
}
