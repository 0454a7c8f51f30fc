// Package storm tests that no mix of lag, faults and interrupts makes a resource lose, double or adopt an object.
//
// A seed takes a certificate and a resource that serves it through four configurations: the certificate alone,
// the certificate changed and in use, a rotation to a second certificate, and nothing. It drives them over the
// plugin protocol as Terraform would, against the simulator, with the real rules and budgets, in a
// [testing/synctest] bubble. The seed also draws how slow the simulated AWS is, and the weather of each step:
//
//	calm       no faults                                    the step must succeed
//	squall     up to six faults                             the step must succeed
//	interrupt  a squall, and Ctrl-C in or after some call   it may fail, but loses nothing that reads show in time
//	outage     from some call on, every call fails          it may fail, and lose an object if it says so
//
// After every step the state must agree with the simulator. A rerun in calm weather must succeed, the plan after
// that must be empty, and the last configuration must leave nothing. A Beanstalk launch may fail for a lag, and a
// private domain name for a second fault.
//
//	go test ./internal/dev/storm                               a quick run
//	make storm                                             2,000 seeds, and a count of what happened
//	SETTLE_STORM_SEED=417 go test -v ./internal/dev/storm      one seed, with every step and call
package storm
