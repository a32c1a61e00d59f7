//go:build !wasip1

package sdk

import "embed"

// Source is the SDK's own code, which "orghub policy new" copies into a project.
//
//go:embed abi.go export_*.go helpers.go policy.go
var Source embed.FS
