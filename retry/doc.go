// Package retry repeats a call while a rule says that waiting will help, and
// fails at once otherwise. It imports only the standard library.
//
// [While] retries one function, with nothing to set up:
//
//	user, err := retry.While(ctx, 2*time.Minute, isNotFound,
//		func(ctx context.Context) (*User, error) { return client.CreateUser(ctx, name) })
//
// # Rules
//
// An error is described as a [Failure] and matched against [Rule] values. A
// rule is data: what it matches, how long to keep trying and at what [Pace].
// An error that no rule matches is final. [TransportRules] covers throttling,
// 5xx replies and network faults for any HTTP API.
//
// # Calls
//
// [New] compiles rules into an [Engine]. Keep one for each provider instance,
// and send calls through [Do]:
//
//	user, err := retry.Do(ctx, engine, retry.Call{Operation: "CreateUser"},
//		func(ctx context.Context) (*User, error) { return client.CreateUser(ctx, name) })
//
// Whatever ends a wait, the result is an [*Error] that wraps the service's last
// error and says which rule applied, for how long, and what to change. [Poll]
// waits for an object to reach a status. [Engine.Transport] puts the engine under
// an HTTP client, and [Permanent] overrules it.
//
// # Lost replies
//
// After a 5xx reply, a timeout or a broken connection, a call may have taken
// effect. [Do] sends it again only if its [Effect] says that this is safe.
// [DoOrRecover] takes a function that looks for the call's own result first.
//
// # Operations
//
// [Begin] marks a context as one create, read, update or delete. All calls
// under it draw on one budget for each rule, and an [*Error] from an inner call
// is final to the calls around it, so waits never multiply. The context's
// deadline bounds everything.
//
// # Sharing
//
// Calls on one engine that wait under the same rule for the same subject take
// turns to send a single probe, and all go once it gets through. Throttled calls
// share by operation. The package leaves no goroutine behind.
package retry
