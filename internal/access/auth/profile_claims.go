package auth

import (
	"strings"

	"github.com/tidwall/gjson"
)

// ProfileClaimNames are the claims to copy into a member's profile, each named like RoleClaim.Name.
// An empty name copies nothing.
type ProfileClaimNames struct{ DisplayName, Email, Phone, Language string }

// ProfileClaims are the values of a token's ProfileClaimNames. They are not validated, and a missing one is empty.
type ProfileClaims struct {
	DisplayName, Email, Phone, Language string
	// IssuedAt is the token's `iat` in Unix seconds, or 0.
	IssuedAt int64
}

// readClaims returns the profile claims of a verified token, or nil if no claim is named.
func (n ProfileClaimNames) readClaims(token string, claims *tokenClaims) *ProfileClaims {
	if n == (ProfileClaimNames{}) {
		return nil
	}
	payload := decodePayload(token)
	profile := &ProfileClaims{
		DisplayName: readText(payload, n.DisplayName), Language: readText(payload, n.Language),
		Email: readContact(payload, n.Email), Phone: readContact(payload, n.Phone),
	}
	if claims.IssuedAt != nil {
		profile.IssuedAt = claims.IssuedAt.Unix()
	}
	return profile
}

func readText(payload gjson.Result, name string) string {
	if name == "" {
		return ""
	}
	return strings.TrimSpace(findClaim(payload, name).Str)
}

// readContact ignores an address that may be somebody else's, by OpenID Connect's email_verified and
// phone_number_verified. Some providers send these as strings.
func readContact(payload gjson.Result, name string) string {
	if name == "" || findClaim(payload, name+"_verified").String() == "false" {
		return ""
	}
	return readText(payload, name)
}
