#!/bin/sh
# install.sh PREFIX VERSION installs what `make build` made, for this user.
# install.sh PREFIX --remove takes it away again. Neither touches the data folder.
set -eu
. build/files.sh

case $1 in
/*) prefix=${1%/} ;;
*)
	echo "PREFIX must be an absolute path, not $1" >&2
	exit 1
	;;
esac
program=$prefix/bin/orghub
app=$HOME/Applications/orghub.app

# The desktop learns from this which program opens orghub:// links.
refresh_desktop() {
	if command -v update-desktop-database >/dev/null && [ -d "$prefix/share/applications" ]; then
		update-desktop-database -q "$prefix/share/applications"
	fi
}

if [ "$2" = --remove ]; then
	# Only what `orghub autostart on` wrote for this very program.
	for item in "${XDG_CONFIG_HOME:-$HOME/.config}"/autostart/orghub-*.desktop "$HOME"/Library/LaunchAgents/orghub-*.plist; do
		if grep -qs 'Written by orghub' "$item" && grep -qF -e "$program" -e "$app" "$item"; then
			rm "$item"
		fi
	done
	for file in bin/orghub bin/orghub-window $launcher $icon $bash_completion $fish_completion $zsh_completion; do
		rm -f "$prefix/$file"
	done
	[ "$(uname -s)" != Darwin ] || rm -rf "$app"
	refresh_desktop
	echo "Removed orghub from $prefix. Your data stays, and a hub that is running carries on until you quit it."
	exit
fi

[ ! -e "$program" ] || upgraded=yes
if [ "$(uname -s)" = Darwin ]; then
	put_app "$app" "$2"
	mkdir -p "$prefix/bin"
	ln -sf "$app/Contents/MacOS/orghub" "$program"
	put_completions "$prefix"
else
	# A desktop may not have this folder on its PATH. A launcher quotes a path, then escapes its backslashes again.
	case $program in
	*[!A-Za-z0-9/._+-]*) quoted=\"$(printf %s "$program" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')\" ;;
	*) quoted=$program ;;
	esac
	put_linux "$prefix" "$quoted"
	refresh_desktop
fi

echo "Installed orghub $2 as $program. Open it from your applications."
[ -z "${upgraded:-}" ] || echo 'A hub that is running keeps its old version until you quit it, or run "orghub shutdown".'
case :$PATH: in
*:"$prefix/bin":* | *:"$prefix/bin/":*) ;;
*) printf '%s is not on your PATH. For the command line, add this to your shell profile:\n\n  export PATH="%s:$PATH"\n\n' "$prefix/bin" "$prefix/bin" ;;
esac
