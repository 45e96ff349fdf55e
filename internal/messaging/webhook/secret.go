package webhook

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
)

// Create validates and inserts an enabled webhook, and returns it with its new secret.
func (s *Store) Create(ctx context.Context, endpointURL, description string, events []Type, request idempotency.Request) (*Webhook, *string, error) {
	w := &Webhook{URL: endpointURL, Description: description, Events: events, Enabled: true, CreatedAt: time.Now()}
	if err := w.normalizeAndValidate(); err != nil {
		return nil, nil, err
	}
	calendarTime, err := s.getCalendarTime(ctx)
	if err != nil {
		return nil, nil, err
	}
	w.updateSubscriptions(calendarTime)
	return s.issueSecret(ctx, "createWebhook", request, func(tx *db.Tx, secret string) (int64, error) {
		count, err := tx.NewSelect().Model(w).Count(ctx)
		if err != nil {
			return 0, fmt.Errorf("count webhooks: %w", err)
		}
		if count >= MaxWebhooks {
			return 0, apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_WEBHOOKS", "A site may have {max} webhooks. Delete one first.", MaxWebhooks)
		}
		w.Secret = secret
		if err := tx.NewInsert().Model(w).Returning("*").Scan(ctx); err != nil {
			return 0, fmt.Errorf("insert webhook: %w", err)
		}
		return w.ID, nil
	})
}

// RotateSecret generates and returns a new secret. Requests are also signed with the previous one for
// oldSecretGracePeriod.
func (s *Store) RotateSecret(ctx context.Context, id int64, request idempotency.Request) (*Webhook, *string, error) {
	return s.issueSecret(ctx, "rotateWebhookSecret", request, func(tx *db.Tx, secret string) (int64, error) {
		tx.Queue(`UPDATE webhook SET secret = $2, old_secret = secret, old_secret_until = $3 WHERE id = $1`,
			id, secret, time.Now().Add(oldSecretGracePeriod))
		return id, nil
	})
}

// issuedSecret is the result stored with an idempotency key.
type issuedSecret struct {
	WebhookID  int64  `json:"webhookId"`
	SecretHash string `json:"secretHash"`
}

// issueSecret passes a new secret to write, which returns the id of the webhook that it stored it in. A retry
// returns that secret only while the webhook still has it, so an old key cannot reveal a later one.
func (s *Store) issueSecret(ctx context.Context, scope string, request idempotency.Request, write func(*db.Tx, string) (int64, error)) (*Webhook, *string, error) {
	var w Webhook
	var issued issuedSecret
	if err := s.settings.Update(ctx, func(tx *db.Tx) (err error) {
		issue := func() (issuedSecret, error) {
			secret := generateSecret()
			id, err := write(tx, secret)
			return issuedSecret{id, hashSecret(secret)}, err
		}
		if request.Key == nil {
			issued, err = issue()
		} else {
			issued, err = idempotency.ExecuteOnce(ctx, tx, scope, *request.Key, request.Input, issue)
		}
		if err != nil {
			return err
		}
		if err := tx.NewSelect().Model(&w).Where("id = ?", issued.WebhookID).Scan(ctx); db.IsNoRows(err) {
			return errWebhookNotFound
		} else if err != nil {
			return fmt.Errorf("load webhook %d: %w", issued.WebhookID, err)
		}
		return nil
	}); err != nil {
		return nil, nil, err
	}
	if hashSecret(w.Secret) != issued.SecretHash {
		return &w, nil, nil
	}
	return &w, &w.Secret, nil
}

func generateSecret() string {
	key := make([]byte, secretBytes)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

func hashSecret(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }
