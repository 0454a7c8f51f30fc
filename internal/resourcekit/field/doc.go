// Package field declares each argument of a resource once, bound to a member of a Go struct, usually one of
// the SDK's own. The declaration yields the schema, the documentation, the validation, the request and the
// state, so an argument cannot be accepted and then ignored.
//
//	field.BlockSet("origin", "Where content comes from.",
//		func(c *config) *[]types.Origin { return &c.Origins },
//		field.String("origin_id", "Names the origin.", func(o *types.Origin) **string { return &o.Id }).Required(),
//		field.Int("connection_attempts", "Tries to connect.",
//			func(o *types.Origin) **int32 { return &o.ConnectionAttempts }).Default(3).Between(1, 3),
//	).Required().Key("origin_id")
//
// # Kinds
//
//	Terraform type        bound to a member           or to a getter and a setter
//	string                String, Text, Enum, Time    StringFunc
//	number                Int                         IntFunc
//	bool                  Bool                        BoolFunc
//	list, set, map        List, Set, IntSet, Map
//	one block or none     Block                       BlockFunc
//	list or set of blocks BlockList, BlockSet
//
// A setter is called even for an argument that is not set, with nil, so it can write the empty wrapper that
// an API insists on. [Within] declares the members of a nested struct as if they were the outer one's, and
// [Group] shares declarations. A list or set of blocks that is ReadOnly becomes a computed attribute.
//
// # Who chooses the value
//
//	(nothing)   optional; removing it from the configuration removes it from AWS
//	Required    the user
//	Default(v)  the user, or else v
//	Computed    the user, or else AWS; removing it from the configuration changes nothing
//	Unmanaged   the same, for a block
//	ReadOnly    AWS
//
// Computed and ReadOnly values stay known during an update. Mark the ones that the update changes with
// Volatile or ChangesWith.
//
// # What the struct holds
//
// Null and unknown values are nil. So is "", unless the field is Required, has a Default or is KeepEmpty.
// Empty collections are nil, without their null and "" elements. A choice written in another case has AWS's
// spelling, and a field whose OnlyWhen does not hold is nil.
//
// # What counts as a change
//
// Null, "", 0, false and empty collections all mean "not set", and the state keeps whichever was written.
// AnyCase, Equivalent, SameWhen and AbsentWhen add further spellings of one meaning. A difference in
// spelling alone is never drift, never forces a replacement and is never sent to AWS.
//
// A mistake in a declaration panics when the schema is built, which any test of the resource does.
package field
