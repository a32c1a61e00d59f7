#!/bin/sh
# Builds the built-in policy module into the file $1, the same bytes on every machine.
set -eu

# A module embeds the version of Go that built it, so the toolchain is pinned.
GOTOOLCHAIN=go1.27.5 GOFLAGS='' GOEXPERIMENT='' GOWASM='' GOOS=wasip1 GOARCH=wasm \
	go build -buildmode=c-shared -trimpath -buildvcs=false -ldflags='-s -w -buildid=' \
	-o "$1" ./policies/builtin/module
