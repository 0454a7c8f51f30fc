package ledger

import (
	"slices"
	"strings"
)

// Field is one value of a resource that is not sensitive. Path leads to it
// through blocks and maps, as in "metadata.name", and leaves out list positions.
type Field struct{ Path, Text string }

// Fields are the values of a resource.
type Fields []Field

// Get returns the first value at a path, or "".
func (fs Fields) Get(path string) string {
	if i := slices.IndexFunc(fs, func(f Field) bool { return f.Path == path }); i >= 0 {
		return fs[i].Text
	}
	return ""
}

// leaf returns the last step of the field's path.
func (f Field) leaf() string { return f.Path[strings.LastIndexByte(f.Path, '.')+1:] }

// The limits keep an entry small.
const (
	longestIdentifier = 512
	mostPerRelation   = 8
)

func (fs Fields) collect(wanted func(Field) bool) []string {
	var values []string
	for _, f := range fs {
		if len(values) < mostPerRelation && f.Text != "" && len(f.Text) <= longestIdentifier && wanted(f) && !slices.Contains(values, f.Text) {
			values = append(values, f.Text)
		}
	}
	return values
}

// names are the attributes that name any object, the most readable first.
var names = []string{"name", "metadata.name", "manifest.metadata.name", "bucket", "identifier", "family", "email", "id"}

// Name returns the most readable identifier of a resource, or "".
func (fs Fields) Name(resourceType string) string {
	for _, path := range slices.Insert(slices.Clone(names), 1, kindOf(resourceType, fs).noun()+"_name") {
		if name := fs.Get(path); name != "" && len(name) <= longestIdentifier {
			return name
		}
	}
	return ""
}

func (fs Fields) identifiers(k kind) []string {
	return fs.collect(func(f Field) bool {
		if slices.Contains(names, f.Path) || among(f.Path, "arn url self_link unique_id object_id principal_id tags.Name") ||
			f.Path == "key" && k.noun() == "object" {
			return true
		}
		// function_name identifies a function, but on an alias it refers to one.
		words := strings.Split(f.Path, "_")
		last := len(words) - 1
		return last > 0 && !strings.Contains(f.Path, ".") && words[last-1] == k.noun() && among(words[last], "name id arn identifier")
	})
}

// traits lists the values, other than identifiers, by which data sources search.
func (fs Fields) traits() []string {
	var traits Fields
	for _, f := range fs {
		if f.Text != "" && (strings.HasPrefix(f.Path, "tags.") || f.Path == "cidr_block") {
			traits = append(traits, Field{Text: f.Path + "=" + f.Text})
		}
	}
	return traits.collect(func(Field) bool { return true })
}

// refers reports whether the field can hold another object's identifier.
func (f Field) refers() bool {
	if slices.Contains(names, f.Path) || f.Path == "arn" {
		return false
	}
	last := singular(f.leaf()[strings.LastIndexByte(f.leaf(), '_')+1:])
	return isARN(f.Text) || among(last, "name id arn identifier url") || isKind(last)
}

func (fs Fields) references() []string { return fs.collect(Field.refers) }

// values lists what a resource may refer to: each of its values, and the ARNs within them.
func (fs Fields) values() []string {
	var values []string
	for _, f := range fs {
		values = append(values, f.Text)
		if strings.Contains(f.Text, "arn:") {
			for _, w := range wordsOf(f.Text) {
				if isARN(w.text) {
					values = append(values, w.spellings()...)
				}
			}
		}
	}
	return values
}

func among(word, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
