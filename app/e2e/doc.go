// Package e2e tests the built binary with the real programs that use it: Codex,
// Claude Code, the MCP inspector and the desktop window. "make test-e2e" installs
// them and runs the tests, which are behind the build tag e2e.
package e2e
