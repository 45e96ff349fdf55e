package activity

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// NormalizeName removes differences of case, character width, whitespace and punctuation, which vary between
// keyboards and rosters.
func NormalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// baseLetterReplacer covers the letters that Unicode does not decompose into a base letter and an accent.
var baseLetterReplacer = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe", "ς", "σ")

// FoldName is NormalizeName that also removes accents. It keeps the combining marks of scripts such as kana
// and Devanagari, where they form other letters.
func FoldName(name string) string {
	const firstDiacritic, lastDiacritic = '\u0300', '\u036f'
	return baseLetterReplacer.Replace(strings.Map(func(r rune) rune {
		if r >= firstDiacritic && r <= lastDiacritic {
			return -1
		}
		return r
	}, norm.NFD.String(NormalizeName(name))))
}
