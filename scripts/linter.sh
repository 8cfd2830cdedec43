#!/usr/bin/env bash
# Puts the pinned golangci-lint at bin/golangci-lint.
set -euo pipefail
version=2.12.2

mkdir -p bin
rm -rf bin/golangci-lint bin/.linter
if command -v micromamba >/dev/null; then
  echo "Installing golangci-lint $version from conda-forge into bin/."
  micromamba create -q -y -p "$PWD/bin/.linter" -c conda-forge "golangci-lint=$version"
  cp bin/.linter/bin/golangci-lint bin/
else
  echo "Building golangci-lint $version into bin/. This takes about two minutes."
  GOBIN="$PWD/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
