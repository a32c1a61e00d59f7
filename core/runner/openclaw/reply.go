package openclaw

import (
	"cmp"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/runner"
)

// A reply is what either mode prints. `agent exec` has the accounts at the top,
// and the gateway has them under result.
type reply struct {
	accounts
	Status string  `json:"status"`
	Final  string  `json:"final"`
	Error  problem `json:"error"`
	Result *struct {
		Payloads []struct {
			Text string `json:"text"`
		} `json:"payloads"`
		Meta struct {
			Accounts accounts `json:"agentMeta"`
			Error    problem  `json:"error"`
		} `json:"meta"`
	} `json:"result"`
}

type problem struct {
	Message string `json:"message"`
}

type accounts struct {
	Provider string  `json:"provider"`
	Model    string  `json:"model"`
	CostUSD  float64 `json:"costUsd"`
	Usage    struct {
		Input      int64 `json:"input"`
		Output     int64 `json:"output"`
		CacheRead  int64 `json:"cacheRead"`
		CacheWrite int64 `json:"cacheWrite"`
	} `json:"usage"`
}

func (r reply) outcome() worker.Outcome {
	used, final, failure := r.accounts, r.Final, r.Error.Message
	if r.Result != nil {
		used, failure = r.Result.Meta.Accounts, cmp.Or(failure, r.Result.Meta.Error.Message)
		if n := len(r.Result.Payloads); n > 0 {
			final = r.Result.Payloads[n-1].Text
		}
	}
	out := worker.Outcome{Usage: graph.Usage{
		InputTokens: used.Usage.Input + used.Usage.CacheWrite, CachedTokens: used.Usage.CacheRead, OutputTokens: used.Usage.Output,
		CostUSD: runner.Price(used.CostUSD),
	}}
	if used.Model != "" {
		out.Model = used.Provider + "/" + used.Model
	}
	if r.Status == "ok" && failure == "" {
		out.Final = final
		return out
	}
	out.Failure = "OpenClaw failed: " + cmp.Or(failure, final, r.Status, "it gave no reason")
	out.Permanent = runner.Refused(out.Failure)
	return out
}
