package wheelproof_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/wheelproof"
)

func readTestdata(t *testing.T, name string) []byte {
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return content
}

// The /verify page's verifier is tested against the same vectors.
func TestSharedVectors(t *testing.T) {
	var vectors []struct {
		Name, File string
		// Replacements are pairs of old and new text. Each applies to the first match in the compacted file.
		Replacements [][2]string
		// Code is empty for a valid receipt.
		Code wheelproof.Check
	}
	require.NoError(t, json.Unmarshal(readTestdata(t, "vectors.json"), &vectors))
	require.NotEmpty(t, vectors)
	for _, vector := range vectors {
		t.Run(vector.Name, func(t *testing.T) {
			var compacted bytes.Buffer
			require.NoError(t, json.Compact(&compacted, readTestdata(t, vector.File)))
			text := compacted.String()
			for _, replacement := range vector.Replacements {
				require.Contains(t, text, replacement[0])
				text = strings.Replace(text, replacement[0], replacement[1], 1)
			}
			receipt, err := wheelproof.ParseReceipt([]byte(text))
			if err == nil {
				err = receipt.Verify()
			}
			if vector.Code == "" {
				require.NoError(t, err)
				return
			}
			var failure *wheelproof.Error
			require.ErrorAs(t, err, &failure)
			assert.Equal(t, vector.Code, failure.Check, failure)
		})
	}
}

func TestTicketMatchesTheSpecification(t *testing.T) {
	var salt [32]byte
	for i := range salt {
		salt[i] = byte(i)
	}
	assert.Equal(t, "4854a66302f0e9a401c5df7b3f9c1eb1", sampling.ComputeTicket(salt[:], 3, "alice").String())
}

// Each case varies one input of the sample and fixes the others.
func TestSamplesFollowTheWeights(t *testing.T) {
	const sampleCount, totalWeight = 100_000, 1000
	// The 99.9th percentile of the chi-square distribution with 5 degrees of freedom.
	const maxChiSquare = 20.52
	weights := []int{1, 9, 40, 150, 300, 500}
	ticket, seed := sampling.Ticket{7}, wheelproof.Hash{1}
	for name, getInputs := range map[string]func(i int) (seed, nonce wheelproof.Hash){
		"number": func(i int) (_, _ wheelproof.Hash) { return seed, wheelproof.ComputeNonce(ticket, i, "key") },
		"key":    func(i int) (_, _ wheelproof.Hash) { return seed, wheelproof.ComputeNonce(ticket, 1, fmt.Sprint(i)) },
		"member": func(i int) (_, _ wheelproof.Hash) {
			return seed, wheelproof.ComputeNonce(sampling.ComputeTicket(seed[:], 1, fmt.Sprint(i)), 1, "key")
		},
		"seed": func(i int) (_, _ wheelproof.Hash) {
			return wheelproof.Hash{byte(i), byte(i >> 8), byte(i >> 16)}, wheelproof.ComputeNonce(ticket, 1, "key")
		},
	} {
		counts := make([]float64, len(weights))
		for i := range sampleCount {
			seed, nonce := getInputs(i)
			counts[wheelproof.SampleIndex(seed, nonce, weights)]++
		}
		chiSquare := 0.0
		for i, weight := range weights {
			expected := float64(sampleCount * weight / totalWeight)
			chiSquare += (counts[i] - expected) * (counts[i] - expected) / expected
		}
		assert.Less(t, chiSquare, maxChiSquare, "varying %s: %v", name, counts)
		assert.Positive(t, slices.Min(counts), name)
	}
}
