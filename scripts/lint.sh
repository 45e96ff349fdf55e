#!/usr/bin/env bash
# Lints every Go module, with the linter that GOLANGCI_LINT names or else one that is installed once.
set -euo pipefail
cd "$(dirname "$0")/.."

version=2.12.2
cache=${XDG_CACHE_HOME:-$HOME/.cache}/luckyday
linter=${GOLANGCI_LINT:-}
if [ -z "$linter" ]; then
  prefix=$cache/linter-$version
  linter=$prefix/bin/golangci-lint
  # A packaged build saves minutes of compilation.
  [ -x "$linter" ] ||
    { command -v micromamba >/dev/null && micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge golangci-lint=$version; } ||
    GOBIN=$prefix/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version
fi

# Cached findings hold absolute paths, and fail the run once the checkout that made them is gone.
GOLANGCI_LINT_CACHE=$cache/lint-$(pwd | cksum | cut -d ' ' -f 1)
export GOLANGCI_LINT_CACHE

config=$PWD/.golangci.yml
git ls-files go.mod '*/go.mod' | while read -r module; do
  (
    cd "$(dirname "$module")"
    # The linter would analyse gqlgen's output, which is half of the code, and then discard the findings.
    go list -find -f '{{.Dir}}' ./... | grep -v '/generated$' | tr '\n' '\0' | xargs -0 "$linter" run --config "$config"
  )
done
