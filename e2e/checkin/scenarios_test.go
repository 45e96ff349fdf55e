package checkin_test

import "testing"

func TestDayBoundaries(t *testing.T) {
	runScenarios(t, map[string]func(*testMember){
		"a new member has zero values": func(m *testMember) {
			m.setClock("2030-01-03").assertFields(fieldValues{"balance": 0, "current": 0, "endsAt": "", "timeZone": "UTC", "month": "..o", "todayPays": 10})
		},
		"a day pays once, and ends at midnight": func(m *testMember) {
			m.setClock("2030-01-10 00:00").signIn().setClock("2030-01-10 23:59").requireCode("ALREADY_SIGNED_IN", "signIn", "")
			m.assertFields(fieldValues{"balance": 10, "todayPays": 0}).setClock("2030-01-11 00:00").signIn().assertFields(fieldValues{"current": 2, "balance": 20})
		},
		"the member's time zone determines the date": func(m *testMember) {
			m.setClock("2030-08-01 15:00").signInFromZone("America/Denver").setClock("2030-08-03 04:00").signIn()
			m.assertFields(fieldValues{"today": "2030-08-02", "current": 2, "timeZone": "America/Denver"})
		},
		"a 23-hour day counts": func(m *testMember) {
			m.updateRules(`timeZone: "America/New_York"`).setClock("2030-03-10 04:59").signIn().setClock("2030-03-11 03:59").signIn()
			m.assertFields(fieldValues{"today": "2030-03-10", "current": 2, "nextDayStartsAt": "2030-03-11T04:00:00Z"})
		},
		"a 25-hour day counts once": func(m *testMember) {
			m.updateRules(`timeZone: "America/New_York"`).setClock("2030-11-03 04:10").signIn()
			m.setClock("2030-11-04 04:50").requireCode("ALREADY_SIGNED_IN", "signIn", "").assertFields(fieldValues{"nextDayStartsAt": "2030-11-04T05:00:00Z"})
		},
		"a day ends at dayStartHour": func(m *testMember) {
			m.updateRules(`timeZone: "Asia/Kolkata", dayStartHour: 5`).signInOnDates("2030-02-01").setClock("2030-02-02 23:29").signIn()
			m.assertFields(fieldValues{"today": "2030-02-02", "current": 2, "nextDayStartsAt": "2030-02-02T23:30:00Z"})
		},
		"a date that the time zone skipped is excused": func(m *testMember) {
			m.setClock("2011-12-29 22:00").signInFromZone("Pacific/Apia").setClock("2011-12-30 22:00").signIn().assertFields(fieldValues{"today": "2011-12-31", "current": 2})
		},
		"a streak expires without a write": func(m *testMember) {
			m.signInOnDates("2030-04-07").setClock("2030-04-08 23:59").assertFields(fieldValues{"current": 1, "endsAt": "2030-04-09T00:00:00Z"})
			m.setClock("2030-04-09 00:00").assertFields(fieldValues{"current": 0, "thisMonth": 0, "longest": 1})
		},
		"a streak continues across a year boundary": func(m *testMember) {
			m.signInOnDates("2030-12-30", "2030-12-31").setClock("2031-01-01").assertFields(fieldValues{"current": 2, "thisMonth": 0})
			m.signIn().assertFields(fieldValues{"current": 3, "thisMonth": 1})
		},
		"a missed first day of a month ends the streak": func(m *testMember) {
			m.setClock("2030-05-02").importDates(listDates("2030-04-11", "2030-04-30")...).signIn().assertFields(fieldValues{"current": 1, "longest": 20, "total": 21})
		},
		"an unusable time zone is rejected by setTimeZone and ignored by signIn": func(m *testMember) {
			m.updateRules(`timeZone: "Europe/Paris"`).setClock("2030-01-01").signInFromZone("Etc/Unknown").assertFields(fieldValues{"timeZone": "Europe/Paris"})
			m.mustMutate("setTimeZone", `timeZone: "Europe/Oslo"`)
			for i, zone := range []string{"Mars/Olympus", "Local", "", "localtime", "../UTC", "+00:00"} {
				m.setClock(listDates("2030-01-02", "2030-01-07")[i]).requireCode("INVALID_INPUT", "setTimeZone", "timeZone: %q", zone).signInFromZone(zone)
			}
			m.assertFields(fieldValues{"current": 7, "timeZone": "Europe/Oslo"})
		},
	})
}

