package runner

import "context"

// loginShellPath has nothing to add on Windows, where every program gets the user's PATH.
func loginShellPath(context.Context) (string, error) { return "", nil }
