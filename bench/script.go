package main

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

//go:embed operations.txt
var operationScript string

// Each query is also timed once with crowdSize concurrent callers.
const crowdSize, crowdSuffix = 8, ", 8 at once"

var (
	scriptLinePattern = regexp.MustCompile(`^(admin|member|guest) (query|mutation) ((\w+).*?)(?: # (.*))?$`)
	pagedListPattern  = regexp.MustCompile(`\$page\) \{`)
)

// runScript runs the script once, as member, who must not have run it before. It continues after a step that fails,
// because seeding the site again takes minutes.
func (w *scaledSite) runScript(ctx context.Context, member string) {
	w.values["member"] = member
	tokens := map[string]string{"admin": load.MintToken(rig.Secret, "admin", true), "member": load.MintToken(rig.Secret, member, false)}
	for line := range strings.Lines(operationScript) {
		line = strings.TrimSpace(line)
		var err error
		switch parts := scriptLinePattern.FindStringSubmatch(line); {
		case line == "" || line[0] == '#':
		case line == "wait":
			err = w.WaitUntilIdle(ctx)
		case parts == nil:
			err = fmt.Errorf("not a step")
		default:
			err = w.runStep(step{token: tokens[parts[1]], kind: parts[2], text: parts[3], field: parts[4], note: parts[5]})
		}
		if err != nil {
			log.Printf("  failed: %s: %v", line, err)
			w.failedStepCount++
		}
	}
}

// step is one line of the script.
type step struct{ token, kind, text, field, note string }

func (w *scaledSite) runStep(s step) error {
	w.coveredFields[s.field] = true
	name := strings.TrimSuffix("`"+s.field+"`, "+s.note, ", ")
	if s.kind == "mutation" {
		s.text = strings.TrimSuffix(s.text, "}") + "userErrors { message } }"
	}
	if !pagedListPattern.MatchString(s.text) {
		return w.measureStep(name, s)
	}
	withPage := func(size int, cursor, extraSelection string) step {
		paged := s
		paged.text = pagedListPattern.ReplaceAllString(s.text, fmt.Sprintf("first: %d, after: %s) { %s", size, cursor, extraSelection))
		return paged
	}
	if _, found := w.lastPageCursors[name]; !found {
		w.lastPageCursors[name] = "null"
		for {
			reply, _, err := w.sendStep(withPage(1000, w.lastPageCursors[name], "pageInfo { hasNextPage _cursor: endCursor }"))
			if err != nil {
				return err
			}
			if !strings.Contains(reply.Raw, `"hasNextPage":true`) {
				break
			}
			w.lastPageCursors[name] = fmt.Sprintf("%q", w.values["cursor"])
		}
	}
	if err := w.measureStep(name+", near the end", withPage(100, w.lastPageCursors[name], "totalCount")); err != nil {
		return err
	}
	return w.measureStep(name, withPage(100, "null", "totalCount"))
}

func (w *scaledSite) measureStep(name string, s step) error {
	_, elapsed, err := w.sendStep(s)
	w.recordDuration(name, elapsed)
	if err != nil || s.kind != "query" || w.durations[name+crowdSuffix] != nil {
		return err
	}
	requests := slices.Repeat([]load.Request{w.newStepRequest(s)}, crowdSize)
	return w.measure(name+crowdSuffix, func() error { return w.ExecuteAll(crowdSize, requests) })
}

// newStepRequest substitutes values into a step.
func (w *scaledSite) newStepRequest(s step) load.Request {
	var file *load.File
	text := os.Expand(s.text, func(name string) string {
		switch value := w.values[name].(type) {
		case nil:
			if name == "key" {
				return `"` + rand.Text() + `"`
			}
			return "$" + name // The server reports the undefined variable.
		case load.File:
			file = &value
			return "$file"
		case []load.Vars:
			s.kind += fmt.Sprintf("($%s: %s)", name, listTypes[name])
			return "$" + name
		default:
			literal, _ := json.Marshal(value) // Strings and lists of them.
			return string(literal)
		}
	})
	vars := load.Vars{}
	for name := range listTypes {
		if strings.Contains(text, "$"+name) {
			vars[name] = w.values[name]
		}
	}
	if file != nil {
		return load.NewUpload(s.token, s.kind+"($file: Upload!) { "+text+" }", *file)
	}
	return load.NewRequest(s.token, s.kind+" { "+text+" }", vars)
}

// sendStep sends a step, and captures the reply's fields whose alias starts with "_".
func (w *scaledSite) sendStep(s step) (gjson.Result, time.Duration, error) {
	request, started := w.newStepRequest(s), time.Now()
	reply, err := w.conn.Send(request)
	elapsed := time.Since(started)
	if err != nil {
		return gjson.Result{}, 0, err
	}
	data, err := load.ParseData(reply)
	w.captureValues(data)
	return data, elapsed, err
}

// listTypes maps the values that are too long to inline in a query to their GraphQL types.
var listTypes = map[string]string{"histories": "[MemberHistoryInput!]!", "entrants": "[ParticipantInput!]!"}

func (w *scaledSite) captureValues(reply gjson.Result) {
	reply.ForEach(func(key, value gjson.Result) bool {
		if name, isCaptured := strings.CutPrefix(key.Str, "_"); isCaptured {
			w.values[name] = value.Str
		} else if value.Type == gjson.JSON {
			w.captureValues(value)
		}
		return true
	})
}

// listUncoveredFields lists the queries and mutations that the script lacks.
func (w *scaledSite) listUncoveredFields() (fields []string, err error) {
	schema, err := w.ExecuteAsAdmin(`{ __schema { queryType { fields { name } } mutationType { fields { name } } } }`, nil)
	for _, field := range schema.Get(`__schema.@values.#.fields.#.name|@flatten`).Array() {
		if !w.coveredFields[field.Str] {
			fields = append(fields, field.Str)
		}
	}
	return fields, err
}