func TestRewards(t *testing.T) {
	runScenarios(t, map[string]func(*testMember){
		"a streak reward is paid once a month": func(m *testMember) {
			m.signInOnDates("2030-03-01", "2030-03-02").setClock("2030-03-03").assertFields(fieldValues{"todayPays": 30, "nextReward.daysToGo": 1})
			m.signInOnDates("2030-03-03", "2030-03-05", "2030-03-06", "2030-03-07")
			m.assertFields(fieldValues{"balance": 80, "nextReward.days": 7, "nextReward.daysToGo": 4, "nextReward.date": "2030-03-11"})
		},
		"MONTH scope restarts the reward count each month": func(m *testMember) {
			m.signInOnDates("2030-06-29", "2030-06-30").assertFields(fieldValues{"nextReward.date": "2030-07-03", "nextReward.daysToGo": 3})
			m.signInOnDates("2030-07-01").assertFields(fieldValues{"balance": 30}).signInOnDates("2030-07-02", "2030-07-03").assertFields(fieldValues{"balance": 70})
		},
		"UNBROKEN scope pays each reward only once": func(m *testMember) {
			m.updateRules(`rewardScope: UNBROKEN`).signInOnDates("2030-06-29", "2030-06-30", "2030-07-01").assertFields(fieldValues{"balance": 50})
			m.signInOnDates("2033-01-01", "2033-01-02", "2033-01-03").assertFields(fieldValues{"balance": 80})
		},
		"changing rewardScope does not repeat a reward": func(m *testMember) {
			m.signInOnDates("2030-06-01", "2030-06-02", "2030-06-03").updateRules(`rewardScope: UNBROKEN`)
			m.signInOnDates("2030-06-05", "2030-06-06", "2030-06-07").assertFields(fieldValues{"balance": 80})
		},
		"fullMonthPoints is added to the other rewards": func(m *testMember) {
			m.updateRules(`streakRewards: [{days: 29, points: 7}]`).setClock("2032-02-29").importDates(listDates("2032-02-01", "2032-02-28")...)
			m.assertFields(fieldValues{"balance": 0, "todayPays": 317}).signIn().assertFields(fieldValues{"balance": 317})
		},
		"dailyRewards cycles while the streak continues": func(m *testMember) {
			m.updateRules(`dailyRewards: [1, 10, 100], streakRewards: []`).signInOnDates(listDates("2030-09-01", "2030-09-04")...)
			m.assertFields(fieldValues{"balance": 112, "current": 4, "cycleDay": 1, "nextReward": ""})
			m.setClock("2030-09-05").assertFields(fieldValues{"cycleDay": 2, "todayPays": 10}).setClock("2030-09-06").assertFields(fieldValues{"cycleDay": 1, "todayPays": 1})
		},
		"imported days count, pay no points and do not overwrite signed days": func(m *testMember) {
			m.setClock("2030-10-06").importDates(listDates("2030-10-02", "2030-10-05")...).signIn().importDates(listDates("2030-10-01", "2030-10-06")...)
			m.assertFields(fieldValues{"balance": 10, "current": 6, "total": 6, "month": "IIIIIS"})
		},
	})
}

