package app

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"luckyday/internal/access/auth"
)

// linkLifetime covers a working day, and limits the exposure if a token leaks from the terminal.
const linkLifetime = 12 * time.Hour

// formatBanner returns the links to print at startup. withToken adds an admin token to them, and must
// be set only for a terminal, because any other output ends up in a log.
func (a *app) formatBanner(withToken bool) (string, error) {
	if a.flags.Role == roleWorker {
		return "This worker runs jobs, and serves only /healthz, /readyz and /metrics.\n", nil
	}
	fragment, footnote := "", "Sign in with a token from `luckyday token --admin`."
	if withToken {
		token, err := auth.MintToken(a.getJWTSecret(), "admin", true, linkLifetime)
		if err != nil {
			return "", err
		}
		fragment = "#token=" + token
		footnote = fmt.Sprintf("These links sign in as an admin for %.0f hours: keep them off the projector.", linkLifetime.Hours())
	}
	text := a.formatLinks("Console", "/admin"+fragment, "Playground", "/playground"+fragment, "GraphQL", "/graphql") + footnote + "\n"
	if a.flags.LAN {
		text += "Phones on this network can open these links. If the address is not the right one, give --public-url.\n"
	}
	return text, nil
}

// formatLinks formats pairs, which alternate a label and a path, as aligned lines.
func (a *app) formatLinks(pairs ...string) string {
	var text strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&text, "  %-12s%s%s\n", pairs[i], a.publicURL, pairs[i+1])
	}
	return "\n" + text.String() + "\n"
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
