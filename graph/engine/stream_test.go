package engine

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/access/auth"
)

func TestStreamKeyByCaller(t *testing.T) {
	t.Parallel()
	otherMember := auth.Caller{MemberID: "bo", Roles: auth.RoleMember}
	otherHostKey := auth.Caller{KeyID: 3, Roles: auth.RoleHost}
	for _, test := range []struct {
		name          string
		field         string
		first, second auth.Caller
		expectedEqual bool
	}{
		{"public field, two members", "board", memberCaller, otherMember, true},
		{"public field, member and anonymous caller", "board", memberCaller, anonymousCaller, true},
		{"public field, member and staff", "board", memberCaller, hostKeyCaller, false},
		{"host field, two host keys", "hostBoard", hostKeyCaller, otherHostKey, true},
		{"host field, host key and member", "hostBoard", hostKeyCaller, memberCaller, false},
		{"member field, same member", "balanceChanged", memberCaller, memberCaller, true},
		{"member field, two members", "balanceChanged", memberCaller, otherMember, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			query := "subscription { " + test.field + " }"
			firstKey := mustPrepareOperation(t, test.first, query, "").BuildStreamKey()
			secondKey := mustPrepareOperation(t, test.second, query, "").BuildStreamKey()
			require.Equal(t, test.expectedEqual, firstKey == secondKey)
		})
	}
}

func TestStreamKeyIncludesVariables(t *testing.T) {
	t.Parallel()
	buildKey := func(variables string) StreamKey {
		return mustPrepareOperation(t, anonymousCaller, `subscription($id: ID) { board(id: $id) }`, variables).BuildStreamKey()
	}
	require.Equal(t, buildKey(`{"id": "1"}`), buildKey(`{"id": "1", "undeclared": 2}`))
	require.NotEqual(t, buildKey(`{"id": "1"}`), buildKey(`{"id": "2"}`))
}
