package resourcekit

import (
	"context"
	"fmt"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Provider is what the provider hands to its resources.
type Provider struct {
	// Clients is nil during a plan in which the provider's configuration is not known yet.
	Clients *awsclient.Clients
	Tags    tags.Settings
	// Rules are the rules that Clients retries by. Nil stands for the built-in ones.
	Rules []retry.Rule
}

// Definition describes a resource whose arguments and attributes live in the struct T.
type Definition[T any] struct {
	// Name is the type's name without a prefix, as in "lb_listener". Aliases are the official provider's
	// other names for it.
	Name    string
	Aliases []string
	// Noun names an object in messages, as in "load balancer listener".
	Noun        string
	Description string
	// Version is the official resource's schema version.
	Version int64
	// Global leaves out `region`.
	Global bool

	Fields []field.Field[T]

	// ID returns the object's `id`. It is asked at create and import, and the answer never changes after.
	ID func(*T) string
	// ParseID sets what Read needs from an import id. Without it, the resource cannot be imported.
	ParseID func(id string, into *T) error
	// Identity names the top-level strings that identify an object: either "arn" or "id" alone, or others
	// from which Read can find it. Unless it is "arn", the kit adds the account and the region.
	Identity []string
	// Renamable is set if an update can change the identity.
	Renamable bool
	// ARNs lists the paths of ARNs that are in the object's own account. The first also gives the region of a
	// state that has none. The default is "arn".
	ARNs []string

	// Waits is how long the resource's own waits for a status may take. The default timeouts add room for
	// retries to it.
	Waits Waits
	// Tags is nil if the resource has none.
	Tags *Tagging[T]

	// Secrets, if set, returns texts that may be secret although their fields are not Sensitive. They are
	// hidden wherever an error quotes AWS.
	Secrets func(*T) []string
	// Plan, if set, adjusts each plan that is not a destroy. It must not call AWS.
	Plan   func(*Plan[T]) error
	Create func(context.Context, *Creation[T]) error
	Read   func(ctx context.Context, call Call, known *T) (*T, error)
	// Update is nil if every change replaces the object.
	Update func(context.Context, *Change[T]) error
	// Delete is nil if there is nothing in AWS to delete.
	Delete func(ctx context.Context, call Call, known *T) error
	// Gone, if set, recognises the errors from Read and Delete that mean that the object does not exist.
	Gone func(error) bool
}

// Waits holds a time for each operation.
type Waits struct{ Create, Update, Delete time.Duration }

// Call is what every operation is given.
type Call struct {
	Clients *awsclient.Clients
	// Region is the resource's region, or the provider's for a global resource.
	Region string
	// ID is the resource's `id`. It is "" until the object is created.
	ID string

	readLag time.Duration // how long a new object may stay out of reads
}

// Creation is one create.
type Creation[T any] struct {
	Call
	// New is what was planned, with write-only values.
	New *T
	// Tags holds the resource's tags and the provider's default ones.
	Tags tags.Map

	created func()
	exists  func(importID string) error
}

// Created puts the object in the state, so that it is not lost if a later step fails. Call it as soon as
// the object exists, after setting in New whatever ID, Read and Delete need.
func (c *Creation[T]) Created() { c.created() }

// Exists returns the error for an object that is in the way, which tells the user how to import it.
func (c *Creation[T]) Exists(importID string) error { return c.exists(importID) }

// existsError refuses to take over an object that Terraform did not create.
type existsError struct {
	noun, typeName, importID string
}

func (e *existsError) Error() string {
	return fmt.Sprintf("This %s already exists in AWS, and is not in the Terraform state. It was left as it is. "+
		"To manage it here, import it:\n\n  import {\n    to = %s.NAME\n    id = %q\n  }\n\n"+
		"Otherwise delete it, or change the configuration so that the two do not collide.", e.noun, e.typeName, e.importID)
}

// comparison answers what has changed between two values of a resource.
type comparison struct {
	object      *shape.Object
	prior, next shape.Value
}

// Changed reports whether any of the fields means something else than before. A path reaches into blocks
// with dots, as in "domain_name_configuration.certificate_arn".
func (c *comparison) Changed(paths ...string) bool {
	for _, path := range paths {
		if c.object.Changed(c.prior, c.next, path) {
			return true
		}
	}
	return false
}

// ChangedExcept reports whether anything has changed besides tags and the named top-level fields.
func (c *comparison) ChangedExcept(names ...string) bool {
	return c.object.ChangedExcept(c.prior, c.next, append(tagFields(c.object), names...)...)
}

// Change is one update.
type Change[T any] struct {
	Call
	comparison
	// Old is the state. New is what was planned, with write-only values; what AWS will choose is nil.
	Old, New *T

	partial bool
	applied func()
}

// Applied puts the new values in the state, so that it stays true if a later step fails. Call it once AWS
// has the whole change and will not take it back, before waiting for that to take effect.
func (c *Change[T]) Applied() { c.partial = false; c.applied() }

// Partly is for an update of several steps. Write into Old what a step has done and call it: if a later step
// fails, the state takes Old's values.
func (c *Change[T]) Partly() { c.partial = true }

// Plan is a planned change that the resource may still adjust. What it sets must not depend on how an unknown
// value turns out, since Terraform plans again during the apply and wants the same answer.
type Plan[T any] struct {
	comparison
	// Config says what is configured and known.
	Config field.Config
	// Region is "" while it is not known.
	Region string
	// Old is the state, or nil for a create. New is the plan, with nil for what is unknown.
	Old, New *T

	config  shape.Value
	encode  func() shape.Value
	replace []string
}

// Set plans the values that New now has at the paths, except where the user configured one. Setting a
// computed value to something new makes the apply call Update.
func (p *Plan[T]) Set(paths ...string) { p.assign(p.encode(), paths) }

// SetUnknown leaves the values at the paths to be read after the apply, except where the user configured
// one. A path into a list or set of objects applies to each of them.
func (p *Plan[T]) SetUnknown(paths ...string) { p.assign(shape.Pending(), paths) }

// Replace makes the change to a top-level field replace the resource.
func (p *Plan[T]) Replace(name string) { p.replace = append(p.replace, name) }

func (p *Plan[T]) assign(source shape.Value, paths []string) {
	for _, path := range paths {
		p.next = p.object.Assign(p.next, p.config, source, path)
	}
}
