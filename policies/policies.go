// Package policies embeds the built-in policy module. The module is committed
// because "go build" cannot make it; "make policies" does, from ./builtin.
package policies

import _ "embed"

// BuiltIn is the WebAssembly module that heads every chain of policies.
//
//go:embed builtin.wasm
var BuiltIn []byte
