package idempotency

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCanonicalInputIgnoresFieldOrderAndOmittedFields(t *testing.T) {
	canonical, err := canonicalizeInput(struct {
		Title  string  `json:"title"`
		Added  *string `json:"added,omitempty"`
		Points int64   `json:"points"`
	}{Title: "Read", Points: 1<<53 + 1})
	require.NoError(t, err)
	encoded, err := json.Marshal(canonical)
	require.NoError(t, err)
	require.Equal(t, `{"points":9007199254740993,"title":"Read"}`, string(encoded))
}
