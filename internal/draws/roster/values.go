package roster

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"luckyday/internal/loyalty/member"
)

var (
	// integerPattern matches 2, 2.0 and 2,00, but not 2.000, which means two thousand in many locales.
	integerPattern = regexp.MustCompile(`^\+?(\d{1,9})([.,]00?)?$`)
	// floatPhonePattern matches a phone number that was exported as a float, as in 13800000001.0.
	floatPhonePattern = regexp.MustCompile(`^(\d+)\.00?$`)

	// emptyPlaceholders are cell values that mean "no value", as for a missing email or phone.
	emptyPlaceholders = []string{"", "-", "--", "—", "/", "n/a", "na", "#n/a", "none", "null", "无", "無", "暂无"}
)

func parseWeight(text string) (int, bool) {
	match := integerPattern.FindStringSubmatch(width.Fold.String(text))
	if match == nil {
		return 1, false
	}
	weight, _ := strconv.Atoi(match[1]) // Cannot overflow: match[1] has at most nine digits.
	return max(weight, 1), weight > 0
}

func trimDecimalSuffix(phone string) string {
	if !strings.HasSuffix(phone, ".0") && !strings.HasSuffix(phone, ".00") {
		return phone
	}
	return floatPhonePattern.ReplaceAllString(phone, "$1")
}

// isValidEmail reports whether text is one address, with a dot in its domain.
func isValidEmail(text string) bool {
	return strings.LastIndex(text, ".") > strings.LastIndex(text, "@") && member.CheckEmail(text) == nil
}

// isPlausibleName reports whether text has a letter, and cannot be an ID, a number or an address.
func isPlausibleName(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsAny(text, "@0123456789")
}

func parseOptional(text string) *string {
	if slices.Contains(emptyPlaceholders, strings.ToLower(text)) {
		return nil
	}
	return &text
}

// joinName returns the full name. Han and Hangul names have the family name first, with no space.
func joinName(givenName, familyName string) string {
	isOtherScript := func(r rune) bool { return !unicode.In(r, unicode.Han, unicode.Hangul) }
	if !strings.ContainsFunc(familyName+givenName, isOtherScript) {
		return familyName + givenName
	}
	return strings.TrimSpace(givenName + " " + familyName)
}
