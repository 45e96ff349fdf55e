package sampling_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/sampling"
)

// The indexes of the records in testdata/receipt.json.
const (
	firstDrawIndex = iota + 1
	forfeitIndex
	replacementIndex
	voidIndex
	reinstatementIndex
	restoreIndex
	drawAfterRestoreIndex
	rulesChangeIndex
	drandDrawIndex
)

func readFile(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

func loadReceipt(t *testing.T, name string) *sampling.Receipt {
	receipt, err := sampling.ReadReceipt(bytes.NewReader(readFile(t, "testdata/"+name)))
	require.NoError(t, err)
	return receipt
}

// loadQuicknetKey returns the public key that signed the drand round in testdata/receipt.json.
func loadQuicknetKey(t *testing.T) string {
	return loadReceipt(t, "receipt.json").Records[drandDrawIndex].Beacon
}

func parseAndVerify(file []byte, beaconKey string) error {
	receipt, err := sampling.ReadReceipt(bytes.NewReader(file))
	if err != nil {
		return err
	}
	return sampling.VerifyReceipt(receipt, beaconKey)
}

// forEachMutation applies one mutation at a time to a JSON value, calls check, and reverts the mutation.
func forEachMutation(path string, value any, setValue func(any), check func(description string)) {
	checkMutation := func(description string, mutatedValue any) {
		setValue(mutatedValue)
		check(path + " " + description)
		setValue(value)
	}
	switch value := value.(type) {
	case string:
		last := "1"
		if strings.HasSuffix(value, last) {
			last = "2"
		}
		checkMutation("with another last character", value[:len(value)-1]+last)
		checkMutation("emptied", "")
	case float64:
		checkMutation("incremented", value+1)
		checkMutation("decremented", value-1)
	case []any:
		checkMutation("with its last item duplicated", append(slices.Clone(value), value[len(value)-1]))
		for i, item := range value {
			checkMutation(fmt.Sprint("without item ", i), slices.Delete(slices.Clone(value), i, i+1))
			forEachMutation(fmt.Sprint(path, ".", i), item, func(mutatedValue any) { value[i] = mutatedValue }, check)
		}
	case map[string]any:
		value["note"] = "x"
		check(path + " with an unknown key")
		delete(value, "note")
		for name, member := range value {
			forEachMutation(path+"."+name, member, func(mutatedValue any) { value[name] = mutatedValue }, check)
			if name != "reason" { // Erasure removes the reason, so it is optional.
				value[name] = nil
				check(path + " without " + name)
				value[name] = member
			}
		}
	}
}

func TestVerifyRejectsAnySingleFieldMutation(t *testing.T) {
	key := loadQuicknetKey(t)
	for _, name := range []string{"receipt.json", "manual-receipt.json"} {
		file := readFile(t, "testdata/"+name)
		require.NoError(t, parseAndVerify(file, key))
		var receipt any
		require.NoError(t, json.Unmarshal(file, &receipt))
		mutationCount := 0
		forEachMutation(name, receipt, nil, func(description string) {
			mutated, err := json.Marshal(receipt)
			require.NoError(t, err)
			assert.Error(t, parseAndVerify(mutated, key), description)
			mutationCount++
		})
		assert.Greater(t, mutationCount, 80)
		restored, err := json.Marshal(receipt)
		require.NoError(t, err)
		assert.NoError(t, parseAndVerify(restored, key))
	}
}

// forgeReceipt mutates the record at index, truncates the receipt after it, and recomputes the head hash.
func forgeReceipt(t *testing.T, name string, index int, mutate func(*sampling.Record, *sampling.Receipt)) *sampling.Receipt {
	receipt := loadReceipt(t, name)
	mutate(&receipt.Records[index], receipt)
	receipt.Records = receipt.Records[:index+1]
	receipt.Head = receipt.Records[index].ComputeHash(receipt.Activity)
	receipt.Pools = slices.DeleteFunc(receipt.Pools, func(pool sampling.ReceiptPool) bool {
		return !slices.ContainsFunc(receipt.Records, func(r sampling.Record) bool { return r.Pool == pool.Hash })
	})
	return receipt
}

func TestVerifyRejectsForgeriesWithRecomputedHashes(t *testing.T) {
	otherSeed := bytes.Repeat([]byte{9}, 32)
	for _, forgery := range []struct {
		index         int
		mutate        func(*sampling.Record, *sampling.Receipt)
		expectedError string
	}{
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { slices.Reverse(r.Winners) }, "winners are not those"},
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Count = 6 }, "cannot be picked from 5"},
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) {
			r.Seed, r.Commitment = hex.EncodeToString(otherSeed), sampling.HashBytes(otherSeed)
		}, "does not match the commitment"},
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.NextCommitment = r.Commitment }, "reuses an earlier commitment"},
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Excluded = sampling.HashTickets(r.Winners) }, "excluded hash does not match"},
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) {
			r.Method, r.Named, r.Seed, r.Commitment, r.NextCommitment = sampling.Manual, r.Winners, "", "", ""
		}, "the rules specify SERVER_SEED"},
		{firstDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.NextCommitment += "\nround=1" }, "malformed"},
		{forfeitIndex, func(r *sampling.Record, receipt *sampling.Receipt) { r.Ticket = receipt.Pools[0].Tickets[0] }, "is not a current winner"},
		{replacementIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Excluded = sampling.HashTickets(nil) }, "excluded hash does not match"},
		{replacementIndex, func(r *sampling.Record, receipt *sampling.Receipt) { r.Draw = receipt.Records[firstDrawIndex].Draw }, "already has a manifest"},
		{voidIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Draw = 99 }, "has not completed"},
		{reinstatementIndex, func(r *sampling.Record, receipt *sampling.Receipt) { r.Ticket = receipt.Pools[0].Tickets[0] }, "has not forfeited"},
		{restoreIndex, func(r *sampling.Record, receipt *sampling.Receipt) {
			r.NextCommitment = receipt.Records[firstDrawIndex].Commitment
		}, "reuses an earlier commitment"},
		{drawAfterRestoreIndex, func(r *sampling.Record, receipt *sampling.Receipt) {
			r.Commitment = receipt.Records[replacementIndex].NextCommitment
		}, "does not match the commitment"},
		{rulesChangeIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Method = sampling.Manual }, "to or from MANUAL"},
		{drandDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Round++ }, "not the beacon's"},
		{drandDrawIndex, func(r *sampling.Record, _ *sampling.Receipt) { r.Beacon = strings.Repeat("ab", 96) }, "other than the trusted one"},
	} {
		err := sampling.VerifyReceipt(forgeReceipt(t, "receipt.json", forgery.index, forgery.mutate), loadQuicknetKey(t))
		assert.ErrorContains(t, err, fmt.Sprintf("record %d: ", forgery.index+1))
		assert.ErrorContains(t, err, forgery.expectedError)
	}
	for name, mutate := range map[string]func(*sampling.Record, *sampling.Receipt){
		"duplicate winner": func(r *sampling.Record, _ *sampling.Receipt) { r.Named[1], r.Winners[1] = r.Named[0], r.Named[0] },
		"ticket outside the pool": func(r *sampling.Record, _ *sampling.Receipt) {
			r.Named[1], r.Winners[1] = sampling.Ticket{1}, sampling.Ticket{1}
		},
	} {
		assert.ErrorContains(t, sampling.VerifyReceipt(forgeReceipt(t, "manual-receipt.json", firstDrawIndex, mutate), ""), "is not eligible", name)
	}
}

