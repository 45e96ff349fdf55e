package entry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRejectedJoinCreatesNoMember(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	joinKey := a.configureJoining("capacity: 1")
	require.Equal(t, "INVALID_INPUT", joinActivity(a.NewMemberClient("ann"), joinKey, 1, "").Code())
	require.Empty(t, joinActivity(a.NewMemberClient("bo"), joinKey, 2, `name: "Bo"`).Code())
	require.Equal(t, "JOINING_FULL", joinActivity(a.NewMemberClient("cy"), joinKey, 3, `name: "Cy"`).Code())

	assert.JSONEq(t, `[{"id": "bo", "entries": {"totalCount": 1}}]`,
		a.admin.MustExecute(`{ members { nodes { id entries { totalCount } } } }`).Get("members.nodes").Raw)
}
