package roster

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// maxCandidates bounds the entries with one key that are tested for a row.
	maxCandidates = 50
	// maxNameComparisons bounds the search for misspelt names, which is quadratic.
	maxNameComparisons = 1_000_000
)

// Person contains the values that identify a person who has no ID. Any but Name may be empty.
type Person struct {
	Name, Email, Phone string
	// Group is a department, a team or the like.
	Group string
}

// buildIdentity returns the name with the first of email, phone and group. Stored refs are derived
// from it, so its format must not change.
func (p Person) buildIdentity() string {
	return strings.ToLower(p.Name) + "\x00" + cmp.Or(strings.ToLower(p.Email), p.Phone, strings.ToLower(p.Group))
}

// countConflicts returns the number of details, other than the name, that both have and that differ.
func (p Person) countConflicts(other Person) (count int) {
	for _, pair := range [][2]string{{p.Email, other.Email}, {p.Phone, other.Phone}, {p.Group, other.Group}} {
		if pair[0] != "" && pair[1] != "" && !strings.EqualFold(pair[0], pair[1]) {
			count++
		}
	}
	return count
}

// Entry is a stored participant that a row may match.
type Entry struct {
	ID  int64
	Ref string
	Person
	IsExcluded bool
	// WasDrawn is true if the participant holds or has forfeited a seat.
	WasDrawn bool
	// IsRefFixed is true if a record depends on Ref, so that the entry cannot adopt the ID of a row.
	IsRefFixed bool
}

// Match is a row and the entry of the same person.
type Match struct {
	Row *Row
	// Entry is nil if the person is new.
	Entry *Entry
	// IsProposed is true if Row appears to correct Entry, but might be another person.
	IsProposed bool
	// Ref is the person's ref after the import. AssignRefs sets it.
	Ref string
}

// AdoptsID reports whether the ID in Row replaces the ref of Entry.
func (m Match) AdoptsID() bool {
	return m.Entry != nil && !m.Entry.IsRefFixed && !IsDerivedRef(m.Row.Ref) && m.Row.Ref != m.Entry.Ref
}

// IsDerivedRef reports whether ref was generated for a row without an ID.
func IsDerivedRef(ref string) bool { return strings.HasPrefix(ref, DerivedRefPrefix) }

type matcher struct {
	matches []Match
	// unmatched contains the entries that no row has matched so far.
	unmatched []*Entry
}

// MatchRows pairs each row with at most one of entries, which are in insertion order. It returns one
// Match for each row, and the entries that are left.
func MatchRows(rows []*Row, entries []*Entry) (matches []Match, unmatched []*Entry) {
	m := &matcher{matches: make([]Match, len(rows)), unmatched: slices.Clone(entries)}
	for i, row := range rows {
		m.matches[i].Row = row
	}
	m.matchCertainly()
	m.proposeCorrections()
	return m.matches, m.unmatched
}

func (m *matcher) matchCertainly() {
	getRef := func(ref string, _ Person) string { return ref }
	m.matchByKey(false, getRef, func(row *Row, _ *Entry) bool { return !IsDerivedRef(row.Ref) })

	// If a person was entered twice, the entry that was drawn must remain, or they could win again.
	slices.SortStableFunc(m.unmatched, func(a, b *Entry) int { return cmp.Compare(getDuplicateRank(a), getDuplicateRank(b)) })
	// A derived ref keeps the values of the first upload, so the current values take precedence over it.
	m.matchByKey(false, func(_ string, p Person) string {
		p.Name, p.Phone = trimListMarker(p.Name), trimDecimalSuffix(p.Phone)
		return p.buildIdentity()
	}, lacksID)
	m.matchByKey(false, getRef, lacksID)
}

func getDuplicateRank(entry *Entry) int {
	if entry.WasDrawn && entry.Email != "" {
		return 0
	}
	return 1
}

// proposeCorrections pairs rows and entries that differ in one identifying value, in order of
// decreasing confidence.
func (m *matcher) proposeCorrections() {
	isUploadedAgain := slices.ContainsFunc(m.matches, func(match Match) bool { return match.Entry != nil })
	getEmail := func(_ string, p Person) string {
		if !strings.Contains(p.Email, "@") {
			return ""
		}
		return strings.ToLower(p.Email)
	}
	m.matchByKey(true, getEmail, func(row *Row, entry *Entry) bool { return strings.EqualFold(row.Name, entry.Name) })
	m.matchByKey(true, getEmail, lacksID)
	m.matchByKey(true, func(_ string, p Person) string { return sortWords(p.Name) }, func(row *Row, entry *Entry) bool {
		return lacksID(row, entry) && row.GetPerson().countConflicts(entry.Person) <= 1
	})
	hasSameDetails := func(row *Row, entry *Entry) bool {
		return lacksID(row, entry) && row.GetPerson().countConflicts(entry.Person) == 0
	}
	m.matchByKey(true, func(_ string, p Person) string { return p.Phone }, hasSameDetails)
	m.proposeSimilarNames(isUploadedAgain, hasSameDetails)
}

// lacksID reports whether row or entry has no ID. Two different IDs are two people.
func lacksID(row *Row, entry *Entry) bool { return IsDerivedRef(row.Ref) || IsDerivedRef(entry.Ref) }

// matchByKey pairs each unmatched row with the first unmatched entry that has the same non-empty key
// and satisfies isEligible.
func (m *matcher) matchByKey(isProposed bool, getKey func(ref string, p Person) string, isEligible func(*Row, *Entry) bool) {
	if len(m.unmatched) == 0 {
		return
	}
	indexesByKey := map[string][]int{}
	for i, entry := range m.unmatched {
		if key := getKey(entry.Ref, entry.Person); key != "" {
			indexesByKey[key] = append(indexesByKey[key], i)
		}
	}
	for i := range m.matches {
		match := &m.matches[i]
		if match.Entry != nil {
			continue
		}
		key := getKey(match.Row.Ref, match.Row.GetPerson())
		indexes := indexesByKey[key]
		found := slices.IndexFunc(indexes[:min(len(indexes), maxCandidates)], func(index int) bool { return isEligible(match.Row, m.unmatched[index]) })
		if found >= 0 {
			m.assignEntry(match, indexes[found], isProposed)
			copy(indexes[1:], indexes[:found])
			indexesByKey[key] = indexes[1:]
		}
	}
	m.compactUnmatched()
}

// proposeSimilarNames pairs each unmatched row with the eligible entry whose name is closest. One
// differing character in a short name suggests a correction only if isUploadedAgain.
func (m *matcher) proposeSimilarNames(isUploadedAgain bool, isEligible func(*Row, *Entry) bool) {
	var unmatchedRows []*Match
	for i := range m.matches {
		if m.matches[i].Entry == nil {
			unmatchedRows = append(unmatchedRows, &m.matches[i])
		}
	}
	if len(unmatchedRows)*len(m.unmatched) > maxNameComparisons {
		return
	}
	entryNames := make([]string, len(m.unmatched))
	for i, entry := range m.unmatched {
		entryNames[i] = strings.ToLower(entry.Name)
	}
	for _, match := range unmatchedRows {
		name := strings.ToLower(match.Row.Name)
		maxDistance := min(2, utf8.RuneCountInString(name)/4)
		if isUploadedAgain {
			maxDistance = max(maxDistance, 1)
		}
		bestIndex := -1
		for i, entry := range m.unmatched {
			if entry == nil || !isEligible(match.Row, entry) {
				continue
			}
			if distance := measureNameDistance(name, entryNames[i]); distance <= maxDistance {
				bestIndex, maxDistance = i, distance-1
			}
		}
		if bestIndex >= 0 {
			m.assignEntry(match, bestIndex, true)
		}
	}
	m.compactUnmatched()
}

// measureNameDistance returns the edit distance of two names, in which a last word that was added or
// removed counts as one edit. Only the first maxBytes of each are compared.
func measureNameDistance(a, b string) int {
	const maxBytes = 60
	if strings.HasPrefix(a, b+" ") || strings.HasPrefix(b, a+" ") {
		return 1
	}
	return levenshtein.ComputeDistance(a[:min(len(a), maxBytes)], b[:min(len(b), maxBytes)])
}

// sortWords returns a key that is equal for "Lee, Ann" and "Ann Lee".
func sortWords(name string) string {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(name, ",", " ")))
	slices.Sort(words)
	return strings.Join(words, " ")
}

// assignEntry moves m.unmatched[index] to match, leaving nil until compactUnmatched.
func (m *matcher) assignEntry(match *Match, index int, isProposed bool) {
	match.Entry, match.IsProposed, m.unmatched[index] = m.unmatched[index], isProposed, nil
}

func (m *matcher) compactUnmatched() {
	m.unmatched = slices.DeleteFunc(m.unmatched, func(entry *Entry) bool { return entry == nil })
}

// AssignRefs sets the Ref of each match. A corrected entry keeps the ref that was derived from its old
// values, so a new person with those values gets another.
func AssignRefs(matches []Match, entries []*Entry) {
	isTaken := make(map[string]bool, len(entries))
	for _, entry := range entries {
		isTaken[entry.Ref] = true
	}
	for i := range matches {
		match := &matches[i]
		if match.Entry != nil && !match.AdoptsID() {
			match.Ref = match.Entry.Ref
			continue
		}
		for match.Ref = match.Row.Ref; isTaken[match.Ref]; {
			match.Ref = deriveRef(match.Ref, 1)
		}
	}
}
