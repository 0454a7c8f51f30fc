// Package uniquename generates the names behind `name_prefix`. They have the official provider's form, so
// that either provider can tell the prefix of a name that the other made.
package uniquename

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"
)

// SuffixLength is how many characters [New] adds.
const SuffixLength = 26

var generated = regexp.MustCompile(`^(.*)\d{18}[[:xdigit:]]{8}$`)

// New returns prefix followed by the time and a random number.
func New(prefix string) string {
	stamp := strings.Replace(time.Now().UTC().Format("20060102150405.0000"), ".", "", 1)
	return fmt.Sprintf("%s%s%08x", prefix, stamp, rand.Uint32())
}

// Prefix returns what a name was generated from, or "" if it does not look generated.
func Prefix(name string) string {
	if parts := generated.FindStringSubmatch(name); parts != nil {
		return parts[1]
	}
	return ""
}
