package wheel_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpinNeverWinsFreezesPastTheMaximum(t *testing.T) {
	s := startSite(t)
	s.admin.MustMutate("updateRules", "", `maxFreezes: 3`)
	s.grantPoints("ada", 100)
	const freezesSlice = `{label: "Freezes", ` + heavyWeight + `, gift: {freezes: 2}}`
	wheelID := s.createWheel(`price: 10, slices: [` + freezesSlice + `, {label: "Freeze", weight: 1, gift: {freezes: 1}, fallback: true}]`)
	const paths = "spin.slice.label,spin.fallbackReason,memberWheel.soldOut"
	s.assertValues(s.mustSpin(wheelID, "ada"), paths, `["Freezes",null,false]`)
	s.assertValues(s.queryMemberWheel(wheelID, "ada", `slices { unavailableReason }`), "slices.#.unavailableReason", `[["FREEZE_LIMIT",null]]`)
	last := s.mustSpin(wheelID, "ada")
	s.assertValues(last, paths, `["Freeze","FREEZE_LIMIT",true]`)
	require.Equal(t, "SOLD_OUT", s.sendSpin(wheelID, "ada", "").Code(), "the member cannot hold the fallback's freeze either")
	s.assertValues(s.NewMemberClient("ada").MustExecute(`{ me { balance streak { freezes } } }`), "me.balance,me.streak.freezes", `[80,3]`)

	s.updateWheel(wheelID, `slices: [`+freezesSlice+`, `+emptyFallback+`]`)
	output, err := s.runVerify(queryReceipt(s.admin, last.Get("spin.id").String()))
	require.NoError(t, err)
	require.Contains(t, output, "had more freezes than the member could hold")
}
