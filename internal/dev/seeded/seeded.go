// Package seeded makes the property tests of a package that imports it repeatable.
// RAPID_SEED or -rapid.seed chooses another seed, and 0 a random one.
package seeded

import (
	"flag"
	"os"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if os.Getenv("RAPID_SEED") != "" {
		return
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
