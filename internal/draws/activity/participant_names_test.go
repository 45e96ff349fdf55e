package activity

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFoldName(t *testing.T) {
	for name, test := range map[string]struct {
		a, b        string
		expectEqual bool
	}{
		"case":               {"Ada Example", "ADA example", true},
		"whitespace":         {"张三", "张\u3000三", true},
		"punctuation":        {"Mary-Jane O'Neil", "Mary Jane O’Neil", true},
		"full-width":         {"Ａｄａ", "Ada", true},
		"combining accent":   {"E\u0301mile", "Émile", true},
		"missing accent":     {"Emile", "Émile", true},
		"stacked accents":    {"Nguyen Duc", "Nguyễn Đức", true},
		"letter with stroke": {"Lukasz Soren", "Łukasz Søren", true},
		"kana voicing mark":  {"かとう", "がとう", false},
		"different order":    {"Ada Example", "Example Ada", false},
		"different numbers":  {"Guest 1", "Guest 2", false},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.expectEqual, FoldName(test.a) == FoldName(test.b))
		})
	}
}
