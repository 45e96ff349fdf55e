package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"luckyday/internal/platform/apperror"
)

// Request is a GraphQL request, independent of the transport.
type Request struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    Extensions     `json:"extensions"`
}

// Extensions are the request extensions that this server reads.
type Extensions struct {
	PersistedQuery struct {
		Hash string `json:"sha256Hash"`
	} `json:"persistedQuery"`
}

// decodeOptions accept what encoding/json accepts, which is slower over a page's document.
var decodeOptions = jsonv2.JoinOptions(
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsonv2.MatchCaseInsensitiveNames(true),
	jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(decodeNumber)),
)

// decodeNumber stores a json.Number in target, because gqlgen's scalars need one and a float64 loses digits.
func decodeNumber(decoder *jsontext.Decoder, target *any) error {
	if decoder.PeekKind() != '0' {
		*target = nil // A repeated name replaces the value.
		return errors.ErrUnsupported
	}
	number, err := decoder.ReadValue()
	*target = json.Number(number)
	return err
}

var jsonKindNames = map[jsontext.Kind]string{'{': "object", '[': "array", '"': "string", '0': "number", 't': "bool", 'f': "bool"}

// DecodeJSON decodes exactly one JSON value from text into target, keeping numbers as json.Number. Error
// messages refer to text as sourceName.
func DecodeJSON(sourceName string, text []byte, target any) error {
	// The decoder reads a bytes.Buffer without copying it.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), decodeOptions)
	err := jsonv2.UnmarshalDecode(decoder, target)
	if typeErr, ok := errors.AsType[*jsonv2.SemanticError](err); ok && typeErr.JSONKind != 0 {
		field := strings.Join(slices.Collect(typeErr.JSONPointer.Tokens()), ".")
		return apperror.New(apperror.BadUserInput, "In %s, %s cannot be a JSON %s.", sourceName, cmp.Or(field, "the whole"), jsonKindNames[typeErr.JSONKind])
	}
	if err != nil {
		return apperror.New(apperror.BadUserInput, "Could not read %s as JSON: %v.", sourceName, err)
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return apperror.New(apperror.BadUserInput, "Could not read %s as JSON: more follows the first value.", sourceName)
	}
	return nil
}
