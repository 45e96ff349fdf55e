//go:build unix

package faults_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// outageTimeout is long because consecutive faults may leave no interval in which the site is available.
const outageTimeout = 3 * fixture.WaitTimeout

var httpClient = &http.Client{Timeout: fixture.WaitTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: 4 * memberConcurrency}}

func sendRequest(ctx context.Context, method, url, token string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusServiceUnavailable {
		return nil, fmt.Errorf("%s responded with %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

// operationResult is the only root field of an operation's final response.
type operationResult struct {
	gjson.Result
	// wasRetried reports that an earlier attempt failed, and may have been committed nevertheless.
	wasRetried bool
}

func (r operationResult) getUserErrorCode() string { return r.Get("userErrors.0.code").String() }

// isSuccess reports whether the payload has selected userErrors and they are empty.
func (r operationResult) isSuccess() bool {
	userErrors := r.Get("userErrors")
	return userErrors.IsArray() && len(userErrors.Array()) == 0
}

// executeWithRetry resends query to the API instances in round-robin order, starting at apiIndex, until
// one returns a response without top-level errors. The suite therefore knows every write's outcome.
func (s *site) executeWithRetry(apiIndex int, token, query string, variables vars) operationResult {
	body, err := json.Marshal(vars{"query": query, "variables": variables})
	for attempt, start := 0, time.Now(); time.Since(start) < outageTimeout && s.ctx.Err() == nil; attempt++ {
		var reply []byte
		if reply, err = sendRequest(s.ctx, http.MethodPost, s.apis[(apiIndex+attempt)%len(s.apis)].url+"/graphql", token, body); err == nil {
			topLevelError := gjson.GetBytes(reply, "errors.0")
			if !topLevelError.Exists() {
				s.completedCount.Add(1)
				s.retriedCount.Add(int64(min(attempt, 1)))
				return operationResult{gjson.GetBytes(reply, "data.*"), attempt > 0}
			}
			if err = fmt.Errorf("%s", topLevelError.Raw); topLevelError.Get("extensions.code").String() != "UNAVAILABLE" {
				s.recordViolation("top-level error other than UNAVAILABLE: %s", topLevelError.Raw)
			}
		}
		sleepContext(s.ctx, time.Duration(min(attempt, 5))*50*time.Millisecond)
	}
	s.abort(fmt.Errorf("no final response to %s: %w", query, err))
	return operationResult{}
}

// executeOnInstances sends query concurrently to each instance in apiIndexes, like a duplicate submission.
func (s *site) executeOnInstances(apiIndexes []int, token, query string, variables vars) []operationResult {
	results := make([]operationResult, len(apiIndexes))
	var requests sync.WaitGroup
	for i, apiIndex := range apiIndexes[1:] {
		requests.Go(func() { results[i+1] = s.executeWithRetry(apiIndex, token, query, variables) })
	}
	results[0] = s.executeWithRetry(apiIndexes[0], token, query, variables)
	requests.Wait()
	return results
}

// mustExecute sends an admin's mutation and requires empty userErrors. Call it only on the test's goroutine.
func (s *site) mustExecute(query string, variables vars) {
	result := s.executeWithRetry(0, s.adminToken, query, variables)
	require.NoError(s.t, context.Cause(s.ctx))
	require.True(s.t, result.isSuccess(), result.Raw)
}

func (s *site) recordViolation(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.violations = append(s.violations, fmt.Sprintf(format, args...))
}

// getAcceptedID returns the ID at path in the successful results, or "" if there is none. It records
// a violation if the IDs differ, or if a user error's code is not in allowedCodes.
func (s *site) getAcceptedID(label string, results []operationResult, path string, allowedCodes ...string) (id string) {
	for _, result := range results {
		switch resultID := result.Get(path).String(); {
		case resultID == "" && !slices.Contains(allowedCodes, result.getUserErrorCode()):
			s.recordViolation("%s was rejected: %s", label, result.Raw)
		case resultID != "" && id != "" && resultID != id:
			s.recordViolation("%s created both %s and %s", label, id, resultID)
		case resultID != "":
			id = resultID
		}
	}
	return id
}

// isAppliedOnce reports whether results are consistent with exactly one application of a mutation.
// duplicateCode is the user error for a second delivery, or "" if every delivery must succeed.
func isAppliedOnce(results []operationResult, duplicateCode string) bool {
	successCount, wasRetried := 0, false
	for _, result := range results {
		wasRetried = wasRetried || result.wasRetried
		if result.isSuccess() {
			successCount++
		} else if duplicateCode == "" || result.getUserErrorCode() != duplicateCode {
			return false
		}
	}
	return duplicateCode == "" || successCount == 1 || successCount == 0 && wasRetried
}
