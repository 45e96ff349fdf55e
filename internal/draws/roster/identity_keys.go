package roster

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Identity keys recognize the row of an erased person whose ref differs from the row's, because the person was
// corrected or the file has gained or lost a column. Their hashes are stored, so the format must not change.

// noContactPrefix marks the details of a person without an email or a phone, whom a row with either may still name.
const noContactPrefix = "\x00"

// ListIdentityKeys returns the keys of the rows that name a participant. Any of attributes may be a row's group.
func ListIdentityKeys(ref string, p Person, attributes map[string]string) (keys []string) {
	groups := slices.Collect(maps.Values(attributes))
	details := append([]string{"", p.Email, p.Phone}, groups...)
	if p.Email == "" && p.Phone == "" {
		if len(groups) == 0 {
			groups = []string{""}
		}
		for _, group := range groups {
			details = append(details, noContactPrefix+group)
		}
	}
	for _, detail := range details {
		keys = append(keys, buildIdentityKey(p.Name, detail, false))
		if IsDerivedRef(ref) { // Two different IDs are two people.
			keys = append(keys, buildIdentityKey(p.Name, detail, true))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

// ListIdentityKeys returns keys, of which one is among those of the participant whom the row names.
func (r *Row) ListIdentityKeys() (keys []string) {
	p := r.GetPerson()
	details := []string{cmp.Or(p.Email, p.Phone, p.Group), noContactPrefix + p.Group, noContactPrefix}
	if p.Phone != "" {
		details = append(details, p.Phone)
	}
	for _, detail := range details {
		keys = append(keys, buildIdentityKey(p.Name, detail, !IsDerivedRef(r.Ref)))
	}
	return keys
}

func buildIdentityKey(name, detail string, rowHasID bool) string {
	// deriveRef's occurrences start at 1, so neither variant equals a ref.
	variant := 0
	if rowHasID {
		variant = -1
	}
	return deriveRef(strings.ToLower(name+"\x00"+detail), variant)
}
