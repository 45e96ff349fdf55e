package messaging_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (s *site) enrollMember(memberID, timeZone string, profile vars) {
	s.NewMemberClient(memberID).MustExecute(`mutation($zone: String!, $profile: UpdateProfileInput!) {
		setTimeZone(input: {timeZone: $zone}) { userErrors { code } }
		updateProfile(input: $profile) { userErrors { code } }
		signIn { userErrors { code } } }`, vars{"zone": timeZone, "profile": profile})
}

func (s *site) countInboxMessages(memberID string) int64 {
	return s.NewMemberClient(memberID).MustExecute(`{ me { inbox { messages { totalCount } } } }`).Get("me.inbox.messages.totalCount").Int()
}

func TestStreakReminderIsSentOnceToOptedInMembersAtRisk(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.StartInstance()
	s.updateSettings(vars{"sendFromSandbox": true})
	s.SetClock("2027-03-01T10:00:00Z")
	s.enrollMember("shanghai", "Asia/Shanghai", vars{"reminders": true, "email": "li@example.com", "phone": "+8613800138000", "language": "zh-CN"})
	s.enrollMember("london", "Europe/London", vars{"reminders": true, "phone": "+447700900123"})
	s.enrollMember("not opted in", "Asia/Shanghai", vars{"email": "no@example.com"})
	s.enrollMember("signed in again", "Asia/Shanghai", vars{"reminders": true})
	s.enrollMember("frozen", "Asia/Shanghai", vars{"reminders": true})
	s.admin.MustMutate("grantFreezes", "", `memberId: "frozen", count: 1, idempotencyKey: "k"`)
	s.SetClock("2027-03-02T10:00:00Z")
	s.signIn("signed in again")

	s.SetClock("2027-03-02T13:00:00Z") // 21:00 in Shanghai
	require.Equal(t, "您的 1 天连续签到今晚即将中断", s.mail.WaitForItems(t, 1)[0].Subject)
	s.WaitUntilIdle()
	require.Zero(t, s.countInboxMessages("london"))

	s.SetClock("2027-03-02T22:00:00Z")
	require.Contains(t, s.sms.WaitForItems(t, 1)[0].Get("Body"), "Your 1-day streak ends at 00:00.")
	s.WaitUntilIdle()
	for memberID, expectedCount := range map[string]int64{"shanghai": 1, "london": 1, "not opted in": 0, "signed in again": 0, "frozen": 0} {
		require.Equal(t, expectedCount, s.countInboxMessages(memberID), memberID)
	}
	s.mail.WaitForItems(t, 1)
	s.sms.WaitForItems(t, 1)
}

func TestPendingReminderIsDroppedAfterSignIn(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.updateSettings(vars{"sendFromSandbox": true, "reminderHours": 6})
	s.SetClock("2027-03-01T10:00:00Z")
	s.enrollMember("ada", "UTC", vars{"reminders": true, "email": "ada@example.com"})
	s.mail.SetRejectStatus(451)
	s.SetClock("2027-03-02T18:30:00Z")
	fixture.WaitUntil(t, "the reminder", func() bool { return s.countInboxMessages("ada") == 1 })
	database := s.OpenDB()
	fixture.WaitUntil(t, "the first email attempt", func() (attempted bool) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT attempts > 0 FROM notification WHERE channel = 'EMAIL'`).Scan(&attempted))
		return attempted
	})

	s.signIn("ada")
	s.mail.SetRejectStatus(0)
	s.WaitUntilIdle()
	require.Empty(t, s.mail.ListItems())
	require.Empty(t, s.listDeadLetters())
}