func TestMakeUps(t *testing.T) {
	const makeUp = "retroactiveSignIn"
	runScenarios(t, map[string]func(*testMember){
		"merging two streaks pays the reward for the combined length": func(m *testMember) {
			m.signInOnDates("2030-03-01", "2030-03-02", "2030-03-04", "2030-03-05", "2030-03-06", "2030-03-07").buyMakeUp("2030-03-03")
			m.assertFields(fieldValues{"balance": 110, "lifetimePoints": 130, "current": 7, "month": "SSRSSSS"})
		},
		"prices increase up to the limit and reset each month": func(m *testMember) {
			m.setClock("2030-05-20").adjustPoints(500).buyMakeUp("2030-05-01").assertFields(fieldValues{"retroactivePrice": 40}).buyMakeUp("2030-05-03").buyMakeUp("2030-05-05")
			m.requireCode("RETROACTIVE_LIMIT_REACHED", makeUp, `date: "2030-05-07"`).assertFields(fieldValues{"balance": 360, "retroactivePrice": "", "retroactiveRemaining": 0})
			m.setClock("2030-06-02").assertFields(fieldValues{"retroactivePrice": 20}).setClock("2031-05-20").assertFields(fieldValues{"retroactiveRemaining": 3})
		},
		"each rejection has its error code and costs no points": func(m *testMember) {
			m.signInOnDates("2030-07-04").setClock("2030-07-05").requireCode("DATE_NOT_IN_PAST", makeUp, `date: "2030-07-05"`)
			m.requireCode("DATE_OUTSIDE_WINDOW", makeUp, `date: "2030-06-30"`).requireCode("ALREADY_SIGNED_IN", makeUp, `date: "2030-07-04"`)
			m.requireCode("INSUFFICIENT_POINTS", makeUp, `date: "2030-07-03"`).assertFields(fieldValues{"balance": 10, "retroactiveRemaining": 3})
		},
		"a reward cannot pay for the make-up that earns it": func(m *testMember) {
			m.setClock("2030-07-05").importDates("2030-07-01", "2030-07-03").requireCode("INSUFFICIENT_POINTS", makeUp, `date: "2030-07-02"`)
		},
		"last month's day uses this month's limit and completes its own month": func(m *testMember) {
			m.updateRules(`retroactiveWindowDays: 3`).setClock("2031-01-03").importDates(listDates("2030-12-01", "2030-12-30")...).adjustPoints(20)
			m.buyMakeUp("2030-12-31").assertFields(fieldValues{"balance": 300, "retroactiveRemaining": 2})
			m.requireCode("DATE_OUTSIDE_WINDOW", makeUp, `date: "2030-12-30"`)
		},
		"a repair is free, uses no make-up and is limited to the past year": func(m *testMember) {
			m.signInOnDates("2030-01-01", "2030-01-03").setClock("2031-01-02").mustMutate("repairDay", `date: "2030-01-02", reason: "Outage"`)
			m.assertFields(fieldValues{"balance": 40, "longest": 3, "retroactiveRemaining": 3})
			m.requireCode("DATE_OUTSIDE_WINDOW", "repairDay", `date: "2029-12-31", reason: "Outage"`)
			m.requireCode("INVALID_INPUT", "repairDay", `date: "2030-06-01", reason: " "`)
		},
	})
}

func TestTimeZoneChanges(t *testing.T) {
	runScenarios(t, map[string]func(*testMember){
		"moving west does not repeat a date": func(m *testMember) {
			m.setClock("2030-02-09 16:00").signInFromZone("Asia/Seoul").requireCode("ALREADY_SIGNED_IN", "signIn", `timeZone: "Asia/Dubai"`)
			m.assertFields(fieldValues{"today": "2030-02-10", "timeZone": "Asia/Dubai", "nextDayStartsAt": "2030-02-10T20:00:00Z"})
		},
		"moving west preserves a streak of consecutive dates": func(m *testMember) {
			m.setClock("2030-02-01 01:00").signInFromZone("Asia/Seoul").setClock("2030-02-02 20:00").signInFromZone("America/Lima").assertFields(fieldValues{"month": "SS", "current": 2})
		},
		"moving east excuses the day that the change ends": func(m *testMember) {
			m.setClock("2030-02-01 20:00").signInFromZone("Pacific/Honolulu").setClock("2030-02-02 19:00").signInFromZone("Pacific/Auckland")
			m.assertFields(fieldValues{"month": "SZS", "current": 2})
		},
		"changes before the first sign-in are unlimited and mark no day": func(m *testMember) {
			m.setClock("2030-02-01")
			for _, zone := range []string{"Pacific/Auckland", "UTC", "Pacific/Auckland", "UTC", "Pacific/Auckland"} {
				m.mustMutate("setTimeZone", "timeZone: %q", zone)
			}
			m.assertFields(fieldValues{"month": ".o"})
		},
		"only two changes in 30 days may alter the date": func(m *testMember) {
			const east, west = `timeZone: "Pacific/Auckland"`, `timeZone: "UTC"`
			m.signInOnDates("2030-06-01").mustMutate("signIn", east).mustMutate("setTimeZone", west).signInOnDates("2030-06-03").mustMutate("signIn", east).mustMutate("setTimeZone", west)
			m.setClock("2030-06-05").requireCode("TIME_ZONE_CHANGE_LIMIT", "setTimeZone", east).mustMutate("signIn", east)
			m.assertFields(fieldValues{"today": "2030-06-05", "timeZone": "UTC", "current": 5})
			m.setClock("2030-06-30").requireCode("TIME_ZONE_CHANGE_LIMIT", "setTimeZone", east).setClock("2030-07-01").mustMutate("setTimeZone", east)
		},
	})
}

