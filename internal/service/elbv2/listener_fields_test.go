package elbv2

import (
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
)

func TestListenerFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, listenerFields(), func(l *listener) *listener {
		l.DefaultActions = actionsToSend(l.DefaultActions)
		for _, a := range l.DefaultActions {
			if a.AuthenticateOidcConfig != nil {
				a.AuthenticateOidcConfig.ClientSecret = nil
			}
		}
		return l
	})
}
