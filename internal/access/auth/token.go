package auth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"luckyday/internal/platform/apperror"
)

const (
	// MinSecretBytes is the minimum length of the shared secret: the size of an HS256 hash.
	MinSecretBytes = 32
	// MaxSubjectBytes is the maximum length of the `sub` claim, and therefore of a member id.
	MaxSubjectBytes = 128

	// maxClockSkew is how far an issuer's clock may be ahead. It does not extend the `exp` claim.
	maxClockSkew = 30 * time.Second
	adminRole    = "admin"
)

var (
	errExpiredToken  = apperror.New(apperror.Unauthenticated, "The token has expired.")
	errAnonymousUser = apperror.New(apperror.Unauthenticated, "The token is for an anonymous user, who cannot be a member. Sign in with an account.")

	hmacSigningMethods = []string{"HS256", "HS384", "HS512"}
)

// MintToken returns an HS256 JWT for memberID that expires after lifetime. It has the admin role if isAdmin
// is true.
func MintToken(secret, memberID string, isAdmin bool, lifetime time.Duration) (string, error) {
	if err := validateSubject(memberID, isAdmin); err != nil {
		return "", err
	}
	claims := tokenClaims{RegisteredClaims: jwt.RegisteredClaims{
		Subject:   memberID,
		ExpiresAt: jwt.NewNumericDate(time.Now().Add(lifetime)),
	}}
	if isAdmin {
		claims.Role = adminRole
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret))
}

// TokenConfig says which JWTs are valid and which roles they give.
type TokenConfig struct {
	Secret string
	// PreviousSecret, if set, is accepted as well, so that Secret can be rotated with an overlap.
	PreviousSecret string
	// Provider may be nil.
	Provider      *JWKSProvider
	RoleClaim     RoleClaim
	ProfileClaims ProfileClaimNames
	// AllowAnonymous accepts a provider's anonymous users, of whom one person can create any number.
	AllowAnonymous bool
}

// TokenVerifier verifies JWTs signed with a shared secret or by an identity provider.
type TokenVerifier struct {
	config  TokenConfig
	secrets any // A jwt.VerificationKeySet, stored in the interface type that jwt.Keyfunc returns.
	parser  *jwt.Parser
}

// CheckSecret returns an error if secret is shorter than MinSecretBytes.
func CheckSecret(secret string) error {
	if len(secret) < MinSecretBytes {
		return fmt.Errorf("secret has %d bytes and needs %d or more", len(secret), MinSecretBytes)
	}
	return nil
}

// NewTokenVerifier returns a TokenVerifier. The secrets of config must have passed CheckSecret.
func NewTokenVerifier(config TokenConfig) *TokenVerifier {
	secrets := jwt.VerificationKeySet{Keys: []jwt.VerificationKey{[]byte(config.Secret)}}
	if config.PreviousSecret != "" {
		secrets.Keys = append(secrets.Keys, []byte(config.PreviousSecret))
	}
	methods := hmacSigningMethods
	if config.Provider != nil {
		methods = slices.Concat(hmacSigningMethods, providerSigningMethods)
	}
	parser := jwt.NewParser(jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithLeeway(maxClockSkew))
	return &TokenVerifier{config: config, secrets: secrets, parser: parser}
}

func (t *TokenVerifier) verifyToken(ctx context.Context, token string) (Session, error) {
	var claims tokenClaims
	_, err := t.parser.ParseWithClaims(token, &claims, func(token *jwt.Token) (any, error) {
		// The algorithm selects the key source, so a provider's public key is never used as an HMAC secret.
		if _, isHMAC := token.Method.(*jwt.SigningMethodHMAC); isHMAC {
			return t.secrets, nil
		}
		return t.config.Provider.getVerificationKeys(ctx, token, &claims)
	})
	switch {
	case err != nil:
		return Session{}, translateTokenError(err)
	case !claims.ExpiresAt.After(time.Now()):
		return Session{}, errExpiredToken
	case claims.isAnonymousUser() && !t.config.AllowAnonymous:
		return Session{}, errAnonymousUser
	}
	roles := RoleMember | claims.getBuiltInRoles() | t.config.RoleClaim.readRoles(token)
	caller := Caller{MemberID: claims.Subject, Roles: roles, Profile: t.config.ProfileClaims.readClaims(token, &claims)}
	session := Session{Caller: caller, ExpiresAt: claims.ExpiresAt.Time}
	return session, validateSubject(claims.Subject, session.HasAnyRole(RoleAdmin))
}

func validateSubject(subject string, isAdmin bool) error {
	if subject == "" && !isAdmin || len(subject) > MaxSubjectBytes || strings.ContainsRune(subject, 0) {
		return apperror.New(apperror.Unauthenticated, "A token's sub must name the member in 1 to %d bytes, with no NUL.", MaxSubjectBytes)
	}
	return nil
}

// translateTokenError maps a JWT parser error to an UNAUTHENTICATED error that contains no part of the
// token.
func translateTokenError(err error) error {
	if appErr, ok := errors.AsType[*apperror.Error](err); ok {
		return appErr
	}
	message := "The token is not signed with a key and algorithm that this server trusts."
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return errExpiredToken
	case errors.Is(err, jwt.ErrTokenMalformed):
		message = "The credential is neither a well-formed JWT nor an API key."
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		message = "The token has no exp claim."
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		message = "The token is not valid yet."
	}
	return apperror.New(apperror.Unauthenticated, "%s", message)
}
