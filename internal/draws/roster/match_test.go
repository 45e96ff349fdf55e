package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/internal/draws/roster"
)

func readRowPointers(t *testing.T, file string) (rows []*roster.Row) {
	parsed := mustRead(t, file, roster.Options{})
	for i := range parsed.Rows {
		rows = append(rows, &parsed.Rows[i])
	}
	return rows
}

// buildEntries returns the entries that importing file would store, with IDs from 1.
func buildEntries(t *testing.T, file string) (entries []*roster.Entry) {
	for i, row := range readRowPointers(t, file) {
		entries = append(entries, &roster.Entry{ID: int64(i + 1), Ref: row.Ref, Person: row.GetPerson()})
	}
	return entries
}

// formatMatches returns "new" or the entry's ID for each row, with "?" if the match is proposed.
func formatMatches(matches []roster.Match) string {
	var results []string
	for _, match := range matches {
		switch {
		case match.Entry == nil:
			results = append(results, "new")
		case match.IsProposed:
			results = append(results, fmt.Sprint(match.Entry.ID, "?"))
		default:
			results = append(results, fmt.Sprint(match.Entry.ID))
		}
	}
	return strings.Join(results, " ")
}

func TestMatchRows(t *testing.T) {
	t.Parallel()
	const contacts = "Name,Email,Team\nAnn Lee,ann@example.com,A\nBo,bo@example.com,A\n"
	for name, test := range map[string]struct{ stored, uploaded, expected string }{
		"reordered":           {contacts, "Name,Email\nBO,Bo@example.com\nAnn Lee,ann@example.com", "2 1"},
		"corrected name":      {contacts, "Name,Email\nRobert,bo@example.com", "2?"},
		"corrected email":     {contacts, "Name,Email,Team\nBo,bo@example.org,A", "2?"},
		"namesake":            {contacts, "Name,Email,Team\nBo,bo@example.com,A\nBo,bo2@example.com,A", "2 new"},
		"two details differ":  {contacts, "Name,Email,Team\nBo,bo2@example.com,B", "new"},
		"similar, new email":  {contacts, "Name,Email\nAnne Lee,anne@example.com", "new"},
		"ids added":           {contacts, "ID,Name,Email\n7,Bo,bo@example.com", "2"},
		"misspelt name":       {"Name\nJon Smith\nAnn", "Name\nJohn Smith\nAnn Lee\nZed", "1? 2? new"},
		"reversed name":       {"Name\nAnn Lee", "Name\n\"Lee, Ann\"", "1?"},
		"short name":          {"姓名\n张三\n李四", "姓名\n张山\n李四", "1? 2"},
		"unrelated short":     {"姓名\n张三\n李四", "姓名\n张山\n王五", "new new"},
		"same phone":          {"Name,Phone\nBo,555", "Name,Phone\nRobert,555", "1?"},
		"other id":            {"ID,Name\n1,Bo", "ID,Name\n2,Bo", "new"},
		"other id, one email": {"ID,Name,Email\n1,Bo,bo@example.com", "ID,Name,Email\n2,Bo,bo@example.com", "1?"},
		"stored list number":  {"Name,Team\n1. Bo,", "Name\nBo", "1"},
	} {
		matches, _ := roster.MatchRows(readRowPointers(t, test.uploaded), buildEntries(t, test.stored))
		assert.Equal(t, test.expected, formatMatches(matches), name)
	}
}

func TestNewPersonDoesNotTakeRefOfCorrectedEntry(t *testing.T) {
	t.Parallel()
	entries := buildEntries(t, "Name\nJon")
	entries[0].Name = "John"
	matches, _ := roster.MatchRows(readRowPointers(t, "Name\nJon\nJohn"), entries)
	roster.AssignRefs(matches, entries)
	assert.Equal(t, "new 1", formatMatches(matches))
	assert.Equal(t, entries[0].Ref, matches[1].Ref)
	assert.NotEqual(t, entries[0].Ref, matches[0].Ref)
}

func TestDrawnDuplicateRemainsMatched(t *testing.T) {
	t.Parallel()
	const file = "Name,Email\nBo,bo@example.com"
	entries := buildEntries(t, file)
	entries = append(entries, &roster.Entry{ID: 2, Ref: roster.DerivedRefPrefix + "second", Person: entries[0].Person, WasDrawn: true})
	matches, unmatched := roster.MatchRows(readRowPointers(t, file), entries)
	assert.Equal(t, "2", formatMatches(matches))
	assert.Equal(t, entries[:1], unmatched)
}

func TestDerivedRefFormatIsStable(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "roster:217349c2d2e55e66", readRowPointers(t, "Name,Email\nAnn,Ann@example.com")[0].Ref)
}
