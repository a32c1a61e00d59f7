package claude

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"orghub/core/runner"
)

type object = map[string]any

func servers(url string) object {
	return object{"mcpServers": object{runner.Server: object{
		"type": "http", "url": url, "headers": object{"Authorization": "Bearer ${" + runner.TokenVariable + "}"},
	}}}
}

// settings keeps the private files from the file tools and the shell, and the secrets from the shell.
func settings(private []string, sandboxed bool) object {
	var rules []string
	for _, path := range private {
		// A rule spells an absolute path //home/me, and on Windows //c/Users/me.
		drive := filepath.VolumeName(path)
		pattern := filepath.ToSlash(path[len(drive):])
		if letter, ok := strings.CutSuffix(drive, ":"); ok {
			pattern = "/" + strings.ToLower(letter) + pattern
		}
		rules = append(rules, "Read(/"+pattern+")", "Read(/"+pattern+"/**)")
	}
	settings := object{"permissions": object{"deny": rules}}
	if !sandboxed {
		return settings
	}
	var variables []object
	for _, name := range runner.SecretVariables() {
		variables = append(variables, object{"name": name, "mode": "deny"})
	}
	settings["sandbox"] = object{
		"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false,
		"filesystem":  object{"denyRead": private},
		"credentials": object{"envVars": variables},
	}
	return settings
}

// sandboxLacks names what the shell's sandbox needs and this machine does not have.
func sandboxLacks() string {
	switch runtime.GOOS {
	case "darwin":
		return ""
	case "linux":
		for _, program := range []string{"bwrap", "socat"} {
			if _, err := exec.LookPath(program); err != nil {
				return "the packages bubblewrap and socat"
			}
		}
		return ""
	default:
		return "macOS, Linux or WSL"
	}
}
