package app

import (
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite docs/configuration.md from the flags")

func TestConfigurationPageListsEveryFlag(t *testing.T) {
	t.Parallel()
	const path, marker = "../docs/configuration.md", "-update -->\n"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	introduction, _, found := strings.Cut(string(page), marker)
	require.True(t, found)
	parser, err := newParser(&commandLine{}, io.Discard, io.Discard)
	require.NoError(t, err)

	expected := introduction + marker + formatReference(t, parser.Model)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(expected), 0o644))
		return
	}
	require.Equal(t, expected, string(page), "run: go test ./app -run TestConfigurationPage -update")
}

// literalPattern matches what Markdown would turn into a link, a tag or emphasis.
var literalPattern = regexp.MustCompile(`--[a-z-]+|[a-z+]+://[^\s,]*[^\s,.]|[a-z+]+://|<[^>]+>|\*`)

func formatReference(t *testing.T, model *kong.Application) string {
	var page strings.Builder
	writeRow := func(cells ...string) { fmt.Fprintf(&page, "| %s |\n", strings.Join(cells, " | ")) }
	formatHelp := func(name, text string) string {
		require.NotEmpty(t, text, "%s has no help", name)
		return literalPattern.ReplaceAllString(text, "`$0`")
	}

	page.WriteString("\n## Server flags\n\n| Flag | Variable | Default | Meaning |\n|---|---|---|---|\n")
	for _, f := range model.Flags {
		if f != model.HelpFlag {
			writeRow(formatCode("--"+f.Name), formatCode(strings.Join(f.Envs, " ")), formatCode(f.Default), formatHelp(f.Name, f.Help))
		}
	}
	page.WriteString("\n## Commands\n\n| Command | Argument or flag | Default | Meaning |\n|---|---|---|---|\n")
	for _, command := range model.Leaves(true) {
		writeRow(formatCode(command.Path()), "", "", formatHelp(command.Name, command.Help))
		for _, argument := range command.Positional {
			writeRow("", formatCode(strings.ToUpper(argument.Name)), formatCode(argument.Default), formatHelp(argument.Name, argument.Help))
		}
		for _, f := range command.Flags {
			writeRow("", formatCode("--"+f.Name), formatCode(f.Default), formatHelp(f.Name, f.Help))
		}
	}
	return page.String()
}

func formatCode(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
