package registration

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
)

// The length limits of Request.DeviceKey.
const (
	MinDeviceKeyLength = 20
	MaxDeviceKeyLength = 200
)

// minPhoneSuffixLength is the number of trailing digits that two phone numbers must share when only one has a
// country code. The index participant_guest_phone depends on it.
const minPhoneSuffixLength = 8

const maxCountryCodeLength = 3

// Request is the form input of a join page.
type Request struct {
	JoinKey, DeviceKey      string
	Name, Ref, Email, Phone string
}

// normalize applies Unicode and whitespace normalization to the fields, and rejects values that cannot be
// stored.
func (r *Request) normalize() error {
	r.Name = norm.NFC.String(strings.Join(strings.Fields(r.Name), " "))
	for _, detail := range []*string{&r.Ref, &r.Email, &r.Phone} {
		*detail = strings.TrimSpace(norm.NFKC.String(*detail))
	}
	if len(r.DeviceKey) < MinDeviceKeyLength || len(r.DeviceKey) > MaxDeviceKeyLength {
		return apperror.NewInvalidInputError("deviceKey", "INVALID_DEVICE_KEY",
			"deviceKey must be a random secret of {min} to {max} characters.", MinDeviceKeyLength, MaxDeviceKeyLength)
	}
	return errors.Join(apperror.CheckText("name", r.Name, apperror.MaxNameLength), apperror.CheckText("ref", r.Ref, apperror.MaxNameLength))
}

// validateDetails clears the details that s does not require, and returns a user error for each required
// detail that is missing or invalid.
func (r *Request) validateDetails(s *Settings) error {
	validationErrs := []error{apperror.CheckName("name", r.Name)}
	validateDetail := func(detail Detail, text *string, validate func(string) error) {
		if s.requiresDetail(detail) {
			validationErrs = append(validationErrs, validate(*text))
		} else {
			*text = ""
		}
	}
	validateDetail(DetailRef, &r.Ref, func(ref string) error { return apperror.CheckName("ref", ref) })
	validateDetail(DetailEmail, &r.Email, member.CheckEmail)
	validateDetail(DetailPhone, &r.Phone, member.CheckPhone)
	return errors.Join(validationErrs...)
}

// deriveRef returns the request's ref on an open list. The first non-empty of Ref, Email and Phone determines
// it, so that a person joins only once. Ref is upper-cased, which also prevents collisions with reserved refs.
func (r *Request) deriveRef() string {
	identity := rand.Text()
	switch {
	case r.Ref != "":
		return strings.ToUpper(r.Ref)
	case r.Email != "":
		identity = strings.ToLower(r.Email)
	case r.Phone != "":
		identity = normalizePhone(r.Phone)
	}
	hash := sha256.Sum256([]byte(identity))
	return activity.GuestRefPrefix + hex.EncodeToString(hash[:10])
}

// isIdentifiedByPhone reports whether deriveRef uses Phone.
func (r *Request) isIdentifiedByPhone() bool { return r.Ref == "" && r.Email == "" && r.Phone != "" }

// matchesCandidate reports whether every non-empty detail of r matches candidate. The caller compares the
// names.
func (r *Request) matchesCandidate(candidate *rosterCandidate) bool {
	return (r.Ref == "" || strings.EqualFold(r.Ref, candidate.Ref)) &&
		(r.Email == "" || strings.EqualFold(r.Email, candidate.Email)) &&
		(r.Phone == "" || isSamePhone(r.Phone, candidate.Phone))
}

// isSamePhone reports whether a and b are equal, or differ only by a country code that one of them omits.
func isSamePhone(a, b string) bool {
	// The (0) of +44 (0)20 is dialled only without the country code.
	a, b = strings.Replace(a, "(0)", "", 1), strings.Replace(b, "(0)", "", 1)
	if len(normalizePhone(a)) < len(normalizePhone(b)) {
		a, b = b, a
	}
	nationalDigits := normalizePhone(b)
	prefix, isSuffix := strings.CutSuffix(normalizePhone(a), nationalDigits)
	if !isSuffix || prefix == "" {
		return isSuffix && nationalDigits != ""
	}
	return len(strings.TrimSuffix(prefix, "0")) <= maxCountryCodeLength && len(nationalDigits) >= minPhoneSuffixLength && !strings.HasPrefix(b, "+")
}

// getPhoneSuffix returns the trailing digits that all forms of phone share.
func getPhoneSuffix(phone string) string {
	digits := normalizePhone(phone)
	return digits[max(len(digits)-minPhoneSuffixLength, 0):]
}

// normalizePhone returns the digits of phone, without leading zeros.
func normalizePhone(phone string) string {
	return strings.TrimLeft(strings.Join(strings.FieldsFunc(phone, func(r rune) bool { return r < '0' || r > '9' }), ""), "0")
}
