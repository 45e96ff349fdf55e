package award

import (
	"errors"
	"strings"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// Delivery holds the shipping details of a prize. Every field is optional.
type Delivery struct {
	Recipient string `json:"recipient"`
	Phone     string `json:"phone"`
	Address   string `json:"address"`
	Note      string `json:"note"`
}

// Validate trims the fields in place and returns a user error, under the path delivery, for each invalid one.
func (d *Delivery) Validate() error {
	var validationErrs []error
	for _, field := range []struct {
		name      string
		value     *string
		maxLength int
	}{
		{"recipient", &d.Recipient, apperror.MaxNameLength}, {"phone", &d.Phone, apperror.MaxNameLength},
		{"address", &d.Address, apperror.MaxTextLength}, {"note", &d.Note, apperror.MaxTextLength},
	} {
		*field.value = strings.TrimSpace(*field.value)
		if validationErr, ok := errors.AsType[*apperror.Error](apperror.CheckText(field.name, *field.value, field.maxLength)); ok {
			validationErrs = append(validationErrs, validationErr.WithFieldPath("delivery"))
		}
	}
	return errors.Join(validationErrs...)
}

// EraseDeliveries queues the deletion of the delivery details of winnerIDs.
func EraseDeliveries(tx *db.Tx, winnerIDs []int64) {
	tx.Queue(`UPDATE claim SET delivery = NULL WHERE winner_id = ANY ($1)`, winnerIDs)
}
