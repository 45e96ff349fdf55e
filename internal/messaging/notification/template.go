package notification

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/language"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// Language is a language in which templates exist.
type Language string

// The languages.
const (
	English Language = "EN"
	Chinese Language = "ZH"
)

// maxSMSTemplateLength leaves capacity for the placeholder values within Twilio's limit of 1,600
// characters.
const maxSMSTemplateLength = 600

const linkFreeSuffix = ".link_free"

var (
	placeholderPattern = regexp.MustCompile(`\{+[^{}\n]*\}+`)
	linkPattern        = regexp.MustCompile(`(?i)\{link\}|https?://|www\.`)
)

// Template is the subject and body for one combination of Occasion, Channel and Language.
type Template struct {
	Occasion      Occasion
	Channel       Channel
	Language      Language
	Subject, Body string
	// LinkFree marks the variant of an SMS template for numbers to which links cannot be delivered.
	LinkFree bool
	Edited   bool
}

// ID returns a human-readable identifier, such as "win.email.en".
func (t *Template) ID() string {
	id := strings.ToLower(string(t.Occasion) + "." + string(t.Channel) + "." + string(t.Language))
	if t.LinkFree {
		return id + linkFreeSuffix
	}
	return id
}

// Placeholders returns the placeholders that Subject and Body may contain.
func (t *Template) Placeholders() []string {
	switch t.Occasion {
	case OccasionOrderCancelled:
		return []string{"{name}", "{item}", "{points}", "{link}"}
	case OccasionStreakReminder:
		return []string{"{name}", "{streak}", "{deadline}", "{link}"}
	case OccasionAward, OccasionCodeReady:
		return []string{"{name}", "{prize}", "{source}", "{link}"}
	default:
		return []string{"{name}", "{activity}", "{tier}", "{prize}", "{link}"}
	}
}

// render substitutes values for the placeholders. It substitutes in a single pass and collapses the
// whitespace in each value, so that a value can inject neither a placeholder nor a line break.
func (t *Template) render(values map[string]string) Message {
	lookUpValue := func(name string) string { return strings.Join(strings.Fields(values[strings.Trim(name, "{}")]), " ") }
	return Message{
		Subject: placeholderPattern.ReplaceAllStringFunc(t.Subject, lookUpValue),
		Body:    placeholderPattern.ReplaceAllStringFunc(t.Body, lookUpValue),
	}
}

// selectTemplate returns the template in the language of languageTag if that is supported, and
// otherwise in s.Language.
func (s *Settings) selectTemplate(occasion Occasion, channel Channel, languageTag string) *Template {
	selected := s.Language
	if tag, err := language.Parse(languageTag); err == nil {
		base, confidence := tag.Base()
		if preferred := Language(strings.ToUpper(base.String())); confidence == language.Exact && (preferred == English || preferred == Chinese) {
			selected = preferred
		}
	}
	return &s.Templates[slices.IndexFunc(s.Templates, func(t Template) bool {
		return t.Occasion == occasion && t.Channel == channel && t.Language == selected && !t.LinkFree
	})]
}

// selectLinkFreeTemplate returns the LinkFree variant of template if template contains a link.
func (s *Settings) selectLinkFreeTemplate(template *Template) *Template {
	if variant := findTemplate(s.Templates, template.ID()+linkFreeSuffix); variant != nil && linkPattern.MatchString(template.Body) {
		return variant
	}
	return template
}

func findTemplate(templates []Template, id string) *Template {
	if i := slices.IndexFunc(templates, func(t Template) bool { return t.ID() == id }); i >= 0 {
		return &templates[i]
	}
	return nil
}

func loadTemplates(ctx context.Context, q db.Querier) ([]Template, error) {
	templates := newDefaultTemplates()
	rows, err := q.Query(ctx, `SELECT id, subject, body FROM message_template`)
	if err != nil {
		return nil, fmt.Errorf("query message templates: %w", err)
	}
	var id, subject, body string
	_, err = pgx.ForEachRow(rows, []any{&id, &subject, &body}, func() error {
		if t := findTemplate(templates, id); t != nil {
			t.Subject, t.Body, t.Edited = subject, body, true
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("scan message templates: %w", err)
	}
	return templates, nil
}

// UpdateTemplate validates content and stores it as the subject and body of the template with the
// given id.
func (n *Notifier) UpdateTemplate(ctx context.Context, id string, content Message) (*Template, error) {
	return n.writeTemplate(ctx, id, func(tx *db.Tx, t *Template) error {
		if err := t.validateContent(content); err != nil {
			return err
		}
		tx.Queue(`
			INSERT INTO message_template (id, subject, body) VALUES ($1, $2, $3)
			ON CONFLICT (id) DO UPDATE SET subject = $2, body = $3`, id, content.Subject, content.Body)
		return nil
	})
}

// ResetTemplate restores the default subject and body of the template with the given id.
func (n *Notifier) ResetTemplate(ctx context.Context, id string) (*Template, error) {
	return n.writeTemplate(ctx, id, func(tx *db.Tx, _ *Template) error {
		tx.Queue(`DELETE FROM message_template WHERE id = $1`, id)
		return nil
	})
}

func (n *Notifier) writeTemplate(ctx context.Context, id string, write func(*db.Tx, *Template) error) (*Template, error) {
	t := findTemplate(newDefaultTemplates(), id)
	if t == nil {
		return nil, apperror.NewNotFoundError("templateId", "template")
	}
	updatedSettings, err := n.writeSettings(ctx, func(tx *db.Tx) error { return write(tx, t) })
	if err != nil {
		return nil, err
	}
	return findTemplate(updatedSettings.Templates, id), nil
}

func (t *Template) validateContent(content Message) error {
	var subjectErr error
	bodyLimit := apperror.MaxTextLength
	switch {
	case t.Channel == ChannelSMS:
		bodyLimit = maxSMSTemplateLength
		if content.Subject != "" {
			subjectErr = apperror.NewInvalidInputError("subject", "SMS_SUBJECT", "A text message has no subject.")
		}
	case strings.ContainsAny(content.Subject, "\r\n"):
		subjectErr = apperror.NewInvalidInputError("subject", "MULTILINE_SUBJECT", "subject must be one line.")
	default:
		subjectErr = t.validateText("subject", content.Subject, apperror.MaxNameLength)
	}
	return errors.Join(subjectErr, t.validateText("body", content.Body, bodyLimit))
}

func (t *Template) validateText(field, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return apperror.NewInvalidInputError(field, "REQUIRED", "{field} must not be blank.", field)
	}
	for _, placeholder := range placeholderPattern.FindAllString(text, -1) {
		if !slices.Contains(t.Placeholders(), placeholder) {
			return apperror.NewInvalidInputError(field, "UNKNOWN_PLACEHOLDER",
				"{placeholder} is not a placeholder of this message. Use {allowed}.", placeholder, strings.Join(t.Placeholders(), ", "))
		}
	}
	return apperror.CheckText(field, text, limit)
}
