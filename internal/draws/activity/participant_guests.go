package activity

import (
	"context"
	"crypto/rand"
	"strings"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// selfDeclaredGuest is a participant who chose their own ref on an open list.
type selfDeclaredGuest struct {
	ID               int64
	Ref, Name, Email string
	// IsTicketFixed is true if a purchase or a draw's receipt may refer to the ticket, which derives from Ref.
	IsTicketFixed bool
}

func (g *selfDeclaredGuest) isSamePerson(entrant *Entrant) bool {
	return FoldName(g.Name) == FoldName(entrant.Name) || g.Email != "" && strings.EqualFold(g.Email, entrant.Email)
}

// reclaimGuestRefs prevents entrants from overwriting guests who typed their refs, which would leave a guest's
// device holding another person's entry. Such a guest keeps their participant under a generated ref.
func (a *Activity) reclaimGuestRefs(ctx context.Context, tx *db.Tx, entrants []Entrant) error {
	guestsByRef, err := db.QueryRowsByKey(ctx, tx, func(g *selfDeclaredGuest) string { return g.Ref }, `
		SELECT id, ref, name, coalesce(email, ''), `+isTicketFixedSQL+`
		FROM participant WHERE activity_id = $1 AND self_declared_ref`, a.ID)
	if err != nil || len(guestsByRef) == 0 {
		return wrapError(err, "list self-declared refs of activity %d", a.ID)
	}
	var ids []int64
	var refs []string
	for i := range entrants {
		switch guest := guestsByRef[entrants[i].Ref]; {
		case guest == nil:
		case guest.isSamePerson(&entrants[i]):
			ids, refs = append(ids, guest.ID), append(refs, guest.Ref)
		case guest.IsTicketFixed:
			return apperror.NewUserError(IDsTaken, "ID_HELD_BY_GUEST",
				"The guest {guestName:q} joined with the id {ref:q}, and their ticket is on the record. Give {name:q} another id, or correct the guest's name if they are one person.",
				guest.Name, guest.Ref, entrants[i].Name)
		default:
			ids, refs = append(ids, guest.ID), append(refs, GuestRefPrefix+strings.ToLower(rand.Text()))
		}
	}
	a.replaceRefs(tx, ids, refs)
	return nil
}

// isTicketFixedSQL is true for a participant of activity $1 whose ticket is on the record.
const isTicketFixedSQL = `(bought > 0 OR EXISTS (SELECT FROM draw WHERE activity_id = $1 AND manifest_hash IS NOT NULL))`

// replaceRefs gives each of the participants ids, whose tickets must not be fixed, the ref at the same index.
func (a *Activity) replaceRefs(tx *db.Tx, ids []int64, refs []string) {
	tx.Queue(`
		UPDATE participant p SET self_declared_ref = false, ref = input.ref,
			ticket = ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, input.ref)
		FROM unnest($2::bigint[], $3::text[]) AS input (id, ref) WHERE p.id = input.id`, a.ID, ids, refs)
}
