package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWidgetFilesAreReadableFromAnyOriginAndOnlyChunksAreCached(t *testing.T) {
	mux := http.NewServeMux()
	registerWidgets(mux)
	requireResponse := func(path string, expectedStatus int, expectedCacheControl string) string {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
		require.Equal(t, expectedStatus, response.Code, path)
		require.Equal(t, expectedCacheControl, response.Header().Get("Cache-Control"), path)
		require.Equal(t, "*", response.Header().Get("Access-Control-Allow-Origin"), path)
		return response.Body.String()
	}

	script := requireResponse("/widgets.js", http.StatusOK, "no-cache")
	relativeImports := regexp.MustCompile(`import "\.(/widgets/[^"]+)"`).FindAllStringSubmatch(script, -1)
	require.NotEmpty(t, relativeImports)
	for _, match := range relativeImports {
		requireResponse(match[1], http.StatusOK, "public, max-age=31536000, immutable")
	}
	// During a rolling upgrade, an old instance is asked for new chunks.
	requireResponse("/widgets/missing.js", http.StatusNotFound, "")
}
