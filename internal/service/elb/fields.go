package elb

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// balancer is a load balancer with its attributes, which AWS keeps apart.
type balancer struct {
	name, namePrefix                  string
	arn, dnsName, zoneID              string
	sourceGroup, sourceGroupID        string
	internal                          *bool
	zones, subnets, groups, instances []string
	listeners                         []types.Listener
	health                            *types.HealthCheck
	attributes                        attributes
}

var validName = field.Matches(`^[0-9A-Za-z]([0-9A-Za-z-]{0,30}[0-9A-Za-z])?$`,
	"be 1 to 32 letters, digits or hyphens, with no hyphen first or last")

func balancerFields() []field.Field[balancer] {
	return []field.Field[balancer]{
		field.Text("name", "The load balancer's name. By default one is generated that starts with `"+defaultPrefix+"`.",
			func(b *balancer) *string { return &b.name }).Computed().Replace().ConflictsWith("name_prefix").Validate(validName),
		field.Text("name_prefix", "Generates a unique name that starts with these characters, at most 6.",
			func(b *balancer) *string { return &b.namePrefix }).Computed().Replace().
			Validate(field.Matches(`^[0-9A-Za-z][0-9A-Za-z-]{0,5}$`, "be 1 to 6 letters, digits or hyphens, with no hyphen first")),
		field.Bool("internal", "Whether it has private addresses only.", func(b *balancer) **bool { return &b.internal }).Computed().Replace(),
		field.Set("availability_zones", "The zones to serve, through the default VPC. Set either this or `subnets`.",
			func(b *balancer) *[]string { return &b.zones }).Computed().EmptyIsUnset().ChangesWith("subnets"),
		field.Set("subnets", "The subnets to serve, at most one in a zone. Changing all of them at once replaces the load balancer.",
			func(b *balancer) *[]string { return &b.subnets }).Computed().EmptyIsUnset().ChangesWith("availability_zones"),
		field.Set("security_groups", "The ids of its security groups. By default AWS chooses one.",
			func(b *balancer) *[]string { return &b.groups }).Computed().EmptyIsUnset(),
		field.Set("instances", "The instances to send traffic to. Leave it out if an Auto Scaling group or an attachment registers them.",
			func(b *balancer) *[]string { return &b.instances }).Computed(),
		listenerField(),
		healthCheckField(),
		field.Within(func(b *balancer) *attributes { return &b.attributes }, attributeFields()...),

		field.Text("arn", "The load balancer's ARN. Its account is empty if the provider does not know its own.",
			func(b *balancer) *string { return &b.arn }).ReadOnly(),
		field.Text("dns_name", "The load balancer's host name.", func(b *balancer) *string { return &b.dnsName }).ReadOnly(),
		field.Text("zone_id", "The Route 53 hosted zone of `dns_name`, for alias records.", func(b *balancer) *string { return &b.zoneID }).ReadOnly(),
		field.Text("source_security_group", "The security group that its traffic comes from, as `OWNER/NAME`. AWS chooses it, whatever is configured.",
			func(b *balancer) *string { return &b.sourceGroup }).Computed().ChangesWith("security_groups"),
		field.Text("source_security_group_id", "The id of that group. With several security groups, it is empty unless `ec2:DescribeSecurityGroups` is allowed.",
			func(b *balancer) *string { return &b.sourceGroupID }).ReadOnly().ChangesWith("security_groups"),
	}
}

// planBalancer replaces a load balancer that keeps none of its subnets, since the new ones may be in another
// VPC. Subnets that are not known yet count as new: an apply cannot turn an update into a replacement.
func planBalancer(p *resourcekit.Plan[balancer]) error {
	if p.Old != nil && p.Changed("subnets") && len(without(p.Old.subnets, p.New.subnets)) == len(p.Old.subnets) {
		p.Replace("subnets")
	}
	return nil
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(unwanted, s) })
}

func listenerField() field.Field[balancer] {
	type listener = types.Listener
	protocols := []string{"HTTP", "HTTPS", "SSL", "TCP"}
	return field.Group(
		field.BlockSet("listener", "A port to listen on. A new certificate is swapped in place. Any other change removes the listener and adds it again.",
			func(b *balancer) *[]listener { return &b.listeners },
			field.IntFunc("lb_port", "The port that clients connect to.",
				func(l *listener) *int32 { return &l.LoadBalancerPort },
				func(l *listener, port *int32) { l.LoadBalancerPort = *field.Ensure(&port) }).Required().Between(1, 65535),
			field.String("lb_protocol", "The protocol that clients use.",
				func(l *listener) **string { return &l.Protocol }).Required().OneOf(protocols...).AnyCase(),
			field.Int("instance_port", "The port that instances listen on.",
				func(l *listener) **int32 { return &l.InstancePort }).Required().Between(1, 65535),
			field.String("instance_protocol", "The protocol that instances use.",
				func(l *listener) **string { return &l.InstanceProtocol }).Required().OneOf(protocols...).AnyCase(),
			field.String("ssl_certificate_id", "The ARN of an HTTPS or SSL listener's certificate, from ACM or IAM.",
				func(l *listener) **string { return &l.SSLCertificateId }).Certificate(field.CertificateUse{IAM: true}),
			field.Check(checkCertificate),
		).Required().Key("lb_port"),
		field.Check(checkPorts),
	)
}

