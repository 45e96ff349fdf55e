package member

import (
	"context"
	"errors"
	"net/mail"
	"regexp"
	"strings"

	"golang.org/x/text/language"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// MaxDisplayNameLength is in characters.
const MaxDisplayNameLength = 60

var phonePattern = regexp.MustCompile(`^\+?[\d(][\d ().-]{3,30}$`)

// Profile holds the optional details that a member provides. An unset text field is empty.
type Profile struct {
	DisplayName string `json:"displayName"`
	Email       string `json:"email"`
	Phone       string `json:"phone"`
	// Language is a BCP 47 tag.
	Language string `json:"language"`
	// Reminders is the member's consent to notifications that a streak is about to end.
	Reminders bool `json:"reminders"`

	// editedFields has a bit for each of listTextFields that UpdateProfile has set or cleared.
	editedFields int16
	// claimsIssuedAt is the IssuedAt of the claims that last changed the profile.
	claimsIssuedAt int64
}

// listTextFields returns the fields in the order of editedFields, which is persisted.
func (p *Profile) listTextFields() [4]*string {
	return [...]*string{&p.DisplayName, &p.Email, &p.Phone, &p.Language}
}

// textFieldChecks validate the non-empty values of listTextFields.
var textFieldChecks = [...]func(string) error{checkDisplayName, CheckEmail, CheckPhone, checkLanguage}

func (p *Profile) isEdited(fieldIndex int) bool { return p.editedFields&(1<<fieldIndex) != 0 }

// HasChosenNameSQL is HasChosenName for a row of member.
const HasChosenNameSQL = `edited_fields & 1 = 1`

// HasChosenName reports whether UpdateProfile has set or cleared DisplayName.
func (p *Profile) HasChosenName() bool { return p.isEdited(0) }

// ProfileChange is a partial update of a Profile. A nil field leaves the current value unchanged.
type ProfileChange struct {
	MemberID                            *string
	DisplayName, Email, Phone, Language *string
	Reminders                           *bool
}

var updateProfiles = db.NewBulkUpdate("member",
	db.NewColumn("number", "bigint", func(m *Member) int64 { return m.Number }),
	db.NewColumn("display_name", "text", func(m *Member) string { return m.DisplayName }),
	db.NewColumn("email", "text", func(m *Member) string { return m.Email }),
	db.NewColumn("phone", "text", func(m *Member) string { return m.Phone }),
	db.NewColumn("language", "text", func(m *Member) string { return m.Language }),
	db.NewColumn("reminders", "boolean", func(m *Member) bool { return m.Reminders }),
	db.NewColumn("edited_fields", "smallint", func(m *Member) int16 { return m.editedFields }),
	db.NewColumn("claims_issued_at", "bigint", func(m *Member) int64 { return m.claimsIssuedAt }),
	db.NewColumn("is_search_indexed", "boolean", func(*Member) bool { return false }),
)

// UpdateProfile validates change and applies it to member id.
func (e *Executor) UpdateProfile(ctx context.Context, id string, change ProfileChange) (*Member, error) {
	return e.UpdateMember(ctx, id, func(m *LockedMember) error {
		profile := m.Profile
		var validationErrs []error
		for i, value := range []*string{change.DisplayName, change.Email, change.Phone, change.Language} {
			if value == nil {
				continue
			}
			text := strings.TrimSpace(*value)
			if text != "" {
				validationErrs = append(validationErrs, textFieldChecks[i](text))
			}
			*profile.listTextFields()[i] = text
			profile.editedFields |= 1 << i
		}
		optional.Assign(&profile.Reminders, change.Reminders)
		m.setProfile(profile)
		return errors.Join(validationErrs...)
	})
}

func checkDisplayName(name string) error {
	return apperror.CheckText("displayName", name, MaxDisplayNameLength)
}

// CheckEmail returns a user error unless email is a single address without a display name.
func CheckEmail(email string) error {
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return apperror.NewInvalidInputError("email", "INVALID_EMAIL", "email must be one address, such as name@example.com.")
	}
	return apperror.CheckText("email", email, apperror.MaxNameLength)
}

// CheckPhone returns a user error unless phone matches phonePattern.
func CheckPhone(phone string) error {
	if !phonePattern.MatchString(phone) {
		return apperror.NewInvalidInputError("phone", "INVALID_PHONE", "phone must be a number such as +1 202 555 0100.")
	}
	return nil
}

func checkLanguage(tag string) error {
	if _, err := language.Parse(tag); err != nil {
		return apperror.NewInvalidInputError("language", "INVALID_LANGUAGE", "language must be a BCP 47 tag such as en or zh-CN.")
	}
	return apperror.CheckText("language", tag, apperror.MaxNameLength)
}
