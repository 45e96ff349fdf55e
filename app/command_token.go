package app

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"luckyday/internal/access/auth"
)

type tokenCommand struct {
	Member string        `aliases:"sub" env:"-" placeholder:"ID" help:"The member's id, which becomes the token's sub."`
	Admin  bool          `env:"-" help:"Make it an admin's token. --member then names the admin in the audit log."`
	TTL    time.Duration `name:"ttl" env:"-" default:"24h" help:"How long the token works, such as 30m or 720h."`
}

func (c *tokenCommand) Run(in *invocation) error {
	if c.Member == "" && !c.Admin {
		return errors.New("say whose token it is: --member ID, --admin, or both")
	}
	if c.TTL <= 0 {
		return errors.New("--ttl: expected a positive duration such as 30m or 720h")
	}
	// With --jwt-secret, no database is needed.
	secret := in.flags.JWTSecret
	if secret == "" {
		a, err := in.openApp()
		if err != nil {
			return err
		}
		defer a.close()
		secret = a.getJWTSecret()
	}
	if err := auth.CheckSecret(secret); err != nil {
		return fmt.Errorf("--jwt-secret: %w", err)
	}
	token, err := auth.MintToken(secret, cmp.Or(c.Member, "admin"), c.Admin, c.TTL)
	if err != nil {
		return fmt.Errorf("--member: %w", err)
	}
	_, err = fmt.Fprintln(in.stdout, token)
	return err
}
