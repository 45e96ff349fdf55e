package activity

import (
	"cmp"
	"slices"
	"strings"

	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// labelFormat selects the values that are shown beside a name. An empty column name selects nothing.
type labelFormat struct {
	column, secondColumn string
	hasRef               bool
}

func (o *Options) getLabelFormat() labelFormat {
	return labelFormat{optional.GetOrDefault(o.LabelColumn, ""), optional.GetOrDefault(o.SecondLabelColumn, ""), o.RefInLabel}
}

// validateLabel trims the label columns in place and returns a user error for the first invalid one.
func (o *Options) validateLabel() error {
	o.LabelColumn, o.SecondLabelColumn = trimToNil(o.LabelColumn), trimToNil(o.SecondLabelColumn)
	format := o.getLabelFormat()
	if format.column != "" && format.secondColumn != "" && (format.hasRef || format.column == format.secondColumn) {
		return apperror.NewInvalidInputError("secondLabelColumn", "TOO_MANY_LABELS", "Up to two different columns can be shown, and the ref counts as one.")
	}
	return cmp.Or(apperror.CheckText("labelColumn", format.column, apperror.MaxNameLength),
		apperror.CheckText("secondLabelColumn", format.secondColumn, apperror.MaxNameLength))
}

// checkLabelColumns rejects a change of a label column to one that the participants do not have. An activity
// without participants accepts any column, because its roster is still to come.
func (a *Activity) checkLabelColumns(previous labelFormat) error {
	knownColumns := append([]string{"", previous.column, previous.secondColumn}, a.Columns...)
	checkColumn := func(field, column string) error {
		if a.ParticipantCount == 0 || slices.Contains(knownColumns, column) {
			return nil
		}
		return apperror.NewInvalidInputError(field, "UNKNOWN_LABEL_COLUMN", "The participants have no column {column:q}.", column)
	}
	format := a.getLabelFormat()
	return cmp.Or(checkColumn("labelColumn", format.column), checkColumn("secondLabelColumn", format.secondColumn))
}

// fullLabelSQL computes the full label from a participant row and its activity row. It omits the refs that the
// server generated, which mean nothing to an audience.
var fullLabelSQL = `nullif(concat_ws(' · ', nullif(attributes ->> label_column, ''), nullif(attributes ->> second_label_column, ''),
	CASE WHEN ref_in_label AND NOT ` + IsErasedSQL + ` AND NOT ref ^@ ANY ('{` +
	strings.Join(append(ReservedRefPrefixes(), roster.DerivedRefPrefix), ",") + `}'::text[]) THEN ref END), '')`
