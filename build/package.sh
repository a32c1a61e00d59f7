#!/bin/sh
# package.sh VERSION [KIND...] writes packages of what `make build` made to build/bin, with their checksums.
# The kinds are deb, app, headless and windows; the default is all that this system can make.
set -eu
umask 022
. build/files.sh
. build/stamp.sh

build/system-packages.sh packaging

version=$1
shift
if [ $# = 0 ]; then
	set -- headless windows
	if [ "$(uname -s)" = Darwin ]; then
		set -- app "$@"
	elif command -v dpkg-deb >/dev/null; then
		set -- deb "$@"
	else
		echo 'There is no dpkg-deb here, so no Debian package is made.' >&2
	fi
fi
name=orghub_$(number "$version")
out=$PWD/build/bin
stage=$(mktemp -d)
trap 'rm -rf "$stage" app/rsrc_windows_amd64.syso' EXIT

deb() {
	[ -e build/bin/orghub-window ] || {
		echo 'The Debian package needs the window, which could not be built.' >&2
		exit 1
	}
	root=$stage/deb
	zsh_completion=share/zsh/vendor-completions/_orghub
	put_linux "$root/usr" orghub
	# dpkg-shlibdeps names the packages of the libraries that are linked, and insists on this file.
	put 644 "$stage/debian/control" </dev/null
	mkdir "$root/DEBIAN"
	depends=$(cd "$stage" && dpkg-shlibdeps --warnings=0 -O deb/usr/bin/orghub-window)
	architecture=$(dpkg --print-architecture)
	put 644 "$root/DEBIAN/control" <<-EOF
		Package: orghub
		Version: ${name#orghub_}
		Architecture: $architecture
		Maintainer: ${DEB_MAINTAINER:-orghub <orghub@localhost>}
		Installed-Size: $(du -sk "$root/usr" | cut -f1)
		Depends: ${depends#shlibs:Depends=}
		Recommends: bubblewrap, ca-certificates, git, librsvg2-common, socat, xdg-utils
		Suggests: gnome-keyring
		Section: utils
		Priority: optional
		Description: one memory, plan and set of rules for AI agents
		 A desktop hub that coding agents share through MCP. It runs offline,
		 with no account, and gives their owner one place to see and decide.
	EOF
	dpkg-deb --root-owner-group -Zgzip -z"${DEB_COMPRESSION:-9}" --build "$root" "$out/${name}_$architecture.deb" >/dev/null
}

app() {
	put_app "$out/orghub.app" "$version"
	ditto -c -k --keepParent "$out/orghub.app" "$out/${name}_macos_$(go env GOARCH).zip"
}

headless() {
	mkdir "$stage/orghub"
	CGO_ENABLED=0 go build -ldflags "$(stamp "$version")" -o "$stage/orghub/orghub" ./app
	cp README.md "$stage/orghub"
	cp -R docs "$stage/orghub"
	tar -C "$stage" -czf "$out/${name}_$(go env GOOS)_$(go env GOARCH)_headless.tar.gz" orghub
}

# See app/handover_windows.go for why there are two programs.
windows() {
	go run github.com/tc-hib/go-winres@v0.3.3 make --in build/winres.json --out app/rsrc --arch amd64 \
		--product-version "${name#orghub_}"
	for_windows() { CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build "$@" ./app; }
	for_windows -ldflags "$(stamp "$version")" -o "$stage/windows/orghub.exe"
	for_windows -ldflags "$(stamp "$version") -H windowsgui" -tags desktop,production -o "$stage/windows/orghub-window.exe"
	zip -qj "$out/${name}_windows_amd64.zip" "$stage"/windows/*.exe README.md
}

rm -f "$out"/orghub_* "$out/SHA256SUMS"
for kind in "$@"; do
	case $kind in
	deb | app | headless | windows) "$kind" ;;
	*)
		echo "There is no kind of package called $kind; there are deb, app, headless and windows." >&2
		exit 1
		;;
	esac
done

cd "$out"
if command -v sha256sum >/dev/null; then sha256sum orghub_*; else shasum -a 256 orghub_*; fi >SHA256SUMS
echo 'In build/bin:'
cat SHA256SUMS
