// Package messaging_test tests notifications and webhooks against fake providers on the loopback interface.
package messaging_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

type vars = fixture.Vars

// site is a server that is configured to use a fake SMTP server and a fake Twilio API.
type site struct {
	*fixture.Server
	t     *testing.T
	admin *fixture.Client
	mail  *fixture.MailServer
	sms   *fixture.FakeTwilio
}

func startSite(t *testing.T, flags ...string) *site {
	return startSiteWithMail(t, fixture.StartMailServer(t), flags...)
}

func startSiteWithMail(t *testing.T, mail *fixture.MailServer, flags ...string) *site {
	s := &site{t: t, mail: mail, sms: fixture.StartFakeTwilio(t)}
	s.Server = fixture.StartServer(t, slices.Concat(fixture.GetMailFlags(s.mail.Addr), s.sms.Flags, []string{"--webhook-allow-private"}, flags)...)
	s.admin = s.NewAdminClient()
	return s
}

func (s *site) updateSettings(settings vars) {
	s.admin.MustExecute(`mutation($input: UpdateNotificationSettingsInput!) { updateNotificationSettings(input: $input) { userErrors { code } } }`,
		vars{"input": settings})
}

// win is the only seat of an activity.
type win struct {
	*site
	activity   *fixture.Activity
	drawID, id string
}

// drawWinner creates an activity whose only participant is participant, and draws them.
func (s *site) drawWinner(participant vars, rehearsal bool) win {
	s.t.Helper()
	participant["ref"] = "e1"
	activity := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}, ExtraInput: fmt.Sprint("rehearsal: ", rehearsal)})
	draw := activity.AddParticipants(participant).Publish().Draw(0, "count: 1")
	return win{site: s, activity: activity, drawID: draw.Get("id").String(), id: draw.Get("winners.0.id").String()}
}

// waitForNotification waits until field of the notification on channel equals value, and returns the notification.
func (w win) waitForNotification(channel, field, value string) (notification gjson.Result) {
	w.t.Helper()
	fixture.WaitUntil(w.t, channel+" to have "+field+" "+value, func() bool {
		draw := w.activity.QueryDraw(w.drawID, "winners { notifications { channel occasion state detail cause { reason parameters { value } } attempts sentAt } }")
		notification = draw.Get(`winners.0.notifications.#(channel=="` + channel + `")`)
		return notification.Get(field).String() == value
	})
	return notification
}

func (w win) forfeitWin() {
	w.admin.MustMutatef("forfeitWin", "", `winnerId: %q, reason: "Absent"`, w.id)
}

func (w win) voidDraw() {
	w.admin.MustMutatef("voidDraw", "", `drawId: %q, reason: "Wrong list"`, w.drawID)
}

func (w win) resendNotification(channel string) fixture.Reply {
	return w.admin.Mutatef("notifyWinner", "notification { state }", "winnerId: %q, channel: %s", w.id, channel)
}

func (s *site) listDeadLetters() []gjson.Result {
	return s.admin.MustExecute(`{ deadLetters { nodes { id queue kind reason attempts origin payload replayable } } }`).Get("deadLetters.nodes").Array()
}

func (s *site) replayDeadLetter(deadLetter gjson.Result) {
	s.admin.MustMutatef("replayDeadLetter", "", `deadLetterId: %q`, deadLetter.Get("id"))
}

func (s *site) queryInt(query string) (value int) {
	s.t.Helper()
	database := s.OpenDB()
	defer database.Close()
	require.NoError(s.t, database.QueryRow(s.t.Context(), query).Scan(&value))
	return value
}

func (s *site) signIn(memberID string) {
	s.NewMemberClient(memberID).MustMutate("signIn", "", "")
}
