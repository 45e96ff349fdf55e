package branding

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
)

const (
	// minTextContrast is WCAG's minimum. Black reaches it on every colour on which white does not.
	minTextContrast = 4.5
	// minAccentContrast is higher, so that an accent is also readable on its own tints.
	minAccentContrast = 6
)

// rgb holds the sRGB channels of a colour.
type rgb [3]byte

var (
	black = rgb{}
	white = rgb{0xff, 0xff, 0xff}
	// darkBackground is the lightest background that Palette.DarkAccent is meant for.
	darkBackground = rgb{0x24, 0x24, 0x24}
)

// Palette is a brand colour and the readable colours derived from it. Each has the form #rrggbb.
type Palette struct {
	// Header is the brand colour itself, and HeaderText is white if that is readable on it, or else black.
	Header, HeaderText string
	// LightAccent and DarkAccent are the colours of links and buttons on a light and on a dark background.
	LightAccent, DarkAccent string
}

// NewPalette returns the palette of color, or nil unless color has the form #rgb or #rrggbb.
func NewPalette(color string) *Palette {
	brand, isValid := parseColor(color)
	if !isValid {
		return nil
	}
	headerText := white
	if computeContrast(brand, white) < minTextContrast {
		headerText = black
	}
	return &Palette{
		Header: brand.String(), HeaderText: headerText.String(),
		LightAccent: brand.mixUntilReadable(black, white).String(), DarkAccent: brand.mixUntilReadable(white, darkBackground).String(),
	}
}

func parseColor(text string) (color rgb, isValid bool) {
	digits, hasPrefix := strings.CutPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if !hasPrefix || err != nil || len(channels) != len(color) {
		return color, false
	}
	return rgb(channels), true
}

func (c rgb) String() string { return fmt.Sprintf("#%x", c[:]) }

// mixUntilReadable mixes c with as little of target as gives minAccentContrast against background.
func (c rgb) mixUntilReadable(target, background rgb) rgb {
	mixed := c
	for percent := 1; percent <= 100 && computeContrast(mixed, background) < minAccentContrast; percent++ {
		for i := range mixed {
			mixed[i] = byte((int(c[i])*(100-percent) + int(target[i])*percent) / 100)
		}
	}
	return mixed
}

// computeContrast returns the WCAG 2 contrast ratio, from 1 to 21.
func computeContrast(a, b rgb) float64 {
	ratio := (a.computeLuminance() + 0.05) / (b.computeLuminance() + 0.05)
	return max(ratio, 1/ratio)
}

func (c rgb) computeLuminance() (luminance float64) {
	for i, weight := range [...]float64{0.2126, 0.7152, 0.0722} {
		if channel := float64(c[i]) / 255; channel <= 0.04045 {
			luminance += weight * channel / 12.92
		} else {
			luminance += weight * math.Pow((channel+0.055)/1.055, 2.4)
		}
	}
	return luminance
}
