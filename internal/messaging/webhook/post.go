package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/apperror"
)

const (
	requestTimeout = 15 * time.Second
	maxRetryAfter  = 10 * time.Hour
)

var errGone = apperror.NewUserError(notification.CannotNotify, "WEBHOOK_GONE", "The endpoint returned 410 Gone, so the webhook was disabled.")

// postResult is the result of one request.
type postResult struct {
	// status is 0 if no response arrived.
	status int
	// retryAfter is 0 unless the response has a Retry-After header.
	retryAfter time.Duration
	err        error
}

// isThrottled reports whether the endpoint asked for fewer requests.
func (r postResult) isThrottled() bool {
	return r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable && r.retryAfter > 0
}

// isEndpointFailure reports whether further requests to the endpoint would fail too.
func (r postResult) isEndpointFailure() bool {
	return r.status == 0 || r.status == http.StatusGone || r.isThrottled()
}

func (s *Store) postSigned(ctx context.Context, url string, signers []*standard.Webhook, messageID string, body []byte) postResult {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return postResult{err: err}
	}
	now, signatures := time.Now(), make([]string, len(signers))
	for i, signer := range signers {
		if signatures[i], err = signer.Sign(messageID, now, body); err != nil {
			return postResult{err: fmt.Errorf("sign request: %w", err)}
		}
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Luckyday"},
		"Webhook-Id": {messageID}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}, "Webhook-Signature": {strings.Join(signatures, " ")},
		// A nil value is not sent, but marks the request as idempotent, so that net/http retries it if
		// a keep-alive connection was closed.
		"Idempotency-Key": nil,
	}
	response, err := s.transport.RoundTrip(request)
	if addressErr, ok := errors.AsType[*apperror.Error](err); ok {
		return postResult{err: addressErr}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return postResult{err: apperror.NewUserError(notification.CannotNotify, "WEBHOOK_TIMEOUT",
			"The endpoint did not respond within {seconds} seconds.", requestTimeout.Seconds())}
	}
	if err != nil {
		return postResult{err: notification.NewConnectionError(err)}
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, notification.MaxResponseBytes) // Drain the body so that the connection is reused.
	return postResult{status: response.StatusCode, retryAfter: parseRetryAfter(response.Header.Get("Retry-After"), time.Now()), err: checkStatus(response.StatusCode)}
}

func checkStatus(status int) error {
	switch {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return apperror.NewUserError(notification.CannotNotify, "WEBHOOK_REDIRECTED", "The endpoint returned status {status}, and redirects are not followed.", status)
	case status == http.StatusGone:
		return errGone
	}
	return apperror.NewUserError(notification.CannotNotify, "WEBHOOK_REJECTED", "The endpoint returned status {status}.", status)
}

// parseRetryAfter converts a header in seconds or as an HTTP date to a delay from 0 to maxRetryAfter.
func parseRetryAfter(header string, now time.Time) time.Duration {
	if retryTime, err := http.ParseTime(header); err == nil {
		return min(max(0, retryTime.Sub(now)), maxRetryAfter)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // It returns 0 for invalid syntax, and the maximum on overflow.
	return min(time.Duration(seconds)*time.Second, maxRetryAfter)
}

func (w *Webhook) newSigners() (signers []*standard.Webhook, err error) {
	secrets := []string{w.Secret}
	if time.Now().Before(w.OldSecretUntil) {
		secrets = append(secrets, w.OldSecret)
	}
	for _, secret := range secrets {
		signer, err := standard.NewWebhook(secret)
		if err != nil {
			return nil, fmt.Errorf("parse secret of webhook %d: %w", w.ID, err)
		}
		signers = append(signers, signer)
	}
	return signers, nil
}