func TestFreezesAndRestDays(t *testing.T) {
	runScenarios(t, map[string]func(*testMember){
		"each freeze covers one day": func(m *testMember) {
			m.signInOnDates("2030-04-01").grantFreezes(9).assertFields(fieldValues{"freezes": 2, "endsAt": "2030-04-05T00:00:00Z"})
			m.setClock("2030-04-03").assertFields(fieldValues{"month": "SFo", "current": 1, "freezes": 1})
			m.signInOnDates("2030-04-03", "2030-04-06").assertFields(fieldValues{"month": "SFSF.S", "current": 1, "longest": 2, "freezes": 0})
		},
		"a freeze is not consumed without a streak": func(m *testMember) {
			m.setClock("2030-04-01").grantFreezes(1).signInOnDates("2030-04-04").assertFields(fieldValues{"month": "...S", "freezes": 1})
		},
		"a freeze does not apply retroactively": func(m *testMember) {
			m.signInOnDates("2030-04-01").setClock("2030-04-03").grantFreezes(1).assertFields(fieldValues{"month": "S.o", "current": 0, "freezes": 1})
		},
		"a frozen day can be bought, and the freeze stays spent": func(m *testMember) {
			m.signInOnDates("2030-04-01").grantFreezes(1).signInOnDates("2030-04-03").buyMakeUp("2030-04-02")
			m.assertFields(fieldValues{"month": "SRS", "freezes": 0, "balance": 20})
		},
		"freezes are bought once for each key": func(m *testMember) {
			m.requireCode("INSUFFICIENT_POINTS", "buyFreeze", `idempotencyKey: "a"`).adjustPoints(350)
			m.mustMutate("buyFreeze", `idempotencyKey: "a"`).mustMutate("buyFreeze", `idempotencyKey: "a"`).assertFields(fieldValues{"freezes": 1, "balance": 250})
			m.mustMutate("buyFreeze", `idempotencyKey: "b"`).requireCode("FREEZE_LIMIT_REACHED", "buyFreeze", `idempotencyKey: "c"`)
			m.updateRules(`freezePrice: 0`).requireCode("FREEZES_NOT_FOR_SALE", "buyFreeze", `idempotencyKey: "c"`).assertFields(fieldValues{"balance": 150})
		},
		"freezes are granted once for each key": func(m *testMember) {
			m.mustMutate("grantFreezes", `count: 1, idempotencyKey: "k"`).mustMutate("grantFreezes", `count: 1, idempotencyKey: "k"`)
			m.requireCode("IDEMPOTENCY_KEY_REUSED", "grantFreezes", `count: 2, idempotencyKey: "k"`)
			m.requireCode("INVALID_INPUT", "grantFreezes", `count: -1, idempotencyKey: "n"`).assertFields(fieldValues{"freezes": 1})
		},
		"freezes are earned along a streak": func(m *testMember) {
			m.updateRules(`freezeEveryDays: 2`).signInOnDates(listDates("2030-04-01", "2030-04-03")...).assertFields(fieldValues{"freezes": 1})
			m.signInOnDates(listDates("2030-04-04", "2030-04-06")...).assertFields(fieldValues{"freezes": 2})
		},
		"rest days must be in the future and within restDaysPerYear": func(m *testMember) {
			m.updateRules(`restDaysPerYear: 3`).signInOnDates("2030-08-01").grantFreezes(1)
			m.requireCode("DATE_NOT_IN_FUTURE", "bookRestDays", `from: "2030-08-01", to: "2030-08-02"`)
			m.requireCode("REST_DAY_LIMIT_REACHED", "bookRestDays", `from: "2030-08-02", to: "2030-08-05"`)
			m.mustMutate("bookRestDays", `from: "2030-08-02", to: "2030-08-04"`).mustMutate("cancelRestDays", `from: "2030-08-04", to: "2030-08-09"`)
			m.signInOnDates("2030-08-04").assertFields(fieldValues{"month": "SZZS", "current": 2, "freezes": 1, "restDaysRemaining": 1})
		},
		"restWeekdays also apply after an earlier make-up or import": func(m *testMember) {
			m.updateRules(`restWeekdays: [SATURDAY, SUNDAY]`).signInOnDates("2030-07-15").adjustPoints(10).buyMakeUp("2030-07-12")
			m.importDates(listDates("2030-07-08", "2030-07-11")...).importDates("2030-07-05").assertFields(fieldValues{"month": "....IZZIIIIRZZS", "current": 7})
		},
	})
}

