package app

import (
	"context"
	"os"

	"luckyday/db/local"
	"luckyday/internal/access/auth"
	"luckyday/internal/admin/demo"
)

type demoCommand struct{}

func (demoCommand) Run(in *invocation) error {
	dir, err := os.MkdirTemp("", "luckyday-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	webhookReceiver, err := demo.StartWebhookReceiver()
	if err != nil {
		return err
	}
	defer webhookReceiver.Close()
	mailReceiver, err := demo.StartMailReceiver()
	if err != nil {
		return err
	}
	defer mailReceiver.Close()

	// The environment may describe a real site. The demo must not connect to that site's servers, nor
	// print a token that it would accept.
	f := in.flags
	f.DatabaseURL, f.RedisURL, f.KafkaBrokers, f.JWTSecret = "", "", "", ""
	f.TwilioAccountSID, f.TwilioAuthToken, f.TwilioFrom = "", "", ""
	f.SMTPURL, f.MailFrom = "smtp+plain://"+mailReceiver.Addr, "prizes@example.com"
	f.DataDir, f.Role, f.Sandbox, f.StaffRateLimit, f.WebhookAllowPrivate = dir, roleAll, true, 0, true
	return in.runServer(func(ctx context.Context, config local.Config) (*local.Postgres, error) {
		config.Ephemeral = true
		return local.StartServer(ctx, config)
	}, func(ctx context.Context, a *app) (string, error) {
		return prepareDemo(ctx, a, "http://"+webhookReceiver.Addr)
	})
}

func prepareDemo(ctx context.Context, a *app, webhookURL string) (string, error) {
	// An admin who is also the visitor can try every example in the playground.
	adminToken, err := auth.MintToken(a.getJWTSecret(), demo.MemberID, true, linkLifetime)
	if err != nil {
		return "", err
	}
	visitorToken, err := auth.MintToken(a.getJWTSecret(), demo.MemberID, false, linkLifetime)
	if err != nil {
		return "", err
	}
	sample, err := demo.Seed(ctx, formatLocalURL(a.flags.Listen), adminToken, webhookURL)
	if err != nil {
		return "", err
	}
	return a.formatLinks(
		"Sign in", "/me#token="+visitorToken,
		"Widgets", "/widgets#token="+visitorToken,
		"Board", "/board/"+sample.BoardKey,
		"Draw", "/remote/"+sample.ActivityID+"#token="+sample.HostKey,
		"Join", "/join/"+sample.JoinKey,
		"Claim", "/claim/"+sample.ClaimToken,
		"Receipt", "/receipts/"+sample.BoardKey,
		"Verify", "/verify",
		"Console", "/admin#token="+adminToken,
		"Help desk", "/admin#token="+sample.SupportKey,
		"Playground", "/playground#token="+adminToken,
	) + "Open Board and Draw side by side to draw a prize. All of it is sample data, which Ctrl-C deletes.\n" +
		"Email to one winner fails on purpose, so that the console has a dead letter.\n", nil
}
