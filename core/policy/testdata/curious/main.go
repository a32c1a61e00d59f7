// Curious is a plugin that reports what it can see.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"orghub/policies/sdk"
)

func init() {
	sdk.Register(func(in sdk.Input) sdk.Output {
		if in.Kind != sdk.Routing {
			panic("only routing")
		}
		files, err := filepath.Glob("/*")
		if err != nil {
			panic(err)
		}
		return sdk.Output{
			Outcome: sdk.Ask,
			Reason: fmt.Sprintf("abi %d, previous tier %s, %d variables, %d files, real clock %t",
				in.ABI, in.Previous.Tier, len(os.Environ()), len(files), time.Now().Year() > 2025),
		}
	})
}

func main() {}
