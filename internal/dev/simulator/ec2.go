package simulator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

// VPC is the one VPC, which holds every subnet and security group.
const VPC = "vpc-0123456789abcdef0"

type ec2API struct{ scope }

var ec2Operations = []operation{handle(ec2API.describeGroups).named("DescribeSecurityGroups")}

type securityGroup struct {
	home     place
	id, name string
}

// group takes an id that it has not seen as given.
func (s scope) group(id string) *securityGroup {
	g := find(s.groups, func(g *securityGroup) bool { return g.home == s.place && g.id == id })
	if g == nil {
		g = &securityGroup{s.place, id, "group-" + strings.TrimPrefix(id, "sg-")}
		s.groups = append(s.groups, g)
	}
	return g
}

// groupNamed makes the group if there is none.
func (s scope) groupNamed(name string) *securityGroup {
	g := find(s.groups, func(g *securityGroup) bool { return g.home == s.place && g.name == name })
	if g == nil {
		g = s.group("sg-" + s.newID(hexDigits, 17))
		g.name = name
	}
	return g
}

// describeGroupsInput stands in for the type of the EC2 SDK, which is not a dependency.
type describeGroupsInput struct {
	GroupID, GroupName []string
	Filter             []struct {
		Name  string
		Value []string
	}
}

func (a ec2API) describeGroups(in *describeGroupsInput) (*rawXML, error) {
	for _, id := range in.GroupID {
		if !strings.HasPrefix(id, "sg-") {
			return nil, refusef("InvalidGroupId.Malformed", "Invalid id: %q (expecting \"sg-...\")", id)
		}
		a.group(id)
	}
	for _, name := range in.GroupName {
		a.groupNamed(name)
	}
	found := slices.DeleteFunc(slices.Clone(a.groups), func(g *securityGroup) bool {
		return g.home != a.place || !selects(in.GroupID, g.id) || !selects(in.GroupName, g.name)
	})
	for _, filter := range in.Filter {
		field, ok := groupFilters[filter.Name]
		if filter.Name == "owner-id" {
			field, ok = func(*securityGroup) string { return a.account }, true
		}
		if !ok {
			return nil, a.invalid("The filter '%s' is invalid", filter.Name)
		}
		found = slices.DeleteFunc(found, func(g *securityGroup) bool { return !selects(filter.Value, field(g)) })
	}
	var items strings.Builder
	for _, g := range found {
		fmt.Fprintf(&items, "<item><ownerId>%s</ownerId><groupId>%s</groupId><groupName>%s</groupName><vpcId>%s</vpcId></item>",
			a.account, wire.Escape(g.id), wire.Escape(g.name), VPC)
	}
	return new(rawXML(fmt.Sprintf(`<DescribeSecurityGroupsResponse xmlns="http://ec2.amazonaws.com/doc/2016-11-15/">`+
		"<requestId>%s</requestId><securityGroupInfo>%s</securityGroupInfo></DescribeSecurityGroupsResponse>", a.requestID, &items))), nil
}

var groupFilters = map[string]func(*securityGroup) string{
	"group-id":   func(g *securityGroup) string { return g.id },
	"group-name": func(g *securityGroup) string { return g.name },
	"vpc-id":     func(*securityGroup) string { return VPC },
}
