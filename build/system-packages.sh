#!/bin/sh
# Installs the system packages that are missing from the named groups:
#   window     what the desktop window is built with
#   packaging  what packages are made with
#   tests      the browser, virtual display, keychain, tracer and agents' sandbox that the tests use
# It fails, naming them, where it cannot install them.
set -eu

missing=''

# need PACKAGE COMMAND... notes that PACKAGE is missing if COMMAND fails.
need() {
	package=$1
	shift
	"$@" >/dev/null 2>&1 || missing="$missing $package"
}

for group in "$@"; do
	case "$group/$(uname -s)" in
	window/Linux)
		need gcc command -v gcc
		need pkg-config command -v pkg-config
		need libgtk-3-dev pkg-config --exists gtk+-3.0
		need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
		;;
	window/Darwin)
		need 'the command line tools (xcode-select --install)' xcode-select -p
		;;
	packaging/*)
		need zip command -v zip
		! command -v dpkg-deb >/dev/null || need dpkg-dev command -v dpkg-shlibdeps
		;;
	tests/Linux)
		need chromium command -v chromium
		need xvfb command -v Xvfb
		need xdotool command -v xdotool
		need bubblewrap command -v bwrap
		need procps command -v ps
		need strace command -v strace
		need socat command -v socat
		need gnome-keyring command -v gnome-keyring-daemon
		need dbus command -v dbus-daemon
		;;
	tests/*)
		need chromium command -v chromium
		;;
	esac
done
[ -n "$missing" ] || exit 0

give_up() {
	echo "Please install:$missing ($1)." >&2
	exit 1
}

command -v apt-get >/dev/null || give_up 'these are the Debian names; there is no apt-get here'
if [ "$(id -u)" = 0 ]; then
	as_root=''
elif ! command -v sudo >/dev/null; then
	give_up 'that needs root, and there is no sudo here'
elif [ -t 0 ]; then
	as_root='sudo'
else
	as_root='sudo -n' # nobody is there to type a password
fi

echo "Installing with ${as_root:+sudo }apt-get:$missing"
# One broken source fails the update, yet the others may have all we need.
$as_root apt-get update -qq || echo 'apt-get update failed; trying the package lists at hand.' >&2
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing ||
	give_up 'apt-get failed'
