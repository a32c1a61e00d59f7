package runner

import (
	"fmt"
	"regexp"
	"strings"
)

// Backslashes are special only before a quote, and the closing one counts.
var backslashesBeforeQuote = regexp.MustCompile(`(\\+)("|$)`)

// batchLine is the command line that runs a Windows .cmd shim with its arguments
// intact. Quotes are doubled, not escaped, so that cmd.exe sees every other
// character as quoted, again when the shim passes on %*. Nothing quotes a percent
// sign, so each is followed by an empty expansion that keeps it from naming a variable.
func batchLine(path string, args []string) (string, error) {
	var words []string
	for _, word := range append([]string{path}, args...) {
		if strings.ContainsAny(word, "\r\n") {
			return "", fmt.Errorf("%s cannot be given an argument with a line break", path)
		}
		word = backslashesBeforeQuote.ReplaceAllString(word, "$1$1$2")
		words = append(words, `"`+strings.NewReplacer(`"`, `""`, `%`, `%%cd:~,%`).Replace(word)+`"`)
	}
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}
