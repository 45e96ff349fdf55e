package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"luckyday/bench/load"
)

// seedSite fills the site through its API and commands. At scale 10 it has a million members with a
// year of history, a ledger of 100,000 entries, 1,000 activities and a board of 10,000 winners.
func (w *scaledSite) seedSite(ctx context.Context) error {
	if err := w.SetClock(firstDay); err != nil {
		return err
	}
	w.members = generateMemberIDs("wide", 100_000*w.scale)
	for _, seed := range []func(context.Context) error{w.importHistory, w.seedLedgers, w.seedDraws, w.generateInputs, w.WaitUntilIdle, w.WaitUntilSearchIndexed} {
		if err := seed(ctx); err != nil {
			return err
		}
	}
	return nil
}

// importHistory leaves the last two days unsigned, for the script's make-ups. The sign-in probability
// is skewed across members, with a mean of 0.2.
func (w *scaledSite) importHistory(ctx context.Context) error {
	path := filepath.Join(w.rig.Dir, "history.csv")
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer os.Remove(path)
	defer file.Close()
	out, year := bufio.NewWriter(file), listDaysBefore(firstDay.AddDate(0, 0, -2), 365)
	for _, id := range w.members {
		signInProbability := rand.Float64()
		signInProbability *= signInProbability * signInProbability * signInProbability
		for _, day := range year {
			if rand.Float64() < signInProbability {
				_, _ = out.WriteString(id + "," + day + "\n") // Flush reports any failure.
			}
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return w.measure("`luckyday import-sign-ins`, 7 (73) million rows", func() error {
		if err := w.runCommand(ctx, "import-sign-ins", path); err != nil {
			return err
		}
		return w.WaitUntilIdle(ctx)
	})
}

func (w *scaledSite) seedLedgers(context.Context) error {
	campaign, err := w.ExecuteAsAdmin(`mutation { createCampaign(input: {title: "Opening day", startsOn: "2027-03-10", endsOn: "2027-03-10", gift: {points: 5}}) {
		campaign { id } userErrors { message } } }`, nil)
	if err != nil {
		return err
	}
	w.values["campaign"] = campaign.Get("createCampaign.campaign.id").Str
	if err := w.ExecuteAll(connectionCount, newMemberRequests(w.members[:10_000*w.scale], documentSet.MinimalSignIn)); err != nil {
		return err
	}
	return w.repeatMutation(10_000*w.scale, `grantPoints(input: {memberId: "saver", amount: 1, reason: "Order", idempotencyKey: $text})`)
}

func (w *scaledSite) seedDraws(ctx context.Context) (err error) {
	if w.mainActivity, err = newActivity(w.Site, 10_000*w.scale, 2000*w.scale); err != nil {
		return err
	}
	w.values["prize"], w.values["gala"], w.values["galaKey"] = w.mainActivity.prizeID, w.mainActivity.id, w.mainActivity.boardKey
	draws := make([]load.Request, 10*w.scale)
	for i := range draws {
		draws[i] = w.mainActivity.newDrawRequest(100)
	}
	if err := w.ExecuteAll(1, draws); err != nil {
		return err
	}
	for field, count := range map[string]int{
		`createPrize(input: {name: $text})`:  100,
		`createPerson(input: {name: $text})`: 1000,
		`createActivity(input: {name: $text, tiers: [{name: "First", quantity: 1, prizeId: "` + w.mainActivity.prizeID + `"}]})`: 100,
	} {
		if err := w.repeatMutation(count*w.scale, field); err != nil {
			return err
		}
	}
	// No operation creates a dead letter on demand. These refer to a draw that has since completed.
	_, err = w.DB.Exec(ctx, `
		INSERT INTO dead_letter (queue, kind, key, payload, reason, attempts, origin, announced)
		SELECT 'draws', 'draw', $1, '{"draw": "1"}', 'An outage', 5, 'outbox', true FROM generate_series(1, $2::int)`, w.mainActivity.id, 1000*w.scale)
	return err
}

func (w *scaledSite) generateInputs(context.Context) error {
	histories, month := make([]load.Vars, 1000*w.scale), listDaysBefore(firstDay.AddDate(-2, 0, 0), 30)
	for i := range histories {
		histories[i] = load.Vars{"memberId": w.members[i], "dates": month}
	}
	var roster, historyFile, balanceFile, picture bytes.Buffer
	for _, id := range w.members[:10_000*w.scale] {
		fmt.Fprintf(&historyFile, "%s,2020-01-01\n", id)
		fmt.Fprintf(&balanceFile, "%s,100\n", id)
	}
	w.values["historyFile"] = load.File{Name: "history.csv", Content: historyFile.Bytes()}
	w.values["balanceFile"] = load.File{Name: "balances.csv", Content: balanceFile.Bytes()}
	roster.WriteString("Employee ID,Name,Department\n")
	for i := range 10_000 * w.scale {
		fmt.Fprintf(&roster, "%06d,Roster Entrant %d,Team %d\n", i, i, i%40)
	}
	w.values["now"], w.values["week"] = firstDay.Add(12*time.Hour), listDaysBefore(firstDay.AddDate(0, 0, -2), 7)
	w.values["histories"], w.values["entrants"] = histories, generateParticipants(1000*w.scale)
	err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 800, 600)))
	w.values["tierList"] = load.File{Name: "tiers.csv", Content: []byte("Tier,Prize,Seats,Per round\nLucky,Scarf,30,3\n")}
	w.values["roster"], w.values["picture"] = load.File{Name: "roster.csv", Content: roster.Bytes()}, load.File{Name: "mug.png", Content: picture.Bytes()}
	w.values["photo"], w.values["music"] = load.File{Name: "Entrant 78.png", Content: picture.Bytes()}, load.File{Name: "waltz.mp3", Content: []byte("ID3")}
	return err
}

// repeatMutation sends an admin's mutation count times, each with a different $text.
func (w *scaledSite) repeatMutation(count int, field string) error {
	requests := make([]load.Request, count)
	for i := range requests {
		requests[i] = newAdminRequest(`mutation($text: String!) { `+field+` { userErrors { message } } }`, load.Vars{"text": fmt.Sprint("Sample ", i)})
	}
	return w.ExecuteAll(4, requests)
}

func listDaysBefore(end time.Time, count int) []string {
	days := make([]string, count)
	for i := range days {
		days[i] = end.AddDate(0, 0, i-count).Format(time.DateOnly)
	}
	return days
}