func TestVerifyAcceptsErasedReasonAndPendingRound(t *testing.T) {
	receipt := loadReceipt(t, "receipt.json")
	awaiting := &receipt.Records[drandDrawIndex]
	receipt.Records[forfeitIndex].Reason, awaiting.Signature, awaiting.Winners = nil, "", nil
	require.NoError(t, sampling.VerifyReceipt(receipt, loadQuicknetKey(t)))

	next := *awaiting
	next.Previous, next.Draw = receipt.Head, awaiting.Draw+1
	receipt.Records, receipt.Head = append(receipt.Records, next), next.ComputeHash(receipt.Activity)
	assert.ErrorContains(t, sampling.VerifyReceipt(receipt, loadQuicknetKey(t)), "an earlier draw has no outcome")
}

func TestWriteReceiptMatchesGoldenFile(t *testing.T) {
	receipt := loadReceipt(t, "receipt.json")
	var file bytes.Buffer
	require.NoError(t, sampling.WriteReceipt(&file, receipt.Chain, func(yield func(sampling.Pool, error) bool) {
		for _, receiptPool := range receipt.Pools {
			var pool sampling.Pool
			for i, ticket := range receiptPool.Tickets {
				pool = append(pool, sampling.Entry{Ticket: ticket, Weight: receiptPool.Weights[i]})
			}
			yield(pool, nil)
		}
	}))
	assert.JSONEq(t, string(readFile(t, "testdata/receipt.json")), file.String())
}

func TestSpecificationExampleMatchesGoldenManifest(t *testing.T) {
	text := regexp.MustCompile("```\n(scheme=[^`]+)```").FindSubmatch(readFile(t, "../../../docs/draw-receipt.md"))
	require.NotNil(t, text)
	receipt := loadReceipt(t, "receipt.json")
	assert.Equal(t, receipt.Records[firstDrawIndex].ComputeHash(receipt.Activity), sampling.HashBytes(text[1]))
}
