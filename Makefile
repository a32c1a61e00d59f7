# Every target installs what it needs beyond Go, Node.js, git and make.

VERSION      ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX       ?= $(HOME)/.local
LINT_VERSION := v2.16.0
TOOLS        := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/orghub/golangci-lint-$(LINT_VERSION)
BIN          := build/bin/orghub
DESKTOP_TAGS := desktop,production,webkit2_41

# Keeps this folder's path out of the programs, so clones also share Go's build cache.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

# npm writes this file last, so it marks a finished install.
INSTALLED := node_modules/.package-lock.json

# What the tests need is made once, before any of them run side by side.
ifndef PREPARED
.NOTPARALLEL:
test test-e2e: test-packages build app/e2e/tools/$(INSTALLED)
test lint test-go: test-packages dashboard plugins/examples/cheap-routing/$(INSTALLED)
test-frontend: frontend/$(INSTALLED)
endif
.PHONY: run build install uninstall package dev test lint bench policies
.PHONY: dashboard test-packages test-quietly test-for-real test-policies test-headless test-systems test-go test-frontend test-e2e e2e-agents e2e-browser

# Opens the window, or the browser where no window can be built.
run: build
	$(BIN) --plugins "$(CURDIR)/plugins"

build: dashboard
	build/binary.sh $(BIN) $(VERSION) $(DESKTOP_TAGS)

install: build
	@build/install.sh "$(PREFIX)" $(VERSION)

uninstall:
	@build/install.sh "$(PREFIX)" --remove

# KINDS narrows it, as in: make package KINDS=deb
package: build
	@build/package.sh $(VERSION) $(KINDS)

# The window with Vite's live reload, on a data folder of its own. Wails builds
# into app/build and then runs from build, so a link makes them one.
dev: dashboard
	build/system-packages.sh window
	ln -sfn ../build app/build
	trap 'rm app/build' EXIT INT; WAILS_DEV_ALLOWED_HOSTS=wails.localhost \
		go run github.com/wailsapp/wails/v2/cmd/wails@$$(go list -m -f '{{.Version}}' github.com/wailsapp/wails/v2) dev -m -nosyncgomod -skipbindings -s

test:
	$(MAKE) -j2 PREPARED=1 test-for-real test-quietly

# These spend much of their time waiting for disks, processes and browsers,
test-for-real:
	MAKEFLAGS= $(MAKE) -k PREPARED=1 VERSION=$(VERSION) test-go test-e2e

# so these, which only compute, get the processor meanwhile.
test-quietly:
	MAKEFLAGS= nice -n 19 $(MAKE) -k PREPARED=1 lint test-policies test-headless test-systems test-frontend

lint:
	@test -x "$(TOOLS)/golangci-lint" || { \
		echo "Installing golangci-lint $(LINT_VERSION) in $(TOOLS)"; \
		GOBIN="$(TOOLS)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION); }
	"$(TOOLS)/golangci-lint" run
	go fix -diff -tags $(DESKTOP_TAGS),e2e ./...
	npm --prefix frontend run check
	npm --prefix plugins/examples/cheap-routing run build -- --noEmit

bench: test-packages build
	go test -run '^$$' -bench . -p 1 ./...
	go run ./app/bench
	npm --prefix frontend run bench

# Remakes the committed files that come from policies/sdk and policies/builtin.
policies:
	build/policy-module.sh policies/builtin.wasm
	go run ./policies/schema policies/sdk/abi.go policies/abi.schema.json

dashboard: frontend/$(INSTALLED)
	npm --prefix frontend run build

test-packages:
	build/system-packages.sh window tests

test-policies:
	build/policy-module.sh build/bin/builtin.wasm
	@cmp -s build/bin/builtin.wasm policies/builtin.wasm || \
		{ echo 'policies/builtin.wasm is out of date; run "make policies"'; exit 1; }

test-headless:
	CGO_ENABLED=0 go build -o $(BIN)-headless ./app

# Nothing is kept, so the compiler need not optimise. A Mac's window can be compiled only on a Mac.
test-systems:
	CGO_ENABLED=0 GOOS=darwin go build -gcflags='all=-N -l -dwarf=false' ./core/... ./app
	CGO_ENABLED=0 GOOS=windows go build -gcflags='all=-N -l -dwarf=false' -tags desktop,production ./core/... ./app

# The linter runs vet. Left to itself the race detector keeps every program a second at its exit.
# Watching wazero's compiler makes it several times slower. The rest of wazero must be watched,
# since it holds copies of sync.Map that the linker shares with everyone.
UNWATCHED := $(patsubst %,-gcflags=github.com/tetratelabs/wazero/internal/engine/wazevo/%/...=-race=false,frontend ssa backend)
test-go:
	GORACE=atexit_sleep_ms=0 go test -race $(UNWATCHED) -vet=off ./...

test-frontend:
	npm --prefix frontend test

# Real agent programs and a real browser. Each spends half its time waiting, so they run side by side.
test-e2e:
	[ "$$(uname -s)" != Linux ] || DEB_COMPRESSION=1 build/package.sh $(VERSION) deb
	ORGHUB_BIN="$(CURDIR)/$(BIN)" $(MAKE) -j2 PREPARED=1 e2e-agents e2e-browser

e2e-agents:
	go test -tags e2e -vet=off -count 1 ./app/e2e

e2e-browser:
	npm --prefix frontend run e2e

%/$(INSTALLED): %/package-lock.json
	@echo "Installing the npm packages of $*"
	npm --prefix $* ci --no-audit --no-fund
