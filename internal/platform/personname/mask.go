// Package personname prepares a person's name for display to others.
package personname

import (
	"cmp"
	"strings"
	"unicode"
)

// Mask keeps the first letter of each word. A Chinese, Japanese or Korean name of three or more characters
// also keeps its last: Ada Example is A*** E***, 张三 is 张*, and 王小明 is 王*明.
func Mask(name string) string {
	words := strings.Fields(name)
	// Rosters pad a two-character name with a space, to align it with longer names.
	if joined := strings.Join(words, ""); !strings.ContainsFunc(joined, func(r rune) bool { return !isCJK(r) }) {
		letters := []rune(cmp.Or(joined, "*"))
		switch len(letters) {
		case 1:
			return "*"
		case 2:
			return string(letters[0]) + "*"
		}
		return string(letters[0]) + strings.Repeat("*", len(letters)-2) + string(letters[len(letters)-1])
	}
	for i, word := range words {
		words[i] = string([]rune(word)[0]) + "***"
	}
	return strings.Join(words, " ")
}

func isCJK(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana)
}
