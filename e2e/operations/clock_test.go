package operations_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestSetClockAppliesToEveryInstance(t *testing.T) {
	t.Parallel()
	first := fixture.StartServer(t)
	second := first.StartInstance()
	second.NewClient("").MustExecute(`{ site { now } }`)

	first.SetClock("2031-05-06T07:08:09+02:00")

	require.Equal(t, "2031-05-06T05:08:09Z", second.NewClient("").MustExecute(`{ site { now } }`).Get("site.now").String())
}

func TestNonSandboxSiteRejectsSetClock(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--sandbox=false")

	require.Equal(t, "FORBIDDEN", server.NewAdminClient().Execute(`mutation { setClock(input: {}) { now } }`).Code())
	_, err := server.RunCommand("serve", "--sandbox=true")
	require.ErrorContains(t, err, "can never become a sandbox")
}
