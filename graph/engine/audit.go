package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/audit"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/telemetry"
)

const (
	auditTimeout = 5 * time.Second
	// A list with more than maxAuditedItems items is recorded as its length.
	maxAuditedItems = 20
	// A value longer than maxAuditedBytes is redacted: it cannot be a valid id, date or number.
	maxAuditedBytes = 128
	redactedValue   = "…"
)

// isAudited reports whether field is a staff mutation or a staff export of personal data.
func (x *execution) isAudited(field *ast.Field, isMutation bool) bool {
	if !x.caller.IsStaff() {
		return false
	}
	if isMutation {
		// signIn is excluded: a backend calls it daily for every member, and the ledger already records it.
		return field.Name != "signIn"
	}
	return isExport(field)
}

// resolveWithAudit inserts the audit entry before calling resolve, so that a crash cannot leave a write
// unaudited.
func (x *execution) resolveWithAudit(ctx context.Context, field *ast.Field, resolve graphql.Resolver) (any, error) {
	entry := x.buildAuditEntry(ctx, field)
	entryID, err := x.engine.Audit.BeginEntry(ctx, x.caller, entry)
	if err != nil {
		return nil, err
	}
	payload, resolveErr := resolve(ctx)

	// The resolver has returned, so a failure to store the outcome is logged and does not change the
	// response.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), auditTimeout)
	defer cancel()
	entry.ID, entry.Outcome = entryID, getAuditOutcome(payload, resolveErr)
	if key := getPayloadField[*auth.Key](payload, "APIKey"); key != nil {
		entry.TargetKeyID = key.ID
	}
	if err := x.engine.Audit.FinishEntry(ctx, entry); err != nil {
		x.engine.Log.ErrorContext(ctx, "failed to store audit outcome", "entry", entryID, "outcome", entry.Outcome, "error", err)
	}
	return payload, resolveErr
}

func (x *execution) buildAuditEntry(ctx context.Context, field *ast.Field) audit.Entry {
	summarizer := argumentSummarizer{schema: x.engine.schema}
	arguments := summarizer.summarizeArguments(field, x.Variables)
	x.addExportSubject(ctx, &summarizer, arguments)
	encoded, _ := json.Marshal(arguments) // Cannot fail: the values are strings, numbers and booleans.
	entry := audit.Entry{Mutation: field.Name, Arguments: string(encoded), RequestID: telemetry.GetRequestID(ctx)}
	if len(summarizer.memberIDs) == 1 {
		entry.MemberID = &summarizer.memberIDs[0]
	}
	return entry
}

// argumentSummarizer reduces arguments to ids, numbers, booleans, dates and enum values. It redacts by
// GraphQL type, so a new mutation cannot leak a name, contact or secret: those are Strings, and every
// String is redacted. Member ids are redacted too, and collected in memberIDs.
type argumentSummarizer struct {
	schema    *ast.Schema
	memberIDs []string
}

func (s *argumentSummarizer) summarizeArguments(field *ast.Field, variables map[string]any) map[string]any {
	arguments := map[string]any{}
	for name, value := range field.ArgumentMap(variables) {
		arguments[name] = s.summarizeValue(name, field.Definition.Arguments.ForName(name).Type, value, maxAuditedItems)
	}
	return arguments
}

func (s *argumentSummarizer) summarizeValue(name string, valueType *ast.Type, value any, maxItems int) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case []any:
		if len(value) > maxItems {
			return fmt.Sprintf("%d items", len(value))
		}
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = s.summarizeValue(name, valueType, item, maxItems)
		}
		return items
	case map[string]any:
		if valueType.Name() == "CohortFilter" { // Its dates are the only record of who was exported or paid.
			maxItems = cohort.MaxDates
		}
		fields := map[string]any{}
		for _, field := range s.schema.Types[valueType.Name()].Fields {
			if fieldValue, ok := value[field.Name]; ok {
				fields[field.Name] = s.summarizeValue(field.Name, field.Type, fieldValue, maxItems)
			}
		}
		return fields
	}
	if valueType.Name() == "String" || valueType.Name() == "Upload" {
		return redactedValue
	}
	text := fmt.Sprint(value)
	if len(text) > maxAuditedBytes {
		return redactedValue
	}
	if valueType.Name() == "ID" && strings.Contains(strings.ToLower(name), "member") {
		s.memberIDs = append(s.memberIDs, text)
		return redactedValue
	}
	return value
}

func getAuditOutcome(payload any, resolveErr error) string {
	if resolveErr != nil {
		return string(classifyError(resolveErr).Code)
	}
	if userErrors := getPayloadField[[]apperror.Error](payload, "UserErrors"); len(userErrors) > 0 {
		return string(userErrors[0].Code)
	}
	return "OK"
}

// getPayloadField returns the field of payload with the given name and type T, or the zero value. It uses
// reflection, because payload types are generated and have no common interface.
func getPayloadField[T any](payload any, name string) (value T) {
	if object := reflect.Indirect(reflect.ValueOf(payload)); object.Kind() == reflect.Struct {
		if field := object.FieldByName(name); field.IsValid() {
			value, _ = field.Interface().(T)
		}
	}
	return value
}
