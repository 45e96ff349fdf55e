package app

import (
	"luckyday/internal/messaging/notification"
	"luckyday/internal/messaging/webhook"
)

type messaging struct {
	notifier  *notification.Notifier
	webhooks  *webhook.Store
	scheduler *webhook.Scheduler
}

func newMessaging(p *platform, loyalty *loyalty) (*messaging, error) {
	mailer, err := p.flags.newMailer()
	if err != nil {
		return nil, err
	}
	if mailer != nil {
		p.addCloser(mailer.Close)
	}
	smsSender, err := p.flags.newSMSSender()
	if err != nil {
		return nil, err
	}
	metrics := notification.NewMetrics(p.metrics)
	notifier := notification.New(notification.Config{
		DB: p.db, Settings: p.settings, Members: loyalty.members, Hub: p.hub, Outbox: p.outbox, PublicURL: p.publicURL,
		Mailer: mailer, SMSSender: smsSender, Log: p.log, Metrics: metrics,
	})
	webhooks := webhook.NewStore(p.db, p.settings, p.outbox, notifier, metrics, p.flags.WebhookAllowPrivate)
	p.addCloser(webhooks.Close)
	scheduler := &webhook.Scheduler{Webhooks: webhooks, Members: loyalty.members, Rules: loyalty.rules, Ledger: loyalty.ledger}
	return &messaging{notifier: notifier, webhooks: webhooks, scheduler: scheduler}, nil
}
