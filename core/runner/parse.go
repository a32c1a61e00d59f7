package runner

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"regexp"

	"orghub/core/graph"
)

// Decode reads a runtime's JSON, which may quote text that was cut inside a character.
func Decode(text []byte, value any) error {
	return json.Unmarshal(text, value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Event decodes a line of output that is a JSON object. It logs any other line.
func (r *Run) Event(line []byte, event any) bool {
	if len(line) > 0 && line[0] == '{' && Decode(line, event) == nil {
		return true
	}
	r.LogLine(line)
	return false
}

// Price is a reported cost. Runtimes say 0 for a model whose price they do not know.
func Price(usd float64) *float64 {
	if usd <= 0 {
		return nil
	}
	return &usd
}

// Since is what a session's running total has grown by. A total that has shrunk
// was started again, and is all new.
func Since(total, earlier graph.Usage) graph.Usage {
	if total.Tokens() < earlier.Tokens() {
		return total
	}
	total.InputTokens = max(total.InputTokens-earlier.InputTokens, 0)
	total.CachedTokens = max(total.CachedTokens-earlier.CachedTokens, 0)
	total.OutputTokens = max(total.OutputTokens-earlier.OutputTokens, 0)
	if total.CostUSD != nil && earlier.CostUSD != nil {
		total.CostUSD = Price(*total.CostUSD - *earlier.CostUSD)
	}
	return total
}

var refusal = regexp.MustCompile(`(?i)\b(status|HTTP|code|error):? 40[123]\b|authentication failed|invalid api key|no api key|not logged in|missing environment variable`)

// Refused reports whether an error message is a provider's refusal of the key or the account.
func Refused(message string) bool { return refusal.MatchString(message) }
