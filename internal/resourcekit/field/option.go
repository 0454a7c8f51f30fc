package field

import "github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"

// Required makes the argument mandatory. A required block must appear at least once.
func (d *Decl[T, V]) Required() *Decl[T, V] {
	if d.spec.Required = true; d.spec.Object != nil {
		d.spec.MinItems = max(d.spec.MinItems, 1)
	}
	return d
}

// Default is the value when the argument is null, or when AWS returns none.
func (d *Decl[T, V]) Default(value V) *Decl[T, V] { d.spec.Default = d.encode(value); return d }

// Computed lets AWS choose the value while the argument is null or "".
func (d *Decl[T, V]) Computed() *Decl[T, V] { d.spec.Computed = true; return d }

// ReadOnly makes it an attribute that cannot be configured, along with any fields inside it.
func (d *Decl[T, V]) ReadOnly() *Decl[T, V] { markReadOnly(&d.spec); return d }

func markReadOnly(s *shape.Spec) {
	if s.ReadOnly, s.Required, s.Computed, s.Default = true, false, false, shape.Null(); s.Object != nil {
		for _, inner := range s.Object.Fields {
			markReadOnly(inner)
		}
	}
}

// Volatile makes a computed value unknown in every update that sends AWS more than tags.
func (d *Decl[T, V]) Volatile() *Decl[T, V] { d.spec.Volatile = true; return d }

// ChangesWith makes a computed value unknown when one of the named fields changes. A name is looked up
// among the field's siblings and then in the resource, and reaches into a block with a dot.
func (d *Decl[T, V]) ChangesWith(paths ...string) *Decl[T, V] { d.spec.ChangesWith = paths; return d }

// Replace makes a change, or a value that is not known yet, replace the resource.
func (d *Decl[T, V]) Replace() *Decl[T, V] { d.spec.Replace = true; return d }

// ReplaceIfSet makes one value giving way to another replace the resource. Setting the argument for the
// first time, or removing it, does not, so that a key can move to or from its write-only twin.
func (d *Decl[T, V]) ReplaceIfSet() *Decl[T, V] { d.spec.ReplaceIfSet = true; return d }

// Sensitive hides the value from Terraform's output.
func (d *Decl[T, V]) Sensitive() *Decl[T, V] { d.spec.Sensitive = true; return d }

// Secret marks a value that AWS never returns. The state keeps the last one sent. After an import, the
// configured value is taken to be the one that AWS has. It does not imply Sensitive.
func (d *Decl[T, V]) Secret() *Decl[T, V] { d.spec.Secret = true; return d }

// WriteOnly marks a top-level value that reaches Create and Update but no plan or state, and so is never a
// change by itself. Pair it with a Secret version number.
func (d *Decl[T, V]) WriteOnly() *Decl[T, V] { d.spec.WriteOnly = true; return d }

// Local marks an argument that steers the provider and that AWS knows nothing of. Changing it updates only
// the state.
func (d *Decl[T, V]) Local() *Decl[T, V] { d.spec.Local = true; return d }

// KeepEmpty makes "" a value to send, instead of a way to write null.
func (d *Decl[T, V]) KeepEmpty() *Decl[T, V] { d.spec.KeepEmpty = true; return d }

// EmptyIsUnset lets AWS choose a Computed collection or number while it is empty or 0 too.
func (d *Decl[T, V]) EmptyIsUnset() *Decl[T, V] { d.spec.EmptyIsUnset = true; return d }

// AnyCase ignores letter case in a string, or in the elements of a collection.
func (d *Decl[T, V]) AnyCase() *Decl[T, V] { d.spec.AnyCase = true; return d }

// Equivalent recognises two spellings of one string, such as [SameJSON] does.
func (d *Decl[T, V]) Equivalent(same func(a, b string) bool) *Decl[T, V] {
	d.spec.Equivalent = same
	return d
}

// SameWhen is Equivalent for a field whose meaning depends on its siblings. It is given the structs that
// hold the field, and asked only if the values differ otherwise.
func (d *Decl[T, V]) SameWhen(same func(prior, next *T) bool) *Decl[T, V] {
	d.sameWhen = same
	return d
}

// OnlyWhen limits the field to the objects that it has a meaning for. In any other it is accepted, but not
// sent, read back or compared.
func (d *Decl[T, V]) OnlyWhen(applies func(*T) bool) *Decl[T, V] { d.applies = applies; return d }
