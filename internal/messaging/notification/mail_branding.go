package notification

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"strings"

	"luckyday/internal/platform/branding"
)

// defaultMailColor is the colour of the pages of a site that has not set one.
const defaultMailColor = "#5b34d6"

//go:embed mail.gohtml
var mailLayoutSource string

var mailLayout = template.Must(template.New("mail").Parse(mailLayoutSource))

// Email is a Message with the site's branding.
type Email struct {
	Message
	// SenderName is used if the Mailer's sender has no display name.
	SenderName string
	// HTML, unless it is empty, is sent as an alternative to Body.
	HTML string
}

// composeEmail applies brand to message. Only link becomes an anchor, never a URL in a person's name.
func composeEmail(message Message, link string, brand branding.Branding, publicURL string) (Email, error) {
	email := Email{Message: message}
	if brand.IsDefault() {
		return email, nil
	}
	if brand.Name != nil {
		email.SenderName = *brand.Name
		email.Body = strings.TrimRight(message.Body, "\n") + "\n\n-- \n" + *brand.Name + "\n"
	}
	// Each line is the segments of text between the occurrences of link.
	var lines [][]string
	for line := range strings.SplitSeq(strings.TrimSpace(message.Body), "\n") {
		lines = append(lines, strings.Split(line, cmp.Or(link, "\n")))
	}
	var html strings.Builder
	if err := mailLayout.Execute(&html, map[string]any{
		"Subject": message.Subject, "Lines": lines, "Link": link,
		"Name": email.SenderName, "LogoURL": brand.FormatLogoURL(publicURL), "Palette": cmp.Or(brand.Palette(), branding.NewPalette(defaultMailColor)),
	}); err != nil {
		return email, fmt.Errorf("render mail layout: %w", err)
	}
	email.HTML = html.String()
	return email, nil
}
