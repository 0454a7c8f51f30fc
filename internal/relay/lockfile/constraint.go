package lockfile

import (
	"fmt"

	"github.com/apparentlymart/go-versions/versions"
	"github.com/apparentlymart/go-versions/versions/constraints"
)

// Meets reports whether the locked version is within a constraint such as
// ">= 5.0, < 7", by the library that the CLI uses. A pre-release is compared
// like any other version, since another module may be the one that asks for it.
func (p Provider) Meets(constraint string) (meets bool, err error) {
	defer func() {
		if recover() != nil || err != nil { // the library panics on a number past 64 bits
			err = fmt.Errorf("%q is not a version constraint", constraint)
		}
	}()
	spec, err := constraints.ParseRubyStyleMulti(constraint)
	return err == nil && versions.MeetingConstraintsExact(spec).Has(versions.MustParseVersion(p.Version.String())), err
}
