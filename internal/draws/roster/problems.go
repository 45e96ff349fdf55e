package roster

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"luckyday/internal/platform/apperror"
)

const maxProblems = 100

// roleByField maps the field of a user error from Options.ValidateRow to the role of its column.
var roleByField = map[string]Role{"ref": Ref, "name": Name, "weight": Weight, "email": Email, "phone": Phone, "memberId": MemberID}

// Problem is a validation error or a warning, and its location in the file.
type Problem struct {
	Row, Column *int
	*apperror.Error
}

// Err returns nil if the roster can be imported, and otherwise joins one user error for each problem.
func (r *Roster) Err() error {
	var userErrors []error
	for _, problem := range r.Problems {
		userErr := *problem.Error
		if problem.Row != nil {
			row := strconv.Itoa(*problem.Row)
			userErr.Field, userErr.Message = []string{"file", row}, fmt.Sprintf("Row %s: %s", row, userErr.Message)
		}
		userErrors = append(userErrors, &userErr)
	}
	if omittedCount := r.ProblemCount - len(r.Problems); omittedCount > 0 {
		userErrors = append(userErrors, apperror.NewInvalidInputError("file", "MORE_PROBLEMS", "There are {count} more problems.", omittedCount))
	}
	return errors.Join(userErrors...)
}

// addProblem records an error that prevents the import. rowNumber is 0 and column is nil if not applicable.
func (r *Roster) addProblem(rowNumber int, column *Column, err *apperror.Error) {
	r.ProblemCount++
	r.Problems = appendProblem(r.Problems, rowNumber, column, err)
}

// addWarning is addProblem for a finding that does not prevent the import.
func (r *Roster) addWarning(rowNumber int, column *Column, err *apperror.Error) {
	r.WarningCount++
	r.Warnings = appendProblem(r.Warnings, rowNumber, column, err)
}

func appendProblem(problems []Problem, rowNumber int, column *Column, err *apperror.Error) []Problem {
	if len(problems) == maxProblems {
		return problems
	}
	problem := Problem{Error: err}
	if rowNumber != 0 {
		problem.Row = &rowNumber
	}
	if column != nil {
		problem.Column = &column.Index
	}
	return append(problems, problem)
}

// addError records err, which is nil or a user error, as a problem. If column is nil, the
// error's field selects it.
func (r *Roster) addError(rowNumber int, column *Column, err error) {
	appErr, ok := errors.AsType[*apperror.Error](err)
	if !ok {
		return
	}
	if role, ok := roleByField[strings.Join(appErr.Field, ".")]; ok && column == nil {
		column = r.findColumn(role)
	}
	r.addProblem(rowNumber, column, appErr)
}
