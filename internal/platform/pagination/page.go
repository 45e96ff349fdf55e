// Package pagination implements keyset pagination. A cursor encodes the sort key of the last node, so
// the cost of a page does not depend on its offset.
package pagination

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"luckyday/internal/platform/apperror"
)

// MaxSize is the maximum value of Request.First.
const MaxSize = 1000

// Request contains the pagination arguments of a GraphQL connection.
type Request struct {
	First int
	After *string
}

// Page is a GraphQL connection.
type Page[T any] struct {
	Nodes    []T
	PageInfo Info

	countNodes func(context.Context) (int, error)
}

// Info is the PageInfo of a GraphQL connection.
type Info struct {
	HasNextPage bool
	EndCursor   *string
}

// TotalCount counts the nodes of all pages. The query runs only if a client selects the field.
func (p *Page[T]) TotalCount(ctx context.Context) (int, error) { return p.countNodes(ctx) }

// List is a paginated data source of T, sorted by a key of type K.
type List[T, K any] struct {
	// Fetch returns up to limit nodes whose key follows after, which is nil for the first page.
	Fetch  func(ctx context.Context, after *K, limit int) ([]T, error)
	GetKey func(T) K
	Count  func(ctx context.Context) (int, error)
}

// FetchPage validates request and fetches the page that it selects.
func (l List[T, K]) FetchPage(ctx context.Context, request Request) (*Page[T], error) {
	if request.First < 0 || request.First > MaxSize {
		return nil, apperror.New(apperror.BadUserInput, "first must be from 0 to %d, not %d.", MaxSize, request.First)
	}
	after, err := decodeCursor[K](request.After)
	if err != nil {
		return nil, apperror.New(apperror.BadUserInput, "after must be an endCursor from this list.")
	}
	nodes, err := l.Fetch(ctx, after, request.First+1)
	if err != nil {
		return nil, err
	}
	page := &Page[T]{Nodes: nodes[:min(len(nodes), request.First)], countNodes: l.Count}
	page.PageInfo.HasNextPage = len(nodes) > request.First
	if len(page.Nodes) > 0 {
		key, err := json.Marshal(l.GetKey(page.Nodes[len(page.Nodes)-1]))
		if err != nil {
			return nil, fmt.Errorf("encode cursor: %w", err)
		}
		page.PageInfo.EndCursor = new(base64.RawURLEncoding.EncodeToString(key))
	}
	return page, nil
}

// WithNodes returns a copy of p with its nodes replaced, such as the members for a page of member numbers.
func WithNodes[T, U any](p *Page[T], nodes []U) *Page[U] {
	return &Page[U]{Nodes: nodes, PageInfo: p.PageInfo, countNodes: p.countNodes}
}

func decodeCursor[K any](cursor *string) (*K, error) {
	if cursor == nil {
		return nil, nil
	}
	encoded, err := base64.RawURLEncoding.DecodeString(*cursor)
	if err != nil {
		return nil, err
	}
	key := new(K)
	return key, json.Unmarshal(encoded, key)
}
