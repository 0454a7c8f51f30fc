// Package settletest keeps a provider's acceptance tests from failing on known
// races. It wraps the servers that terraform-plugin-testing runs in process, be
// they SDKv2, framework or muxed:
//
//	ProtoV6ProviderFactories: settletest.ProtoV6(t, factories, rules...),
//
// When a change or a read fails on an error that a rule waits on, the wrapper sends
// the request again if the exec command would, and logs that to the test.
//
// It has no record of the provider's API calls. So a create is sent again only if it
// returned no state and matches one of the rules given, which thereby vouches that
// the error means that nothing was made. An update is not sent again, and a repeated
// delete counts only if a read then finds nothing. The Kubernetes and Helm providers
// are judged as exec judges them.
//
// Rules see the text of each error diagnostic. Those given come before the built-in
// ones, and replace any of the same name.
package settletest

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// ProtoV5 wraps the ProtoV5ProviderFactories of one test, and leaves the map that
// it is given as it is. It fails the test if a rule is not valid.
func ProtoV5(t testing.TB, factories map[string]func() (tfprotov5.ProviderServer, error), rules ...retry.Rule) map[string]func() (tfprotov5.ProviderServer, error) {
	t.Helper()
	return wrapAll(newRun(t, rules), factories, wrapV5)
}

// ProtoV6 is [ProtoV5] for ProtoV6ProviderFactories.
func ProtoV6(t testing.TB, factories map[string]func() (tfprotov6.ProviderServer, error), rules ...retry.Rule) map[string]func() (tfprotov6.ProviderServer, error) {
	t.Helper()
	return wrapAll(newRun(t, rules), factories, wrapV6)
}

func wrapAll[S any](r *run, factories map[string]func() (S, error), wrap func(*session, S) S) map[string]func() (S, error) {
	wrapped := make(map[string]func() (S, error), len(factories))
	for name, factory := range factories {
		wrapped[name] = func() (S, error) {
			server, err := factory()
			if err != nil {
				return server, err
			}
			return wrap(r.newSession(name), server), nil
		}
	}
	return wrapped
}
