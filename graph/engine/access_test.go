package engine

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
)

func TestCheckAccess(t *testing.T) {
	t.Parallel()
	table := buildAccessTable(testSchema)
	for _, test := range []struct {
		name            string
		caller          auth.Caller
		field           string
		expectedCode    apperror.Code // Empty if access is allowed.
		expectedMessage string
	}{
		{"anonymous caller on a public field", anonymousCaller, "version", "", ""},
		{"anonymous caller on introspection", anonymousCaller, "__schema", "", ""},
		{"anonymous caller on a member field", anonymousCaller, "balance", apperror.Unauthenticated, "Query.balance needs a credential"},
		{"member on a member field", memberCaller, "balance", "", ""},
		{"member on a host field", memberCaller, "roster", apperror.Forbidden, "only to admins and HOST keys and READ_ONLY keys."},
		{"member on a field with no directive", memberCaller, "settings", apperror.Forbidden, "only to admins and READ_ONLY keys."},
		{"points key on a points field", pointsKeyCaller, "balance", "", ""},
		{"points key on a host field", pointsKeyCaller, "roster", apperror.Forbidden, "Query.roster"},
		{"host key on a host field", hostKeyCaller, "roster", "", ""},
		{"host key on a points field", hostKeyCaller, "balance", apperror.Forbidden, "only to admins and members and POINTS keys and READ_ONLY keys."},
		{"host key on a field with no directive", hostKeyCaller, "settings", apperror.Forbidden, "only to admins and READ_ONLY keys."},
		{"admin on a host field", adminCaller, "roster", "", ""},
		{"admin on a field with no directive", adminCaller, "settings", "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := table.checkAccess(test.caller, "Query", test.field)
			if test.expectedCode == "" {
				require.NoError(t, err)
				return
			}
			requireErrorResult(t, err, test.expectedCode, test.expectedMessage)
		})
	}
}

// A true result disables the per-field checks, so no restricted field may be overlooked.
func TestIsFullyAccessibleTo(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name     string
		caller   auth.Caller
		query    string
		expected bool
	}{
		{"public fields", anonymousCaller, `{ version node { id } }`, true},
		{"all fields allowed", memberCaller, `{ version balance }`, true},
		{"one field denied", memberCaller, `{ balance roster }`, false},
		{"denied field under an alias", memberCaller, `{ version: roster }`, false},
		{"denied field in an inline fragment", memberCaller, `{ ... on Query { roster } }`, false},
		{"denied field in a named fragment", memberCaller, `{ ...f } fragment f on Query { roster }`, false},
		{"interface field denied on one implementation", memberCaller, `{ contact { name } }`, false},
		{"interface field allowed on every implementation", hostKeyCaller, `{ contact { name } }`, true},
		{"admin", adminCaller, `{ balance roster settings }`, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			operation := mustPrepareOperation(t, test.caller, test.query, "")
			require.Equal(t, test.expected, operation.isFullyAccessibleTo(test.caller))
		})
	}
}
