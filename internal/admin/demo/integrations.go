package demo

import (
	"fmt"
	"net"
	"net/http"
)

// StartWebhookReceiver starts a loopback server that accepts every delivery. The caller must close it.
func StartWebhookReceiver() (*http.Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the sample webhook's receiver: %w", err)
	}
	server := &http.Server{Addr: listener.Addr().String(), Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}
	go func() { _ = server.Serve(listener) }() // A failure shows in the webhook's log.
	return server, nil
}

// addIntegrations adds API keys, and a webhook whose log fills as the visitor signs in, buys, spins and draws.
// It returns the key with the SUPPORT scope.
func (c *client) addIntegrations(webhookURL string) (supportKey string) {
	var payload struct{ Secret string }
	c.runMutation("createApiKey", "CreateApiKeyInput", object{"name": "Sample backend", "scopes": []string{"POINTS", "CHECK_INS"}}, "", nil)
	c.runMutation("createApiKey", "CreateApiKeyInput", object{"name": "Sample help desk", "scopes": []string{"SUPPORT"}}, "secret", &payload)
	c.runMutation("createWebhook", "CreateWebhookInput", object{
		"url": webhookURL, "description": "A sample backend",
		"events": []string{"SIGNED_IN", "POINTS_CHANGED", "TASK_COMPLETED", "STREAK_AT_RISK", "ORDER_CREATED", "WHEEL_SPUN", "PRIZE_WON"},
	}, "", nil)
	return payload.Secret
}
