#!/usr/bin/env bash
# Fails unless dist is byte-identical to a new build of the sources.
set -euo pipefail
rebuilt=$(mktemp -d)
trap 'rm -rf "$rebuilt"' EXIT
env -u PAGES npm run build -- --outDir "$rebuilt"
diff --recursive --brief dist "$rebuilt" || {
  echo "web/dist is stale: run 'npm run build' in web and commit it." >&2
  exit 1
}
