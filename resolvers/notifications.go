package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/pubsub"
)

func (r queryResolver) NotificationSettings(ctx context.Context) (*notification.Settings, error) {
	return r.Notifier.GetSettings(ctx, r.DB)
}

func (r queryResolver) ChannelPauses(ctx context.Context) ([]notification.ChannelPause, error) {
	return r.Notifier.ListPauses(ctx)
}

func (r queryResolver) MessageTemplates(ctx context.Context) ([]notification.Template, error) {
	settings, err := r.Notifier.GetSettings(ctx, r.DB)
	if err != nil {
		return nil, err
	}
	return settings.Templates, nil
}

func (r mutationResolver) UpdateNotificationSettings(ctx context.Context, input notification.SettingsChange) (*model.UpdateNotificationSettingsPayload, error) {
	settings, err := r.Notifier.UpdateSettings(ctx, input)
	userErrors, err := splitUserErrors(err)
	return &model.UpdateNotificationSettingsPayload{NotificationSettings: settings, UserErrors: userErrors}, err
}

func (r mutationResolver) UpdateMessageTemplate(ctx context.Context, input model.UpdateMessageTemplateInput) (*model.MessageTemplatePayload, error) {
	return newTemplatePayload(r.Notifier.UpdateTemplate(ctx, input.TemplateID, notification.Message{Subject: input.Subject, Body: input.Body}))
}

func (r mutationResolver) ResetMessageTemplate(ctx context.Context, input model.ResetMessageTemplateInput) (*model.MessageTemplatePayload, error) {
	return newTemplatePayload(r.Notifier.ResetTemplate(ctx, input.TemplateID))
}

func newTemplatePayload(template *notification.Template, err error) (*model.MessageTemplatePayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.MessageTemplatePayload{Template: template, UserErrors: userErrors}, err
}

func (r mutationResolver) NotifyWinner(ctx context.Context, input model.NotifyWinnerInput) (*model.NotifyWinnerPayload, error) {
	notification, err := r.Notifier.NotifyWinner(ctx, parseRowID(input.WinnerID), input.Channel,
		idempotency.Request{Key: input.IdempotencyKey, Input: input})
	userErrors, err := splitUserErrors(err)
	return &model.NotifyWinnerPayload{Notification: notification, UserErrors: userErrors}, err
}

func (r winnerResolver) Notifications(ctx context.Context, winner *activity.Winner) ([]notification.Notification, error) {
	return loader.Load(ctx, "winner notifications", winner.ID, r.Notifier.LoadLatestByWinner)
}

type inboxResolver struct{ *Resolver }

func (r *Resolver) Inbox() generated.InboxResolver { return inboxResolver{r} }

func (memberResolver) Inbox(_ context.Context, m *member.Member) (*notification.Inbox, error) {
	return &notification.Inbox{ID: m.ID, Member: m.Number}, nil
}

func (r inboxResolver) UnreadCount(ctx context.Context, inbox *notification.Inbox) (int, error) {
	return r.loaders.unreadCounts.Load(ctx, inbox.Member, r.Notifier.CountUnread)
}

func (r inboxResolver) Messages(ctx context.Context, inbox *notification.Inbox, first int, after *string) (*notification.InboxPage, error) {
	loadRange := func(ctx context.Context, inboxRange notification.InboxRange) ([]*notification.InboxMessage, error) {
		return r.loaders.inboxMessages.Load(ctx, inboxRange, r.Notifier.LoadMessages)
	}
	return r.Notifier.ListMessages(ctx, inbox, pagination.Request{First: first, After: after}, loadRange)
}

func (r subscriptionResolver) Inbox(ctx context.Context, memberID *string) (<-chan *notification.Inbox, error) {
	id, err := auth.ResolveMemberID(ctx, memberID)
	if err != nil {
		return nil, err
	}
	return pubsub.FollowLatestValue(ctx, notification.InboxTopic(id), func(ctx context.Context) (*notification.Inbox, error) { return r.Notifier.GetInbox(ctx, id) }), nil
}

func (r mutationResolver) MarkInboxRead(ctx context.Context, input model.MarkInboxReadInput) (*model.MarkInboxReadPayload, error) {
	id, err := auth.ResolveMemberID(ctx, input.MemberID)
	if err != nil {
		return nil, err
	}
	var messageIDs []int64
	if input.MessageIds != nil {
		messageIDs = make([]int64, len(input.MessageIds))
		for i, id := range input.MessageIds {
			messageIDs[i] = parseRowID(id)
		}
	}
	inbox, err := r.Notifier.MarkRead(ctx, id, messageIDs)
	return &model.MarkInboxReadPayload{Inbox: inbox}, err
}
