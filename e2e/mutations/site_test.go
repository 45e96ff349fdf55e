package mutations_test

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

// Any request may write these tables and columns, which hold logs, queues and cache versions.
var (
	ignoredTables = []string{"audit_entry", "journal", "outbox", "board_event"}
	// A repeated createApiKey adds a secret to the same key, because the first secret is not stored.
	ignoredColumns = []string{
		"retry_secret_hashes", "seq", "burst_at", "event_due_at", "pool_version", "winners_version", "settings_version", "updated_at",
	}
)

// variables maps the name of a variable in mutationCase.input to a GraphQL literal.
type variables map[string]string

type site struct {
	t             *testing.T
	admin, member *fixture.Client
	database      *db.DB
	variables     variables
	files         map[string][]byte
	// fingerprintSQL selects the name of each table with a hash of its rows.
	fingerprintSQL string
}

func startSite(t *testing.T) *site {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	server := fixture.StartServer(t, "--webhook-allow-private")
	server.SetClock("2030-01-10T11:00:00Z")
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	s := &site{
		t: t, admin: server.NewAdminClient(), member: server.NewMemberClient("ann"), database: server.OpenDB(),
		files: map[string][]byte{
			"picture": picture.Bytes(), "roster": []byte("id,name\n7,Di\n"),
			"music": []byte("ID3"), "Winner": picture.Bytes(), // A photo is named after its participant.
			"tiers":   []byte("tier,prize,seats\nLucky,Scarf,3\n"),
			"history": []byte("member,date\nbo,2030-01-03\n"), "balances": []byte("member,balance\nbo,40\n"),
		},
	}
	templateID := s.admin.MustExecute(`{ messageTemplates { id } }`).Get("messageTemplates.0.id").Raw
	s.variables = variables{"receiver": strconv.Quote(receiver.URL), "template": templateID}

	// No operation creates a dead letter on demand. This one refers to the first draw, which createActivity completes.
	_, err := s.database.Exec(t.Context(), `
		INSERT INTO dead_letter (queue, kind, key, payload, reason, attempts, origin, announced)
		VALUES ('draws', 'draw', '1', '{"draw": "1"}', 'An outage', 5, 'outbox', true)`)
	require.NoError(t, err)

	selects, err := db.QueryRows(t.Context(), s.database, pgx.RowTo[string], `
		SELECT format('SELECT %L, coalesce(sum(hashtextextended((to_jsonb(t) - $1::text[])::text, 0)), 0)::text FROM %I t', tablename, tablename)
		FROM pg_tables WHERE schemaname = current_schema() AND tablename <> ALL ($1)`, ignoredTables)
	require.NoError(t, err)
	s.fingerprintSQL = strings.Join(selects, " UNION ALL ")
	return s
}

// createActivity creates a running activity that has one winner, a scheduled draw, a roster to join and entries
// for sale, and a draft copy of it.
func (s *site) createActivity() variables {
	a := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{5, 1}})
	draft := a.AddParticipants(fixture.Vars{"ref": "W", "name": "Winner", "memberId": "winner"}).
		MustMutate("copyActivity", "activity { id participants { nodes { id } } }", "rehearsal: false").Get("activity")
	drawID := a.Publish().Draw(0, "count: 1").Get("id").String()
	winner := a.QueryDraw(drawID, "winners { id claim { token } }").Get("winners.0")
	joining := a.AddGuests(3).MustMutate("configureJoining", "activity { joining { key } participants { nodes { id } } }", "mode: ROSTER").Get("activity")
	a.MustMutate("updateActivity", "", "presenceRequired: false")
	a.MustMutate("setEntryPrice", "", "price: 10")
	return variables{
		"activity": a.ID, "tier": a.TierIDs[0], "unusedTier": a.TierIDs[1], "tierPrize": a.PrizeID,
		"participant": joining.Get("participants.nodes.1.id").Raw, "joinKey": joining.Get("joining.key").Raw,
		"draw": drawID, "scheduledDraw": a.RequestDraw(0, `count: 1, scheduledFor: "2030-06-01T00:00:00Z"`),
		"winner": winner.Get("id").Raw, "claimToken": winner.Get("claim.token").Raw,
		"draft": draft.Get("id").Raw, "draftParticipant": draft.Get("participants.nodes.0.id").Raw,
	}
}

func (s *site) closeActivity(activityVariables variables) {
	for _, name := range []string{"activity", "draft"} {
		s.admin.MustMutate("closeActivity", "", "activityId: "+activityVariables[name])
	}
}

// buildRequest returns a function that sends the identical request each time. $key is unique to that request.
func (s *site) buildRequest(test mutationCase, activityVariables variables) func() fixture.Reply {
	var filename string
	input := os.Expand(test.input, func(name string) string {
		switch {
		case name == "key":
			return strconv.Quote(rand.Text())
		case name == "award":
			return s.admin.MustExecute(`{ member(id: "bo") { awards { nodes { id } } } }`).Get("member.awards.nodes.0.id").Raw
		case s.files[name] != nil:
			filename = name
			return "$file"
		}
		return cmp.Or(activityVariables[name], s.variables[name])
	})
	if input != "" {
		input = "(input: {" + input + "})"
	}
	selection := "userErrors { code message }"
	if field, isSaved := savedFields[test.name]; isSaved {
		selection += " " + field + " { id }"
	}
	client, body := s.admin, fmt.Sprintf("{ %s%s { %s } }", test.name, input, selection)
	if slices.Contains(memberMutations, test.name) {
		client = s.member
	}
	return func() fixture.Reply {
		if filename != "" {
			return client.Upload("mutation($file: Upload!) "+body, nil, filename, s.files[filename])
		}
		return client.Execute("mutation " + body)
	}
}

func (s *site) saveField(mutationName string, reply fixture.Reply) {
	if field, isSaved := savedFields[mutationName]; isSaved {
		s.variables[field] = reply.Payload().Get(field + ".id").Raw
	}
}

// observeOutcome calls send, and returns its outcome and the details for a failure message.
func (s *site) observeOutcome(send func() fixture.Reply) (outcome, details string) {
	before := s.loadFingerprints()
	reply := send()
	var changedTables []string
	for table, fingerprint := range s.loadFingerprints() {
		if fingerprint != before[table] {
			changedTables = append(changedTables, table)
		}
	}
	details = fmt.Sprintf("changed tables %v, reply %s", changedTables, reply.Raw)
	if changedTables == nil {
		return cmp.Or(reply.Code(), unchanged), details
	}
	return reply.Code() + applied, details
}

// loadFingerprints waits until no background work is left, and returns a hash of each table.
func (s *site) loadFingerprints() map[string]string {
	fixture.WaitUntilIdle(s.t, s.database)
	fingerprints, err := db.QueryMap[string, string](s.t.Context(), s.database, s.fingerprintSQL, ignoredColumns)
	require.NoError(s.t, err)
	return fingerprints
}
