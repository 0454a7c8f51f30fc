package iam

import (
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
)

func TestFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, certificateFields(), func(c *certificate) *certificate {
		c.body, c.key, c.writeOnlyKey, c.keyVersion = strings.TrimSpace(c.body), "", "", nil
		return c
	})
}
