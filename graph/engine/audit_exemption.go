package engine

import (
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
)

// isRoutineBackendCall reports whether field is a call that a backend makes on its members' behalf. An
// audit entry for each would bury the actions of staff. The ledger or the timeline names the API key
// that gave points or freezes.
func (x *execution) isRoutineBackendCall(field *ast.Field) bool {
	switch field.Name {
	case "grantPoints", "spendPoints", "refundPoints", "reversePoints", "reportTaskProgress", "claimTaskReward", "redeem", "spin":
		return x.caller.KeyID != 0
	case "grantFreezes", "updateProfile", "setTimeZone":
		return x.caller.Roles&auth.RoleCheckIns != 0
	}
	return false
}
