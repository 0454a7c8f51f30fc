// Package retrytest injects lag and faults into HTTP calls, so that a test can
// force a race that a real service shows only now and then. It imports only the
// standard library, and works with any client and any backend.
//
// # Rules
//
// A [Rule] says which calls meet which [Fault], and for how long. Here a new
// team stays invisible to the call that adds a member, for two calls:
//
//	faults := retrytest.New(retrytest.Rule{
//		After: retrytest.Route("POST /teams"),
//		On:    retrytest.Route("POST /teams/{id}/members"),
//		Fault: retrytest.Reply{Status: 404, Body: "no such team"},
//		Times: 2,
//	})
//
// Name calls with [Route], [AWS] or a [Matcher] of your own, and check what the
// client did with [Injector.Calls].
//
// # Where it goes
//
// Give the client [Injector.Transport]. If all that you can set is an endpoint,
// serve [Injector.Handler], in front of a fake or of a reverse proxy to the real
// service. A request is read into memory whole, and so is a handler's reply.
//
// # Time
//
// The package starts no goroutine and uses only the ordinary clock. With
// [InProcess] as the backend no socket is involved, so a lag of minutes passes
// at once in a testing/synctest bubble.
package retrytest
