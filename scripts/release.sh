#!/usr/bin/env bash
# Builds the release archives and their checksums in dist/.
# usage: scripts/release.sh [OS/ARCH ...]     VERSION overrides what git describes, and DIST the directory.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty)}
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
dist=${DIST:-dist}
mkdir -p "$dist"

for platform; do
  name=luckyday-$version-${platform/\//-}
  mkdir "$stage/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} \
    go build -trimpath -ldflags "-s -w -X luckyday/app.release=$version" -o "$stage/$name/" .
  cp -R LICENSE ./*.md docs "$stage/$name"
  if [[ $platform = windows/* ]]; then
    (cd "$stage" && zip -qr - "$name") >"$dist/$name.zip"
  else
    tar -czf "$dist/$name.tar.gz" -C "$stage" "$name"
  fi
done
cd "$dist"
shasum -a 256 "luckyday-$version"-* | tee "luckyday-$version.sha256"
