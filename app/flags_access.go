package app

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"

	"luckyday/graph"
	"luckyday/internal/access/auth"
)

type accessFlags struct {
	JWTSecret   string   `name:"jwt-secret" help:"The secret that signs and verifies tokens, of 32 bytes or more. By default one is generated and stored in the database."`
	JWKSURL     string   `name:"jwks-url" help:"An identity provider's keys, to accept its tokens too. Needs --jwt-issuer and --jwt-audience."`
	JWTIssuer   string   `name:"jwt-issuer" help:"The iss that the provider's tokens must have."`
	JWTAudience []string `name:"jwt-audience" help:"The provider's tokens must have one of these as aud or, if they have no aud, as client_id or azp."`

	JWTPreviousSecret string                `name:"jwt-previous-secret" help:"A secret that is still accepted while --jwt-secret replaces it."`
	JWTRoleClaim      string                `name:"jwt-role-claim" help:"A claim that holds a role or a list of roles, such as cognito:groups or realm_access.roles. Needs --jwt-roles."`
	JWTRoles          map[string]auth.Scope `name:"jwt-roles" mapsep:"," help:"The scope that each role in --jwt-role-claim gives, such as owners=ADMIN,helpdesk=SUPPORT."`
	JWTAllowAnonymous bool                  `name:"jwt-allow-anonymous" help:"Accept a provider's anonymous users as members, although one person can be any number of them."`

	JWTNameClaim     string `name:"jwt-name-claim" help:"A claim to copy into a member's display name, such as name. Leaderboards mask it until the member saves a name."`
	JWTNamePublic    bool   `name:"jwt-name-public" help:"Show the names from --jwt-name-claim in full on leaderboards. Use it if the claim is a public nickname."`
	JWTEmailClaim    string `name:"jwt-email-claim" help:"A claim to copy into a member's email address, such as email."`
	JWTPhoneClaim    string `name:"jwt-phone-claim" help:"A claim to copy into a member's phone number, such as phone_number."`
	JWTLanguageClaim string `name:"jwt-language-claim" help:"A claim to copy into a member's language, such as locale."`

	CORSOrigins    []string `name:"cors-origins" help:"Other sites whose pages may call the API, such as https://app.example.com, https://*.example.com or *."`
	TrustedProxies []string `help:"Addresses or networks, such as 10.0.0.0/8, whose X-Forwarded-For header is trusted."`

	MemberRateLimit  uint32 `default:"2000" help:"Requests in 10 s for each member; 0 for no limit."`
	AddressRateLimit uint32 `default:"100000" help:"Requests in 10 s with no credential, for each address; 0 for no limit."`
	StaffRateLimit   uint32 `default:"0" help:"Requests in 10 s for each admin or API key; 0 for no limit."`
	MaxOperations    uint32 `default:"10000" help:"Queries and mutations that an instance runs at once; more are refused as UNAVAILABLE."`
	MaxConnections   uint32 `default:"100000" help:"WebSockets and event streams that an instance holds."`

	AuditRetentionDays uint16 `default:"0" help:"Days after which an entry of the audit log is deleted; 0 keeps every entry."`

	LogFormat    string     `default:"text" enum:"text,json" help:"How logs are written: text or json."`
	LogLevel     slog.Level `default:"info" help:"debug (which logs every operation), info, warn or error."`
	MetricsToken string     `help:"A bearer token that opens /metrics and nothing else. Without it, only admins can read them."`
	OTLPEndpoint string     `name:"otlp-endpoint" help:"An OpenTelemetry collector that takes traces over HTTP, such as http://localhost:4318. Without it, nothing is traced."`
}

func (f *accessFlags) newHandlerConfig(publicURL string) (graph.Config, error) {
	config := graph.Config{PublicURL: publicURL, MaxConnections: int(f.MaxConnections)}
	if f.MaxOperations == 0 || f.MaxConnections == 0 {
		return config, errors.New("--max-operations and --max-connections must be 1 or more")
	}
	for _, origin := range f.CORSOrigins {
		origin = strings.TrimSuffix(strings.TrimSpace(origin), "/")
		if parsed, err := url.Parse(origin); origin != "*" && (err != nil || parsed.Host == "" || parsed.Path != "") {
			return config, fmt.Errorf("--cors-origins: %q is not an origin such as https://app.example.com", origin)
		}
		config.Origins = append(config.Origins, origin)
	}
	for _, proxy := range f.TrustedProxies {
		proxy = strings.TrimSpace(proxy)
		network, err := netip.ParsePrefix(proxy)
		if address, addressErr := netip.ParseAddr(proxy); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return config, fmt.Errorf("--trusted-proxies: %q is not an address, or a network such as 10.0.0.0/8", proxy)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	return config, nil
}
