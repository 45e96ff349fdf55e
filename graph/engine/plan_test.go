package engine

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/access/auth"
)

func TestOnlyAdminsAndSingleExportsHaveTheLongTimeout(t *testing.T) {
	t.Parallel()
	const exportQuery = `{ report { url } }`
	staffCaller := auth.Caller{KeyID: 3, Roles: auth.RoleReader}
	for _, test := range []struct {
		name, query string
		caller      auth.Caller
		isLong      bool
	}{
		{"admin", `{ version }`, adminCaller, true},
		{"staff", `{ version }`, staffCaller, false},
		{"one export", exportQuery, staffCaller, true},
		{"two exports", `{ a: report { url } b: report { url } }`, staffCaller, false},
		{"forbidden export", exportQuery, memberCaller, false},
	} {
		timeout := mustPrepareOperation(t, adminCaller, test.query, "").newExecution(test.caller).timeout
		require.Equal(t, test.isLong, timeout == adminOperationTimeout, test.name)
	}
}
