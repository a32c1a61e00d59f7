#!/bin/sh
# Builds orghub into the file $1 as version $2: with the window (build tags $3)
# if what that needs is here or can be installed, and headless otherwise.
set -eu

output=$1
ldflags="-s -w -X orghub/core/hub.Version=$2"
tags=$3

if ! "$(dirname "$0")/system-packages.sh" window; then
	echo 'Building without the window; orghub will use your browser.' >&2
	exec env CGO_ENABLED=0 go build -ldflags "$ldflags" -o "$output" ./app
fi

if [ "$(uname -s)" = Darwin ]; then
	# Wails uses this framework, and leaves linking it to its own build command.
	export CGO_LDFLAGS="${CGO_LDFLAGS:-} -framework UniformTypeIdentifiers"
fi
exec env CGO_ENABLED=1 go build -tags "$tags" -ldflags "$ldflags" -o "$output" ./app
