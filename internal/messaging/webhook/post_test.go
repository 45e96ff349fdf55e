package webhook

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestParseRetryAfter(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)
	for header, expected := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "120": 2 * time.Minute, "99999999999999999999": maxRetryAfter,
		"Mon, 01 Mar 2027 10:30:00 GMT": 30 * time.Minute, "Mon, 01 Mar 2027 09:00:00 GMT": 0, "Wed, 01 Mar 2028 10:00:00 GMT": maxRetryAfter,
	} {
		assert.Equal(t, expected, parseRetryAfter(header, now), header)
	}
}
