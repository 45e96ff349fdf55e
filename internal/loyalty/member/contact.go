package member

import (
	"context"
	"fmt"

	"luckyday/db"
)

// Contact is the part of a member that a message needs. It is much cheaper to load than a Member.
type Contact struct {
	Number                           int64
	ID, DisplayName, Email, Language string
}

// LoadContacts returns the Contact of each existing member among numbers.
func LoadContacts(ctx context.Context, q db.Querier, numbers []int64) (map[int64]*Contact, error) {
	contacts, err := db.QueryRowsByKey(ctx, q, func(c *Contact) int64 { return c.Number },
		`SELECT number, id, display_name, email, language FROM member WHERE number = ANY ($1)`, numbers)
	if err != nil {
		return nil, fmt.Errorf("load the contacts of %d members: %w", len(numbers), err)
	}
	return contacts, nil
}
