//go:build !wasip1

package sdk

// Register makes p the module's policy. Outside WebAssembly nothing asks it, so
// this only lets a policy's package be vetted and tested like any other.
func Register(Policy) {}
