package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"luckyday/internal/platform/apperror"
)

// ErrNoQuery rejects a request that has neither a query nor a persisted query hash.
var ErrNoQuery = apperror.New(apperror.BadUserInput, "The request has no query.")

// ErrUnknownHash reports a persisted query that is not cached. Apollo clients match its message and retry
// with the full query.
var ErrUnknownHash = apperror.New("PERSISTED_QUERY_NOT_FOUND", "PersistedQueryNotFound")

// document is a validated query and everything derived from its text alone. It is immutable and shared
// between requests.
type document struct {
	text, hash        string
	tree              *ast.QueryDocument
	plans             []*plan
	mayHaveDirectives bool
}

// loadDocument returns the document for request's query text or persisted query hash, compiling and caching
// it on a miss.
func (e *Engine) loadDocument(request Request) (*document, error) {
	hash := request.Extensions.PersistedQuery.Hash
	if request.Query == "" && hash == "" {
		return nil, ErrNoQuery
	}
	doc := e.documents.getDocument(request.Query, hash)
	if doc == nil && request.Query == "" {
		return nil, ErrUnknownHash
	}
	if doc == nil {
		var err error
		if doc, err = e.compileDocument(request.Query); err != nil {
			return nil, err
		}
		e.documents.addDocument(doc)
	}
	if hash != "" && hash != doc.hash {
		return nil, apperror.New(apperror.BadUserInput, "sha256Hash is not the SHA-256 of the query, in lower-case hex.")
	}
	return doc, nil
}

func (e *Engine) compileDocument(text string) (*document, error) {
	if strings.ContainsRune(text, 0) {
		return nil, apperror.New(apperror.BadUserInput, "The query contains a NUL character.")
	}
	tree, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, MaxTokens)
	if err != nil {
		return nil, withErrorCode(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	if len(tree.Operations) == 0 {
		return nil, withErrorCode(errcode.ValidationFailed, gqlerror.Errorf("The query holds no operation."))
	}
	if err := checkDocumentLimits(tree); err != nil {
		return nil, err
	}
	if validationErrs := validator.ValidateWithRules(e.schema, tree, rules.NewDefaultRules()); len(validationErrs) > 0 {
		return nil, withErrorCode(errcode.ValidationFailed, validationErrs...)
	}
	sum := sha256.Sum256([]byte(text))
	doc := &document{text: text, hash: hex.EncodeToString(sum[:]), tree: tree, mayHaveDirectives: strings.ContainsRune(text, '@')}
	for _, definition := range tree.Operations {
		doc.plans = append(doc.plans, e.newPlan(doc, definition))
	}
	return doc, nil
}

// withErrorCode sets code on up to MaxErrors parser or validator errors, as gqlgen's own handler would.
func withErrorCode(code apperror.Code, errs ...*gqlerror.Error) gqlerror.List {
	errs = errs[:min(len(errs), MaxErrors)]
	for _, err := range errs {
		err.Extensions = map[string]any{"code": code}
	}
	return errs
}

func (d *document) selectPlan(operationName string) (*plan, error) {
	for _, candidate := range d.plans {
		if operationName == "" && len(d.plans) == 1 || operationName != "" && operationName == candidate.definition.Name {
			return candidate, nil
		}
	}
	if operationName == "" {
		return nil, withErrorCode(errcode.ValidationFailed, gqlerror.Errorf("The query holds several operations: give operationName."))
	}
	return nil, withErrorCode(errcode.ValidationFailed, gqlerror.Errorf("The query has no operation named %.100q.", operationName))
}
