# shellcheck shell=sh

# stamp VERSION gives the linker's flags for a release. The PostHog project is
# where telemetry goes once an owner switches it on; see docs/telemetry.md.
stamp() {
	echo "-s -w -X orghub/core/hub.Version=$1" \
		"-X orghub/core/telemetry.builtKey=${ORGHUB_POSTHOG_PROJECT_KEY:-}" \
		"-X orghub/core/telemetry.builtHost=${ORGHUB_POSTHOG_HOST:-}"
}
