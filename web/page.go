package web

import (
	"bytes"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"luckyday/internal/platform/branding"
)

// contentSecurityPolicy restricts a page's resources and connections to this origin. It allows inline
// styles because the component library uses them.
const contentSecurityPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
	"font-src 'self' data:; worker-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'"

// brandedDirectories are the pages that carry the site's branding.
var brandedDirectories = []string{"claim", "gallery", "join", "member"}

// defaultIconLink is the element of each index.html that headTemplate replaces.
const defaultIconLink = `<link rel="icon" href="/icon.svg" />`

// headTemplate puts the base path and the branding in the page, so that the first paint needs no request for them.
var headTemplate = template.Must(template.New("head").Parse(`<link rel="icon" href="{{or .LogoPath (print .BasePath "/icon.svg")}}" />
{{- with .Name}}<title>{{.}}</title>{{end}}
{{- with .Palette}}<meta name="theme-color" content="{{.Header}}" />
<style>:root { --luckyday-accent: {{.LightAccent}}; --header-background: {{.Header}}; --header-color: {{.HeaderText}}; }</style>
{{- end}}<script type="application/json" id="luckyday-config">{{.}}</script>`))

// pageConfig is read by src/shared/pageConfig.ts.
type pageConfig struct {
	BasePath string            `json:"basePath"`
	Name     *string           `json:"name,omitempty"`
	LogoPath string            `json:"logoPath,omitempty"`
	Palette  *branding.Palette `json:"-"`
}

func newPageHandler(directory string, config Config) http.Handler {
	// The board is read-only, so a stream overlay or an intranet page may embed it in a frame. The
	// other pages perform mutations and need clickjacking protection.
	policy := contentSecurityPolicy
	if directory != "board" {
		policy += "; frame-ancestors 'none'"
	}
	content, readErr := distFS.ReadFile("dist/" + directory + "/index.html")
	if readErr != nil {
		return http.NotFoundHandler() // A build with PAGES set omits the other pages.
	}
	beforeHead, afterHead, _ := strings.Cut(string(content), defaultIconLink)
	afterHead = strings.ReplaceAll(afterHead, `="/assets/`, `="`+config.BasePath+`/assets/`)
	isBranded := slices.Contains(brandedDirectories, directory)

	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var brand branding.Branding
		if isBranded {
			brand = config.Branding.GetCurrentOrCached(r.Context())
		}
		page := bytes.NewBufferString(beforeHead)
		if err := headTemplate.Execute(page, pageConfig{
			BasePath: config.BasePath, Name: brand.Name, LogoPath: brand.FormatLogoURL(config.BasePath), Palette: brand.Palette(),
		}); err != nil {
			http.Error(w, "render the page: "+err.Error(), http.StatusInternalServerError)
			return
		}
		page.WriteString(afterHead)

		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		// URL paths contain board keys and claim tokens.
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Robots-Tag", "noindex")
		setFileHeaders(w, "no-cache")
		_, _ = page.WriteTo(w) // It fails only if the client has disconnected.
	}))
}
