package web_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// valuePattern matches a page's placeholder or a fmt verb.
	valuePattern = regexp.MustCompile(`\{[\w:]+\}|%[dsvq]`)
	// noteCallPattern matches a call that stores a sentence, and captures its first string literal.
	noteCallPattern = regexp.MustCompile(`(?:AddNote|addEndOfDayNote|AddFreezes|applyClockChange|setWaitReason|draw\.cancel)\([^"\n]*"([^"]+)"`)
)

// src/shared/notes.ts recognizes a stored sentence by its English text, so the two must not diverge.
func TestNoteTemplatesMatchServerSource(t *testing.T) {
	source, templates := readServerSource(t), loadNoteTemplates(t)
	for _, template := range templates {
		for _, fragment := range valuePattern.Split(template, -1) {
			assert.True(t, strings.Contains(source, strings.TrimSuffix(fragment, ": ")), "the server does not write %q of %q", fragment, template)
		}
	}
	normalizedTemplates := valuePattern.ReplaceAllString(strings.Join(templates, "\n"), "{}")
	calls := noteCallPattern.FindAllStringSubmatch(source, -1)
	require.NotEmpty(t, calls)
	for _, call := range calls {
		sentence := valuePattern.ReplaceAllString(strings.TrimPrefix(call[1], "%s"), "{}")
		assert.True(t, strings.Contains(normalizedTemplates, sentence), "src/shared/notes has no wording for %q", call[1])
	}
}

func loadNoteTemplates(t *testing.T) (templates []string) {
	paths, err := filepath.Glob("src/shared/notes/*.json")
	require.NoError(t, err)
	for _, path := range paths {
		encoded, err := os.ReadFile(path)
		require.NoError(t, err)
		var wordings map[string]any
		require.NoError(t, json.Unmarshal(encoded, &wordings), path)
		for template := range wordings {
			templates = append(templates, template)
		}
	}
	return templates
}

func readServerSource(t *testing.T) string {
	var source strings.Builder
	require.NoError(t, filepath.WalkDir("../internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		content, err := os.ReadFile(path)
		source.Write(content)
		return err
	}))
	return source.String()
}
