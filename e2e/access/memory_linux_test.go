package access_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

// startProcessWithMemoryLimit starts a server that terminates if it allocates more than 512 MiB. Its tests
// are not parallel, because they would starve the other tests of CPU time.
func startProcessWithMemoryLimit(t *testing.T) *fixture.Process {
	if testing.Short() {
		t.Skip("-short omits memory measurements")
	}
	const memoryLimitBytes = 512 << 20
	t.Setenv("GOGC", "100")
	server := fixture.StartProcess(t, "--database-url="+pgtest.CreateMigratedDatabase(t))
	require.NoError(t, unix.Prlimit(server.ID(), unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryLimitBytes, Max: memoryLimitBytes}, nil))
	return server
}

func TestConcurrentAliasedBoardQueriesStayWithinMemoryLimit(t *testing.T) {
	const requestCount, winnerCount = 40, 1000
	server := startProcessWithMemoryLimit(t)
	activity := createPublishedActivity(server.Server, winnerCount)
	activity.Draw(0, "")
	// The first has the highest cost allowed. The cost of the second is underestimated a hundredfold.
	selections := []string{
		`winners(first: 1000) { nodes {` + repeatWithIndex(190, `a%[1]d: ticket`) + `} }`,
		`lastDraw { winners {` + repeatWithIndex(200, `a%[1]d: ticket`) + `} }`,
	}

	codes := fixture.RunConcurrently(requestCount, func(i int) string {
		// The distinct alias prevents a shared execution.
		return server.NewClient("").Execute(formatBoardQuery(activity, fmt.Sprintf(`request%d: id %s`, i, selections[i%2]))).Code()
	})

	require.Subset(t, []string{"", "UNAVAILABLE", "RATE_LIMITED"}, codes)
	page := server.NewClient("").MustExecute(formatPageOperation(t, "BoardWinners"), vars{"boardKey": activity.BoardKey})
	require.EqualValues(t, winnerCount, page.Get("board.winners.nodes.#").Int())
}

func TestConcurrentInvalidRequestsStayWithinMemoryLimit(t *testing.T) {
	const senderCount = 4
	server := startProcessWithMemoryLimit(t)

	var senders sync.WaitGroup
	for range senderCount {
		senders.Go(func() {
			for name, operation := range invalidOperations {
				// An admin-only field may reject a member before its arguments are validated.
				expectedCodes := append([]string{"FORBIDDEN"}, invalidOperationCodes...)
				assert.Contains(t, expectedCodes, server.NewMemberClient("ada").Execute(operation.query, operation.variables).Code(), name)
			}
			status, err := postInfiniteBody(server.URL + "/graphql")
			assert.NoError(t, err)
			assert.Equal(t, http.StatusRequestEntityTooLarge, status)
		})
	}
	senders.Wait()

	server.NewMemberClient("bo").MustMutate("signIn", "", "")
}

// postInfiniteBody streams a request body that never ends, and returns the response's status code.
// It uses a raw connection because http.Client may report the write error that follows the server's
// close instead of the response that preceded it.
func postInfiniteBody(url string) (status int, err error) {
	request, err := http.NewRequest(http.MethodPost, url, infiniteReader{})
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	conn, err := net.Dial("tcp", request.URL.Host)
	if err != nil {
		return 0, err
	}
	var writer sync.WaitGroup
	defer writer.Wait()
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(fixture.WaitTimeout)); err != nil {
		return 0, err
	}
	writer.Go(func() { _ = request.Write(conn) }) // Write always fails, when either side closes conn.

	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return 0, fmt.Errorf("read response: %w", err)
	}
	defer response.Body.Close()
	return response.StatusCode, nil
}

// infiniteReader yields spaces and never returns io.EOF.
type infiniteReader struct{}

func (infiniteReader) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{' '}, len(p))), nil
}