func checkCertificate(l *types.Listener, config field.Config) error {
	switch plain := config.Set("lb_protocol") && config.Set("instance_protocol") && !secure(l.Protocol) && !secure(l.InstanceProtocol); {
	case plain && config.Set("ssl_certificate_id"):
		return field.Blame("ssl_certificate_id", errors.New("can be set only on an HTTPS or SSL listener"))
	case secure(l.Protocol) && config.Unset("ssl_certificate_id"):
		return field.Blame("ssl_certificate_id", errors.New("must be set on an HTTPS or SSL listener"))
	}
	return nil
}

func checkPorts(b *balancer, config field.Config) error {
	if !config.Known("listener") {
		return nil
	}
	for _, l := range b.listeners {
		if first, _ := onPort(b.listeners, l.LoadBalancerPort); !sameListener(first, l) {
			return field.Blame("listener", fmt.Errorf("two different listeners have the lb_port %d", l.LoadBalancerPort))
		}
	}
	return nil
}

func healthCheckField() field.Field[balancer] {
	type check = types.HealthCheck
	return field.Block("health_check", "How instances are probed. Without this block, the health check is left as it is.",
		func(b *balancer) **check { return &b.health },
		field.String("target", "What to probe: `TCP:PORT`, `SSL:PORT`, `HTTP:PORT/PATH` or `HTTPS:PORT/PATH`.",
			func(c *check) **string { return &c.Target }).Required().Validate(validTarget).Equivalent(sameTarget),
		field.Int("interval", "Seconds between probes.", func(c *check) **int32 { return &c.Interval }).Required().Between(5, 300),
		field.Int("timeout", "Seconds to wait for an answer, fewer than `interval`.",
			func(c *check) **int32 { return &c.Timeout }).Required().Between(2, 60),
		field.Int("healthy_threshold", "How many successes in a row make an instance healthy.",
			func(c *check) **int32 { return &c.HealthyThreshold }).Required().Between(2, 10),
		field.Int("unhealthy_threshold", "How many failures in a row make an instance unhealthy.",
			func(c *check) **int32 { return &c.UnhealthyThreshold }).Required().Between(2, 10),
	).Unmanaged().AbsentWhen(isDefaultCheck)
}

// isDefaultCheck recognises the health check that AWS gives every new load balancer, so that an import or a
// move need not drop it from the state again.
func isDefaultCheck(c *types.HealthCheck) bool {
	numbers := [...]int32{aws.ToInt32(c.Interval), aws.ToInt32(c.Timeout), aws.ToInt32(c.UnhealthyThreshold), aws.ToInt32(c.HealthyThreshold)}
	return sameTarget(aws.ToString(c.Target), "TCP:80") && numbers == [...]int32{30, 5, 2, 10}
}

const longestPath = 1024

var targetForm = regexp.MustCompile(`^(?i)(?:(?:tcp|ssl):(\d+)|https?:(\d+)(\D.*))$`)

func validTarget(target string) error {
	parts := targetForm.FindStringSubmatch(target)
	if parts == nil {
		return fmt.Errorf("must be TCP:PORT, SSL:PORT, HTTP:PORT/PATH or HTTPS:PORT/PATH, not %q", target)
	}
	if port, err := strconv.ParseUint(parts[1]+parts[2], 10, 16); err != nil || port == 0 {
		return fmt.Errorf("must have a port from 1 to 65535, not %s", parts[1]+parts[2])
	}
	if utf8.RuneCountInString(parts[3]) > longestPath {
		return fmt.Errorf("must have a path of at most %d characters", longestPath)
	}
	return nil
}

// sameTarget ignores the case of the protocol, but not of the path.
func sameTarget(a, b string) bool {
	protocolA, restA, _ := strings.Cut(a, ":")
	protocolB, restB, _ := strings.Cut(b, ":")
	return strings.EqualFold(protocolA, protocolB) && restA == restB
}
