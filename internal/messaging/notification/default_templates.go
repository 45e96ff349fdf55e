package notification

// newDefaultTemplates returns a new copy of the default templates. Those for members omit {name}, because
// a member's display name is optional.
func newDefaultTemplates() []Template {
	return []Template{
		{
			Occasion: OccasionWin, Channel: ChannelEmail, Language: English, Subject: "You won {prize} in {activity}",
			Body: "Congratulations, {name}!\n\nYou won {prize} ({tier}) in {activity}.\n\nClaim your prize here:\n{link}\n\n" +
				"Keep this link to yourself: whoever has it can claim the prize.\n",
		},
		{
			Occasion: OccasionWin, Channel: ChannelEmail, Language: Chinese, Subject: "恭喜您在「{activity}」中获得{prize}",
			Body: "{name}，恭喜您！\n\n您在「{activity}」中获得{tier}：{prize}。\n\n请通过以下链接领奖：\n{link}\n\n任何人凭此链接均可领奖，请勿转发。\n",
		},
		{Occasion: OccasionWin, Channel: ChannelSMS, Language: English, Body: "{name}, you won {prize} in {activity}. Claim it: {link}"},
		{Occasion: OccasionWin, Channel: ChannelSMS, Language: Chinese, Body: "{name}，恭喜您在「{activity}」中获得{prize}。领奖链接：{link}"},
		{Occasion: OccasionWin, Channel: ChannelSMS, Language: English, LinkFree: true, Body: "{name}, you won {prize} in {activity}. Contact the organiser to claim it."},
		{Occasion: OccasionWin, Channel: ChannelSMS, Language: Chinese, LinkFree: true, Body: "{name}，恭喜您在「{activity}」中获得{prize}。请联系主办方领奖。"},
		{Occasion: OccasionWin, Channel: ChannelInbox, Language: English, Subject: "You won {prize}", Body: "You won {prize} ({tier}) in {activity}. Congratulations!"},
		{Occasion: OccasionWin, Channel: ChannelInbox, Language: Chinese, Subject: "恭喜您获得{prize}", Body: "您在「{activity}」中获得{tier}：{prize}。"},
		{
			Occasion: OccasionWinVoided, Channel: ChannelEmail, Language: English, Subject: "Correction: a draw in {activity} was voided",
			Body: "Dear {name},\n\nWe told you that you had won {prize} ({tier}) in {activity}. That draw was voided, so its result no longer counts. We are sorry.\n\n" +
				"A win in any other draw is not affected, and has its own message.\n",
		},
		{
			Occasion: OccasionWinVoided, Channel: ChannelEmail, Language: Chinese, Subject: "更正：「{activity}」的一轮抽奖已作废",
			Body: "{name}，您好：\n\n此前通知您在「{activity}」中获得{tier}：{prize}。该轮抽奖已作废，结果不再有效，非常抱歉。\n\n其他轮次的中奖不受影响，并会单独通知。\n",
		},
		{
			Occasion: OccasionWinVoided, Channel: ChannelSMS, Language: English,
			Body: "{name}, sorry: the draw in which you won {prize} in {activity} was voided. Other draws are not affected.",
		},
		{Occasion: OccasionWinVoided, Channel: ChannelSMS, Language: Chinese, Body: "{name}，很抱歉，您在「{activity}」中获得{prize}的那轮抽奖已作废，其他轮次不受影响。"},
		{
			Occasion: OccasionWinVoided, Channel: ChannelInbox, Language: English, Subject: "Correction: a draw was voided",
			Body: "The draw in which you won {prize} ({tier}) in {activity} was voided, so its result no longer counts. Other draws are not affected.",
		},
		{
			Occasion: OccasionWinVoided, Channel: ChannelInbox, Language: Chinese, Subject: "更正：抽奖已作废",
			Body: "您在「{activity}」中获得{tier}（{prize}）的那轮抽奖已作废，结果不再有效。其他轮次不受影响。",
		},
		{
			Occasion: OccasionStreakReminder, Channel: ChannelEmail, Language: English, Subject: "Your {streak}-day streak ends tonight",
			Body: "Sign in before {deadline} to keep your {streak}-day streak going.\n\n{link}\n\nYou asked for these reminders, and can turn them off in your profile.\n",
		},
		{
			Occasion: OccasionStreakReminder, Channel: ChannelEmail, Language: Chinese, Subject: "您的 {streak} 天连续签到今晚即将中断",
			Body: "您已连续签到 {streak} 天，请在 {deadline} 前完成今天的签到。\n\n{link}\n\n如不再需要提醒，可在个人资料中关闭。\n",
		},
		{Occasion: OccasionStreakReminder, Channel: ChannelSMS, Language: English, Body: "Your {streak}-day streak ends at {deadline}. Sign in to keep it: {link}"},
		{Occasion: OccasionStreakReminder, Channel: ChannelSMS, Language: Chinese, Body: "您已连续签到 {streak} 天，请在 {deadline} 前签到，以免中断：{link}"},
		{Occasion: OccasionStreakReminder, Channel: ChannelSMS, Language: English, LinkFree: true, Body: "Your {streak}-day streak ends at {deadline}. Sign in to keep it."},
		{Occasion: OccasionStreakReminder, Channel: ChannelSMS, Language: Chinese, LinkFree: true, Body: "您已连续签到 {streak} 天，请在 {deadline} 前签到，以免中断。"},
		{
			Occasion: OccasionStreakReminder, Channel: ChannelInbox, Language: English, Subject: "Your streak ends tonight",
			Body: "Sign in before {deadline} to keep your {streak}-day streak going.",
		},
		{
			Occasion: OccasionStreakReminder, Channel: ChannelInbox, Language: Chinese, Subject: "连续签到今晚即将中断",
			Body: "您已连续签到 {streak} 天，请在 {deadline} 前完成今天的签到。",
		},
		{Occasion: OccasionAward, Channel: ChannelEmail, Language: English, Subject: "You received {prize}", Body: "You received {prize} ({source}).\n\nSee it among your rewards:\n{link}\n"},
		{Occasion: OccasionAward, Channel: ChannelEmail, Language: Chinese, Subject: "您获得了{prize}", Body: "您获得了{prize}。\n\n请在“我的奖励”中查看：\n{link}\n"},
		{Occasion: OccasionAward, Channel: ChannelInbox, Language: English, Subject: "You received {prize}", Body: "You received {prize} ({source}). See it among your rewards."},
		{Occasion: OccasionAward, Channel: ChannelInbox, Language: Chinese, Subject: "您获得了{prize}", Body: "您获得了{prize}，请在“我的奖励”中查看。"},
		{Occasion: OccasionCodeReady, Channel: ChannelEmail, Language: English, Subject: "Your code for {prize} is ready", Body: "Your code for {prize} is among your rewards:\n{link}\n"},
		{Occasion: OccasionCodeReady, Channel: ChannelEmail, Language: Chinese, Subject: "{prize}的兑换码已到账", Body: "{prize}的兑换码已到账，请在“我的奖励”中查看：\n{link}\n"},
		{Occasion: OccasionCodeReady, Channel: ChannelInbox, Language: English, Subject: "Your code for {prize} is ready", Body: "Your code for {prize} is among your rewards."},
		{Occasion: OccasionCodeReady, Channel: ChannelInbox, Language: Chinese, Subject: "{prize}的兑换码已到账", Body: "{prize}的兑换码已到账，请在“我的奖励”中查看。"},
		{
			Occasion: OccasionOrderCancelled, Channel: ChannelInbox, Language: English,
			Subject: "Your order was cancelled", Body: "Your order of {item} was cancelled. Points returned: {points}.",
		},
		{Occasion: OccasionOrderCancelled, Channel: ChannelInbox, Language: Chinese, Subject: "订单已取消", Body: "您兑换的{item}已取消，{points} 积分已退还。"},
	}
}
