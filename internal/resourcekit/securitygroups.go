package resourcekit

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
)

const securityGroupsTimeout = 10 * time.Second

// SecurityGroups asks EC2 for a detail that a resource can do without. It reports false if EC2 is denied,
// slow or missing from an emulator.
func (c Call) SecurityGroups(ctx context.Context, filter awsclient.SecurityGroupFilter) ([]awsclient.SecurityGroup, bool) {
	ctx, cancel := context.WithTimeout(ctx, securityGroupsTimeout)
	defer cancel()
	groups, err := c.Clients.SecurityGroups(ctx, c.Region, filter)
	if err != nil {
		tflog.Warn(ctx, "Going on without EC2's security groups: "+err.Error())
	}
	return groups, err == nil
}
