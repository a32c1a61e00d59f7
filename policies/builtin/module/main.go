//go:build wasip1

// Module is the built-in policies as a WebAssembly module. "make policies" builds it.
package main

import (
	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

func init() { sdk.Register(builtin.Default().Evaluate) }

func main() {}