func TestRuleChanges(t *testing.T) {
	runScenarios(t, map[string]func(*testMember){
		"a site time zone further east preserves the streak": func(m *testMember) {
			m.signInOnDates("2030-05-01").setClock("2030-05-02").updateRules(`timeZone: "Pacific/Auckland"`).setClock("2030-05-03 06:00").signIn()
			m.assertFields(fieldValues{"month": "SZS", "current": 2})
		},
		"the original deadline applies if a change makes it earlier": func(m *testMember) {
			m.signInOnDates("2030-05-01").updateRules(`timeZone: "Asia/Tokyo"`).adjustPoints(1).setClock("2030-05-02 23:00").signIn()
			m.assertFields(fieldValues{"month": "SZS", "current": 2})
		},
		"a change does not extend the original deadline": func(m *testMember) {
			m.signInOnDates("2030-05-01").updateRules(`timeZone: "Asia/Tokyo"`).setClock("2030-05-03 00:00").assertFields(fieldValues{"month": "S.o", "current": 0})
		},
		"a later dayStartHour does not repeat a date": func(m *testMember) {
			m.setClock("2030-05-02 01:00").signIn().updateRules(`dayStartHour: 6`).requireCode("ALREADY_SIGNED_IN", "signIn", "")
			m.assertFields(fieldValues{"today": "2030-05-02", "nextDayStartsAt": "2030-05-03T06:00:00Z"})
		},
		"an earlier dayStartHour preserves the streak in the member's time zone": func(m *testMember) {
			m.updateRules(`dayStartHour: 6`).setClock("2030-05-01 03:00").signInFromZone("Asia/Tokyo").setClock("2030-05-02 17:00").updateRules(`dayStartHour: 0`)
			m.signIn().assertFields(fieldValues{"month": "SZS", "current": 2})
		},
		"an expired streak is not restored": func(m *testMember) {
			m.signInOnDates("2030-05-01").setClock("2030-05-04").updateRules(`timeZone: "Pacific/Auckland"`).signIn().assertFields(fieldValues{"current": 1})
		},
		"past rest weekdays stay excused": func(m *testMember) {
			m.updateRules(`restWeekdays: [SATURDAY, SUNDAY]`).signInOnDates("2030-02-01").setClock("2030-02-04").updateRules(`restWeekdays: []`).signIn()
			m.assertFields(fieldValues{"month": "SZZS", "current": 2})
		},
		"the newest rules apply when the sandbox clock is set back": func(m *testMember) {
			m.signInOnDates("2030-05-01").setClock("2035-01-01").updateRules(`timeZone: "Europe/Paris", signInPoints: 7`).signInOnDates("2030-05-02")
			m.assertFields(fieldValues{"balance": 17, "current": 2, "timeZone": "Europe/Paris"})
		},
	})
}
