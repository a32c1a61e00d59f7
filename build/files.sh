# shellcheck shell=sh
# What an installation consists of, for install.sh and package.sh.

launcher=share/applications/orghub.desktop
icon=share/icons/hicolor/scalable/apps/orghub.svg
bash_completion=share/bash-completion/completions/orghub
fish_completion=share/fish/vendor_completions.d/orghub.fish
zsh_completion=share/zsh/site-functions/_orghub

# put MODE FILE writes standard input to FILE by a rename, so a program that is running keeps its own copy.
put() {
	mkdir -p "$(dirname "$2")"
	cat >"$2.new"
	chmod "$1" "$2.new"
	mv -f "$2.new" "$2"
}

put_completions() {
	build/bin/orghub completion bash | put 644 "$1/$bash_completion"
	build/bin/orghub completion fish | put 644 "$1/$fish_completion"
	build/bin/orghub completion zsh | put 644 "$1/$zsh_completion"
}

# put_linux PREFIX PROGRAM installs what `make build` made, with a launcher that starts PROGRAM.
put_linux() {
	if [ -e build/bin/orghub-window ]; then
		put 755 "$1/bin/orghub-window" <build/bin/orghub-window
	else
		rm -f "$1/bin/orghub-window"
	fi
	put 755 "$1/bin/orghub" <build/bin/orghub
	put 644 "$1/$icon" <frontend/public/icon.svg
	while IFS= read -r line; do
		case $line in Exec=orghub*) line="Exec=$2${line#Exec=orghub}" ;; esac
		printf '%s\n' "$line"
	done <build/orghub.desktop | put 644 "$1/$launcher"
	put_completions "$1"
}

# number VERSION gives what a package manager can order: a tag's digits, or else the commit's time.
number() {
	case $1 in
	v[0-9]*.* | [0-9]*.*) printf '%s' "${1#v}" ;;
	*) printf '0.0.%s+%s' "$(git log -1 --format=%ct 2>/dev/null || echo 0)" "$1" ;;
	esac | tr -c '0-9A-Za-z.+' .
}

# put_app BUNDLE VERSION makes a Mac's application.
put_app() {
	put 755 "$1/Contents/MacOS/orghub" <build/bin/orghub
	sed "s/@VERSION@/$(number "$2" | cut -d+ -f1)/" build/Info.plist | put 644 "$1/Contents/Info.plist"
	mkdir -p "$1/Contents/Resources" build/bin/orghub.iconset
	for size in 16 32 128 256 512; do
		sips -z $size $size build/appicon.png --out "build/bin/orghub.iconset/icon_${size}x$size.png" >/dev/null
	done
	cp build/appicon.png build/bin/orghub.iconset/icon_512x512@2x.png
	iconutil -c icns -o "$1/Contents/Resources/orghub.icns" build/bin/orghub.iconset
	rm -r build/bin/orghub.iconset
	codesign --force --sign - "$1" # unsigned, it could show no notifications
}
