//go:build wasip1

// Module is the built-in policies as a WebAssembly module. "make policies" builds it.
package main

import (
	"encoding/json/v2"
	"os"

	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

func init() {
	rules := builtin.Default()
	if tuned := os.Getenv(builtin.RulesVariable); tuned != "" {
		rules = builtin.Rules{}
		if err := json.Unmarshal([]byte(tuned), &rules); err != nil {
			panic(err)
		}
	}
	sdk.Register(rules.Evaluate)
}

func main() {}
