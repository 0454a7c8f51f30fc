// Package shape plans, merges and validates the values of a resource, driven by a description of its
// fields. Resources do not use it directly: package field builds the description from typed declarations.
//
// The official provider is built on SDKv2, which Terraform forgives for confusing null with "", for
// respelling what was configured and for changing planned values. A framework provider gets no such
// leniency, so the same configurations are made to work in three steps:
//
//   - [Object.Plan] turns a configuration and the prior state into a plan. It fills in defaults, carries
//     computed values over, and keeps a prior value that means the same as the configured one.
//   - [Object.Complete] turns a plan into the state after an apply. It fills in what was unknown and
//     touches nothing else.
//   - [Object.Refresh] turns what AWS returned into state. It keeps the prior spelling unless the meaning
//     has changed.
//
// Terraform plans a second time during an apply, once unknown values are known, and refuses a result that
// contradicts the first. So Plan never lets a known value depend on how an unknown one turns out.
package shape
