#!/usr/bin/env bash
# Builds a static nnctl for each system, and packs it with the examples and docs of the last commit
# into dist/.   Usage: scripts/release.sh [VERSION]
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1:-$(git describe --tags --always --dirty)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p dist

for system in linux darwin windows; do
  for processor in amd64 arm64; do
    name=nnctl-$version-$system-$processor binary=nnctl format=tar.gz
    if [ $system = windows ]; then binary=nnctl.exe format=zip; fi
    CGO_ENABLED=0 GOOS=$system GOARCH=$processor go build -trimpath \
      -ldflags "-s -w -X example.com/nnctl/cli.version=$version" -o "$work/$binary" ./cmd/nnctl
    git archive --prefix "$name/" --add-file "$work/$binary" -o "dist/$name.$format" HEAD \
      README.md CHANGELOG.md LICENSE docs examples ':!*.go' ':!examples/customlayer'
  done
done

cd dist
shasum -a 256 "nnctl-$version"-* | tee SHA256SUMS
