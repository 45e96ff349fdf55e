package sampling_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// web/tests/verify.spec.ts runs the same vectors against the /verify page's verifier.
func TestSharedVectors(t *testing.T) {
	var vectors []struct {
		Name, File string
		// Replacements are pairs of old and new text. Each applies to the first match in the compacted file.
		Replacements [][2]string
		// Error is a substring of the expected error, or empty for a valid receipt.
		Error  string
		Record int
	}
	require.NoError(t, json.Unmarshal(readFile(t, "testdata/vectors.json"), &vectors))
	require.NotEmpty(t, vectors)
	beaconKey := loadQuicknetKey(t)
	for _, vector := range vectors {
		t.Run(vector.Name, func(t *testing.T) {
			var compacted bytes.Buffer
			require.NoError(t, json.Compact(&compacted, readFile(t, "testdata/"+vector.File)))
			text := compacted.String()
			for _, replacement := range vector.Replacements {
				require.Contains(t, text, replacement[0])
				text = strings.Replace(text, replacement[0], replacement[1], 1)
			}
			err := parseAndVerify([]byte(text), beaconKey)
			if vector.Error == "" {
				assert.NoError(t, err)
				return
			}
			assert.ErrorContains(t, err, vector.Error)
			if vector.Record > 0 {
				assert.ErrorContains(t, err, fmt.Sprintf("record %d: ", vector.Record))
			}
		})
	}
}
