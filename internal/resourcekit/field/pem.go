package field

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // recognises a digest in an old state, and protects nothing
	"encoding/hex"
	"encoding/pem"
	"slices"
	"strings"
)

// SamePEM reports whether a and b hold the same PEM blocks, however they are wrapped, spaced or commented.
func SamePEM(a, b string) bool {
	if plainPEM(a) == plainPEM(b) {
		return true
	}
	blocks := pemBlocks(a)
	return blocks != nil && slices.EqualFunc(blocks, pemBlocks(b), bytes.Equal)
}

// SameStoredPEM is [SamePEM] that also accepts the SHA-1 digest which the official provider stored in place
// of PEM before its version 3, and has kept since. A plan then keeps the digest, so use it as a field's
// Equivalent only if the value is never sent in an update.
func SameStoredPEM(a, b string) bool {
	digest := func(s string) string {
		sum := sha1.Sum([]byte(plainPEM(s))) //nolint:gosec // as above
		return hex.EncodeToString(sum[:])
	}
	return SamePEM(a, b) || a == digest(b) || b == digest(a)
}

// ContainsPEM reports whether part has PEM blocks, and whole has every one of them.
func ContainsPEM(whole, part string) bool {
	have, wanted := pemBlocks(whole), pemBlocks(part)
	return wanted != nil && !slices.ContainsFunc(wanted, func(block []byte) bool {
		return !slices.ContainsFunc(have, func(other []byte) bool { return bytes.Equal(block, other) })
	})
}

func plainPEM(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r", "")) }

// pemBlocks returns nil unless every block can be decoded.
func pemBlocks(s string) [][]byte {
	var blocks [][]byte
	for block, rest := pem.Decode([]byte(plainPEM(s))); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block.Bytes)
	}
	if len(blocks) != strings.Count(s, "-----BEGIN") {
		return nil
	}
	return blocks
}
