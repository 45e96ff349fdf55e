package branding

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestContrastMatchesWCAGReferenceValues(t *testing.T) {
	t.Parallel()
	require.InDelta(t, 21, computeContrast(black, white), 0.01)
	require.InDelta(t, 4.54, computeContrast(white, rgb{0x76, 0x76, 0x76}), 0.01)
	require.InDelta(t, 8.59, computeContrast(rgb{0, 0, 0xff}, white), 0.01)
}

func TestEveryPaletteIsReadable(t *testing.T) {
	t.Parallel()
	mustParse := func(text string) rgb {
		color, isValid := parseColor(text)
		require.True(t, isValid, text)
		return color
	}
	for value := range 0x1000 {
		color := fmt.Sprintf("#%03x", value)
		palette := NewPalette(color)
		require.GreaterOrEqual(t, computeContrast(mustParse(palette.Header), mustParse(palette.HeaderText)), 4.5, color)
		require.GreaterOrEqual(t, computeContrast(mustParse(palette.LightAccent), white), 6.0, color)
		require.GreaterOrEqual(t, computeContrast(mustParse(palette.DarkAccent), darkBackground), 6.0, color)
	}
}

func TestPaletteKeepsAReadableColor(t *testing.T) {
	t.Parallel()
	require.Equal(t, "#5b34d6", NewPalette("#5B34D6").LightAccent)
	require.Equal(t, "#ffdd00", NewPalette("#fd0").DarkAccent)
	require.Equal(t, "#ffffff", NewPalette("#e03131").HeaderText, "white is preferred, although black has more contrast")
}

func TestInvalidColorHasNoPalette(t *testing.T) {
	t.Parallel()
	for _, color := range []string{"", "#", "red", "5b34d6", "#5b34d", "#5b34d6ff", "#ggg", "#红", "#fff;}"} {
		require.Nil(t, NewPalette(color), color)
	}
}
