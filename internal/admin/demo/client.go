package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

type object = map[string]any

// client sends GraphQL operations as an admin. err is sticky: after the first failure every call is a
// no-op, so the caller checks err once, at the end.
type client struct {
	ctx        context.Context
	url, token string
	err        error
}

// runMutation runs the named mutation and, unless result is nil, decodes the payload fields in
// selection into result.
func (c *client) runMutation(name, inputType string, input object, selection string, result any) {
	query := fmt.Sprintf(`mutation($input: %s!) { payload: %s(input: $input) { %s userErrors { message } } }`, inputType, name, selection)
	c.runOperation(name, query, object{"input": input}, result)
}

// runOperation runs query, whose single root field must have the alias "payload". name identifies the
// operation in c.err.
func (c *client) runOperation(name, query string, variables object, result any) {
	if c.err != nil {
		return
	}
	if err := c.postQuery(query, variables, result); err != nil {
		c.err = fmt.Errorf("add sample data: %s: %w", name, err)
	}
}

// waitUntil polls isDone, which sends a query about work that a worker does. description completes "timed out waiting for".
func (c *client) waitUntil(description string, isDone func() bool) {
	const maxAttempts, pollInterval = 1200, 50 * time.Millisecond
	for range maxAttempts {
		if isDone() || c.err != nil {
			return
		}
		time.Sleep(pollInterval)
	}
	c.err = fmt.Errorf("add sample data: timed out waiting for %s", description)
}

func (c *client) postQuery(query string, variables object, result any) error {
	body, contentType, err := encodeRequest(query, variables)
	if err != nil {
		return fmt.Errorf("encode request: %w", err)
	}
	request, err := http.NewRequestWithContext(c.ctx, http.MethodPost, c.url+"/graphql", body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	type errorList []struct{ Message string }
	var responseBody struct {
		Errors errorList
		Data   struct{ Payload json.RawMessage }
	}
	if err := json.NewDecoder(response.Body).Decode(&responseBody); err != nil {
		return fmt.Errorf("decode response: %w", err)
	}
	if len(responseBody.Errors) > 0 {
		return fmt.Errorf("GraphQL errors: %v", responseBody.Errors)
	}
	var payload struct{ UserErrors errorList }
	if err := json.Unmarshal(responseBody.Data.Payload, &payload); err != nil {
		return fmt.Errorf("decode payload: %w", err)
	}
	if len(payload.UserErrors) > 0 {
		return fmt.Errorf("user errors: %v", payload.UserErrors)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(responseBody.Data.Payload, result)
}
