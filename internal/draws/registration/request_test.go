package registration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
)

// listErrorFields returns the field path of each user error in err.
func listErrorFields(t *testing.T, err error) (fields []string) {
	t.Helper()
	userErrors, err := apperror.SplitUserErrors(err)
	require.NoError(t, err)
	for _, userErr := range userErrors {
		fields = append(fields, strings.Join(userErr.Field, "."))
	}
	return fields
}

func TestIsSamePhone(t *testing.T) {
	for name, test := range map[string]struct {
		a, b     string
		expected bool
	}{
		"formatting":                {"(555) 010-0199", "5550100199", true},
		"country code on one side":  {"+86 138 0013 8000", "13800138000", true},
		"trunk prefix":              {"+44 20 7946 0000", "020 7946 0000", true},
		"equal short numbers":       {"1234", "1234", true},
		"suffix of eight digits":    {"+65 6123 4567", "61234567", true},
		"suffix of seven digits":    {"+65 6123 4567", "1234567", false},
		"different country codes":   {"+1 555 010 0199", "+7 555 010 0199", false},
		"country code is a suffix":  {"+91 555 010 0199", "+1 555 010 0199", false},
		"optional trunk prefix":     {"+44 (0)20 7946 0000", "+44 20 7946 0000", true},
		"no digits on either side":  {"", "-", false},
		"no digits on the one side": {"5550100199", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.expected, isSamePhone(test.a, test.b))
			assert.Equal(t, test.expected, isSamePhone(test.b, test.a))
		})
	}
}

func TestNormalize(t *testing.T) {
	request := Request{DeviceKey: strings.Repeat("k", MinDeviceKeyLength), Name: "  Ada \t Example ", Ref: " Ｅ１ ", Phone: "１２３"}
	require.NoError(t, request.normalize())
	assert.Equal(t, Request{DeviceKey: request.DeviceKey, Name: "Ada Example", Ref: "E1", Phone: "123"}, request)

	for _, length := range []int{MinDeviceKeyLength - 1, MaxDeviceKeyLength + 1} {
		request.DeviceKey = strings.Repeat("k", length)
		assert.Equal(t, []string{"deviceKey"}, listErrorFields(t, request.normalize()), "length %d", length)
	}
}

func TestValidateDetails(t *testing.T) {
	for name, test := range map[string]struct {
		required          []Detail
		request, expected Request
		expectedFields    []string
	}{
		"clears details that are not required": {
			required: []Detail{DetailRef},
			request:  Request{Name: "Ada", Ref: "E1", Email: "invalid", Phone: "invalid"},
			expected: Request{Name: "Ada", Ref: "E1"},
		},
		"reports every missing field": {
			required:       []Detail{DetailRef, DetailEmail, DetailPhone},
			expectedFields: []string{"name", "ref", "email", "phone"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.expectedFields, listErrorFields(t, test.request.validateDetails(&Settings{Asks: test.required})))
			assert.Equal(t, test.expected, test.request)
		})
	}
}

func TestDeriveRef(t *testing.T) {
	for name, test := range map[string]struct {
		a, b        Request
		expectEqual bool
	}{
		"ref ignores case":        {Request{Ref: "e1"}, Request{Ref: "E1"}, true},
		"ref precedes email":      {Request{Ref: "E1", Email: "a@example.com"}, Request{Ref: "E1", Email: "b@example.com"}, true},
		"email ignores case":      {Request{Email: "A@example.com"}, Request{Email: "a@example.com"}, true},
		"email precedes phone":    {Request{Email: "a@example.com", Phone: "123"}, Request{Email: "b@example.com", Phone: "123"}, false},
		"phone ignores format":    {Request{Phone: "555-0100"}, Request{Phone: "0555 0100"}, true},
		"name alone is not a key": {Request{Name: "Ada"}, Request{Name: "Ada"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.expectEqual, test.a.deriveRef() == test.b.deriveRef())
		})
	}
	t.Run("input cannot produce a reserved ref", func(t *testing.T) {
		for _, prefix := range activity.ReservedRefPrefixes() {
			request := Request{Ref: prefix + "1"}
			assert.NotContains(t, request.deriveRef(), prefix)
		}
	})
}
