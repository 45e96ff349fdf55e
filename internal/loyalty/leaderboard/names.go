package leaderboard

import (
	"context"
	"fmt"
	"regexp"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/personname"
)

// storedNameSQL selects a storedName from an outer join of member.
const storedNameSQL = `coalesce(display_name, ''), coalesce(` + member.HasChosenNameSQL + `, false)`

// contactPattern matches an email address or a phone number, which an identity provider may use as the name claim.
var contactPattern = regexp.MustCompile(`@|(\d[ ().-]*){7}`)

type storedName struct {
	text string
	// isChosen is true if updateProfile set the name, and false if it was copied from a token.
	isChosen bool
}

// formatPublicName returns the name that other members see, or nil for none.
func (s *Store) formatPublicName(name storedName) *string {
	switch {
	case name.text == "" || !name.isChosen && contactPattern.MatchString(name.text):
		return nil
	case name.isChosen || s.showsTokenNames:
		return &name.text
	}
	return new(personname.Mask(name.text))
}

// GetPublicName returns the name that other members see for m, or nil for none.
func (s *Store) GetPublicName(m *member.Member) *string {
	return s.formatPublicName(storedName{text: m.DisplayName, isChosen: m.HasChosenName()})
}

// loadPublicNames returns the name that other members see for each of numbers, in order. Names are not cached, so
// that a rename or an erasure takes effect immediately.
func (s *Store) loadPublicNames(ctx context.Context, numbers []int64) ([]*string, error) {
	names, err := db.QueryRows(ctx, s.db, func(row pgx.CollectableRow) (*string, error) {
		var name storedName
		err := row.Scan(&name.text, &name.isChosen)
		return s.formatPublicName(name), err
	}, `
		SELECT `+storedNameSQL+` FROM unnest($1::bigint[]) WITH ORDINALITY AS listed (requested_number, ordinal)
		LEFT JOIN LATERAL (SELECT * FROM member WHERE number = requested_number LIMIT 1) AS found ON true
		ORDER BY ordinal`, numbers)
	if err != nil {
		return nil, fmt.Errorf("load the names of %d members: %w", len(numbers), err)
	}
	return names, nil
}
