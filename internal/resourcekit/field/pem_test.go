package field

import "testing"

func TestPEMSpellings(t *testing.T) {
	const (
		block  = "-----BEGIN X-----\nYWJjZGVm\n-----END X-----"
		digest = "e796144ac3bca1894becbbb8c09907fb9ee8bf6d"
	)
	for name, tc := range map[string]struct {
		other        string
		same, stored bool
	}{
		"white space":           {"\n-----BEGIN X-----\r\nYWJjZGVm\r\n-----END X-----\r\n", true, true},
		"wrapping and comments": {"subject=x\n-----BEGIN X-----\nYWJj\nZGVm\n-----END X-----\n", true, true},
		"other content":         {"-----BEGIN X-----\nYWJj\n-----END X-----", false, false},
		"a further block":       {block + "\n" + block, false, false},
		"a broken block":        {block + "\n-----BEGIN X-----\n?", false, false},
		"nothing":               {"", false, false},
		"its digest":            {digest, false, true},
	} {
		if SamePEM(block, tc.other) != tc.same || SameStoredPEM(block, tc.other) != tc.stored || SameStoredPEM(tc.other, block) != tc.stored {
			t.Errorf("%s: want SamePEM %v and SameStoredPEM %v", name, tc.same, tc.stored)
		}
	}
}
