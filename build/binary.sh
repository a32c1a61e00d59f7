#!/bin/sh
# Builds orghub into the file $1 as version $2: with the window (build tags $3)
# if what that needs is here or can be installed, and headless otherwise.
set -eu
. build/stamp.sh

output=$1
ldflags=$(stamp "$2")
tags=$3

headless() { CGO_ENABLED=0 go build -ldflags "$ldflags" -o "$1" ./app; }
desktop() { CGO_ENABLED=1 go build -tags "$tags" -ldflags "$ldflags" -o "$1" ./app; }

rm -f "$output-window"
if ! "$(dirname "$0")/system-packages.sh" window; then
	echo 'Building without the window; orghub will use your browser.' >&2
	headless "$output"
elif [ "$(uname -s)" = Darwin ]; then
	# Wails uses this framework, and leaves linking it to its own build command.
	export CGO_LDFLAGS="${CGO_LDFLAGS:-} -framework UniformTypeIdentifiers"
	desktop "$output"
else
	# See app/handover_linux.go for why there are two.
	headless "$output"
	desktop "$output-window"
fi
