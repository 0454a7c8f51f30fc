package field

import (
	"fmt"
	"regexp"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// OneOf lists the values that a string, or each element of a collection, may have.
func (d *Decl[T, V]) OneOf(choices ...string) *Decl[T, V] { d.spec.Choices = choices; return d }

// Between bounds a number, or each number of a set. For no upper bound, pass math.MaxInt32.
func (d *Decl[T, V]) Between(least, most int64) *Decl[T, V] {
	d.spec.Range = &[2]int64{least, most}
	return d
}

// Items bounds how many elements or blocks there are. A most of 0 sets no limit. An optional field may
// still have none.
func (d *Decl[T, V]) Items(least, most int) *Decl[T, V] {
	d.spec.MinItems, d.spec.MaxItems = max(d.spec.MinItems, least), most
	return d
}

// Validate checks a known value, or the known elements of a collection. An optional string that has no
// default may always be "". An error completes the sentence "NAME: ...", and must not quote a secret.
// For a block, use [Check].
func (d *Decl[T, V]) Validate(validators ...func(V) error) *Decl[T, V] {
	if d.spec.Object != nil {
		panic("field: " + d.spec.Name + " is a block: use Check")
	}
	for _, validate := range validators {
		d.spec.Validators = append(d.spec.Validators, func(v shape.Value) error { return validate(d.decode(v)) })
	}
	return d
}

// Each applies a validator to every element.
func Each(validate func(string) error) func([]string) error {
	return func(list []string) error {
		for _, s := range list {
			if err := validate(s); err != nil {
				return err
			}
		}
		return nil
	}
}

// Length accepts a string of so many characters.
func Length(least, most int) func(string) error {
	return func(s string) error {
		if n := utf8.RuneCountInString(s); n < least || n > most {
			return fmt.Errorf("must be %d to %d characters long, not %d", least, most, n)
		}
		return nil
	}
}

// Matches accepts a string that matches a regular expression. Its error is "must " followed by must.
func Matches(pattern, must string) func(string) error {
	re := regexp.MustCompile(pattern)
	return func(s string) error {
		if !re.MatchString(s) {
			return fmt.Errorf("must %s, not %q", must, s)
		}
		return nil
	}
}

// ARN accepts an Amazon Resource Name.
func ARN(s string) error {
	if parsed, err := arn.Parse(s); err != nil || parsed.Partition == "" || parsed.Service == "" || parsed.Resource == "" {
		return fmt.Errorf("must be an ARN, as in arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE, not %q", s)
	}
	return nil
}

// RegionPattern is a regular expression for the name of an AWS region.
const RegionPattern = `[a-z]{2,4}(-[a-z]+)+-\d+`

// Region accepts the name of an AWS region.
var Region = Matches("^"+RegionPattern+"$", "be a region such as eu-west-1")

// Duration accepts a length of time in Go's notation that is not negative.
func Duration(s string) error {
	if d, err := time.ParseDuration(s); err != nil || d < 0 {
		return fmt.Errorf(`must be a duration such as "30s", "10m" or "1h30m", not %q`, s)
	}
	return nil
}
