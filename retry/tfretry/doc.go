// Package tfretry connects the resources of any terraform-plugin-framework
// provider to package retry. It imports nothing of AWS.
//
// # Wrapping
//
// One line wraps a provider's resources:
//
//	func (p *myProvider) Resources(context.Context) []func() resource.Resource {
//		return tfretry.Wrap(tfretry.Options{}, newUser, newTeam)
//	}
//
// Each create, read, update and delete then runs as one [retry.Begin]
// operation, so the calls that it sends through [retry.Do] know their phase and
// share their budgets. Its context has the deadline that the user set in the
// resource's timeouts block or attribute, or else the default from
// [ResourceWithTimeouts] or [Options.Timeouts]. Each wait is a tflog entry at
// level INFO, and a success that waited over 30 s adds one warning.
//
// [WrapDataSources], [WrapEphemeralResources] and [WrapActions] do the same for
// the other things that a provider offers.
//
// # Diagnostics
//
// Report errors with [Diagnostic], which keeps the Go error:
//
//	resp.Diagnostics.Append(tfretry.Diagnostic("Creating user", err))
//
// For a [*retry.Error] the summary is the cause. The detail holds the service's
// last error, the rule, attempts and time, and what to change. The wrapper puts
// the diagnostic on the attribute that holds [retry.Error.Subject], and names
// the timeouts setting if the deadline ended the wait.
//
// # Running a method again
//
// It is best to retry the one call that fails. Where that is out of reach,
// [Options.Rerun] or [ResourceWithRerun] has the whole method run again. Each
// error diagnostic is classified by the Go error that it carries, or else by
// its summary and detail, in which "status 404" or "404 Not Found" gives the
// HTTP status. The method is not run again if:
//
//   - any of its errors matches no rule that waits;
//   - an error is a [*retry.Error], or the text of one: that wait is over;
//   - an error is [retry.Permanent];
//   - it is a create that set state or identity;
//   - it is a create that has changed something through an engine, or an update
//     that has done so with a [retry.Write];
//   - it is a create or update whose call may have taken effect, as after a 5xx
//     reply or a broken connection.
//
// State, identity and diagnostics are reset between tries. Private state cannot
// be. A create whose calls do not go through an engine must set state as soon as
// the object exists, or a second run would make a second object.
package tfretry
