package entry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRosterDoesNotOverwriteAGuestWhoTypedItsRef(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	joinKey, guest := a.configureJoining("asks: [REF]"), a.NewClient("")
	guest.RequireSuccess(joinActivity(guest, joinKey, "bo", `name: "Bo", ref: "e7"`))
	guest.RequireSuccess(joinActivity(guest, joinKey, "zoe", `name: "zoe ray", ref: "E8"`))
	guest.RequireSuccess(joinActivity(guest, joinKey, "cy", `name: "Cy", ref: "E9"`))
	getHeldName := func(device string) string {
		return joinActivity(guest, joinKey, device, "").Get("data.*.entry.name").String()
	}

	a.mustImportRoster("id,name\nE7,Ann Lee\nE8,Zoë Ray\n", "")
	assert.JSONEq(t, `[["Bo", true], ["Zoë Ray", true], ["Cy", true], ["Ann Lee", false]]`, a.listParticipantFields("name,present"))
	assert.Equal(t, "Bo", getHeldName("bo"))
	assert.Equal(t, "Zoë Ray", getHeldName("zoe"), "the same person keeps one entry")

	a.drawWinners(1)
	assert.Contains(t, a.admin.RequireUserError(a.importRoster("id,name\nE9,Di\n", ""), "IDS_TAKEN"), `"Cy"`)
	assert.Equal(t, "Cy", getHeldName("cy"))
	a.RequireHealthy()
}

func TestRosterJoinIgnoresAccentsAndRefCase(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster("id,name\naB12Cd,José Núñez\n2,Lê An\n3,Lệ An\n", "")
	joinKey, guest := a.configureJoining("mode: ROSTER"), a.NewClient("")
	getJoinedName := func(device int, input string) string {
		return guest.RequireSuccess(joinActivity(guest, joinKey, device, input)).Get("*.entry.name").String()
	}
	assert.Equal(t, "José Núñez", getJoinedName(0, `name: "jose nunez", ref: "AB12CD"`))

	a.configureJoining("asks: []")
	assert.Equal(t, "NOT_ON_ROSTER", joinActivity(guest, joinKey, 1, `name: "Le An"`).Code(), "two people match")
	assert.Equal(t, "Lệ An", getJoinedName(1, `name: "lệ an"`))
}

func TestOpenListTreatsAPhoneWithAndWithoutCountryCodeAsOne(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	joinKey := a.configureJoining("asks: [PHONE]")
	for device, test := range []struct{ phone, expectedCode string }{
		{"+86 138 0013 8000", ""},
		{"13800138000", "ALREADY_JOINED"},
		{"13900138000", ""},
		{"020 7946 0000", ""},
		{"+44 20 7946 0000", "ALREADY_JOINED"},
		{"+1 555 010 0199", ""},
		{"+91 555 010 0199", ""},
	} {
		assert.Equal(t, test.expectedCode, joinActivity(a.NewClient(""), joinKey, device, `name: "Ann", phone: "`+test.phone+`"`).Code(), test.phone)
	}
}
