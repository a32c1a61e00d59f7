package graph

// Usage is what a model was given and gave, and what that cost.
type Usage struct {
	InputTokens  int64    `json:"input_tokens" jsonschema:"Not counting those read from a cache."`
	CachedTokens int64    `json:"cached_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	CostUSD      *float64 `json:"cost_usd,omitzero" jsonschema:"Absent if the runtime gave no price."`
}

// Tokens is what counts against a budget. Cache reads do not: an agent rereads
// its whole conversation at every step, at a tenth of the price.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }
