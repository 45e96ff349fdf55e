package draw_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	drawactivity "luckyday/internal/draws/activity"
	"luckyday/internal/platform/sampling"
)

func TestReceipts(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"a draw reveals only the seed that the board's commitment hashes": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 4).addGuests(9).publish()
			var chainHeads []string
			for range 2 {
				board := a.queryBoard("commitment chainHead")
				publishedBeforeDraw := board.Raw + a.downloadReceipt().Raw
				a.Draw(0, "count: 2")
				revealedSeed := a.downloadReceipt().Get("records.@reverse.0.seed").String()
				seed, err := hex.DecodeString(revealedSeed)
				require.NoError(t, err)
				assert.Equal(t, board.Get("commitment").String(), sampling.HashBytes(seed))
				assert.NotContains(t, publishedBeforeDraw, revealedSeed)
				chainHeads = append(chainHeads, board.Get("chainHead").String())
			}
			for _, head := range chainHeads {
				_, err := a.runVerify(a.downloadReceipt().Raw, "--head", head[:8])
				assert.NoError(t, err)
			}
		},
		"a receipt has the winners and every ticket, but no personal data": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(3).publish()
			completedDraw := a.Draw(0, "")
			receipt := a.downloadReceipt()
			assert.Equal(t, fixture.GetStrings(completedDraw, "winners.#.ticket"), fixture.GetStrings(receipt, "records.1.winners"))
			for _, privateValue := range []string{"Guest", "E0", "example.com", "Sales", a.BoardKey} {
				assert.NotContains(t, receipt.Raw, privateValue)
			}
			loserTicket := a.Query("participants(status: ELIGIBLE) { nodes { ticket } }").Get("participants.nodes.0.ticket").String()
			assert.Contains(t, a.requireValidReceipt("--ticket", " "+strings.ToUpper(loserTicket)), "in the pool with weight 1, and not picked")
			assert.Contains(t, a.requireValidReceipt("--ticket", strings.Repeat("ab", 16)), "not in the pool")

			for expectedError, args := range map[string][]string{
				"winners are not those":   {strings.Replace(receipt.Raw, completedDraw.Get("winners.0.ticket").String(), loserTicket, 1)},
				"this is not a receipt":   {receipt.Raw[:len(receipt.Raw)/2]},
				"not that of the board":   {receipt.Raw, "--head", strings.Repeat("0", 16)},
				"at least 8 characters":   {receipt.Raw, "--head", "1"},
				"--ticket: \"e0\" is not": {receipt.Raw, "--ticket", "E0"},
			} {
				_, err := a.runVerify(args[0], args[1:]...)
				assert.ErrorContains(t, err, expectedError)
			}
			_, err := a.runVerify("\uFEFF" + strings.ReplaceAll(receipt.Raw, "\n", "\r\n"))
			assert.NoError(t, err, "a byte order mark and CRLF line endings must be accepted")
		},
		"the sample receipt verifies with the default beacon key": func(t *testing.T, server *fixture.Server) {
			sample, err := os.ReadFile("../../internal/platform/sampling/testdata/receipt.json")
			require.NoError(t, err)
			report, err := createDraft(t, server, "").runVerify(string(sample), "--head", "66dffd9d")
			require.NoError(t, err)
			assert.Contains(t, report, "picked by drand round 123, due at 2023-08-23T15:15:33Z")
		},
		"ticket_of matches the specification's test vector": func(t *testing.T, server *fixture.Server) {
			var salt, ticket []byte
			for i := range byte(32) {
				salt = append(salt, i)
			}
			require.NoError(t, server.OpenDB().QueryRow(t.Context(), `SELECT ticket_of($1, 7, 'E4')`, salt).Scan(&ticket))
			assert.Equal(t, "efb9ff3cc3fbc8b6e3868adb9555dd7c", hex.EncodeToString(ticket))
		},
		"an audit detects a stored winner that is not in the receipt": func(t *testing.T, server *fixture.Server) {
			a, database := createDraft(t, server, "", 2).addGuests(3).publish(), server.OpenDB()
			winnerID := a.Draw(0, "").Get("winners.0.id").Int()
			id, err := strconv.ParseInt(a.ID, 10, 64)
			require.NoError(t, err)
			require.NoError(t, drawactivity.VerifyStoredReceipt(t.Context(), database, id, ""))
			executeSQL(t, database, `UPDATE winner SET ticket = $2 WHERE id = $1`, winnerID, bytes.Repeat([]byte{1}, 16))
			assert.ErrorContains(t, drawactivity.VerifyStoredReceipt(t.Context(), database, id, ""), "not those of its receipt")
		},
	})
}

func TestRestoreRotatesSeeds(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--role=api")
	idle, busy := createDraft(t, server, "", 1).addGuests(5).publish(), createDraft(t, server, "", 2).addGuests(5).publish()
	queuedDrawID := busy.RequestDraw(0, "")
	queryCommitment := func(a *activity) string { return a.queryBoard("commitment").Get("commitment").String() }
	idleBefore, busyBefore := queryCommitment(idle), queryCommitment(busy)
	backupPath := filepath.Join(t.TempDir(), "backup.zip")
	_, err := server.RunCommand("backup", backupPath)
	require.NoError(t, err)

	// A restart without a restore keeps the seeds, so the queued draw reveals a seed that is in the backup.
	server.Stop()
	server = server.StartInstance("--role=all")
	busy.withServer(server).WaitForDraw(queuedDrawID, "status", "COMPLETED")
	discardedReceipt := busy.withServer(server).downloadReceipt()
	assert.Equal(t, busyBefore, discardedReceipt.Get("records.1.commitment").String())
	assert.Equal(t, idleBefore, queryCommitment(idle.withServer(server)))
	server.Stop()
	fixture.WaitUntil(t, "the server's database sessions to end", func() bool {
		_, err := server.RunCommand("restore", backupPath, "--overwrite")
		return err == nil
	})

	server = server.StartInstance()
	idle, busy = idle.withServer(server), busy.withServer(server)
	fixture.WaitUntil(t, "a new commitment", func() bool { return queryCommitment(idle) != idleBefore })
	busy.WaitForDraw(queuedDrawID, "status", "COMPLETED")
	assert.Equal(t, []string{"RULES", "RESTORE", "DRAW"}, fixture.GetStrings(busy.downloadReceipt(), "records.#.kind"))
	assert.NotEqual(t, busyBefore, busy.downloadReceipt().Get("records.2.commitment").String())
	assert.Contains(t, busy.requireValidReceipt(), "restored from a backup")
	_, err = busy.runVerify(busy.downloadReceipt().Raw, "--head", discardedReceipt.Get("head").String())
	assert.ErrorContains(t, err, "not that of the board you saw")
}
