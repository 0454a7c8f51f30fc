package apigateway

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"
)

// migration spreads an update's patches over the calls that move a domain between edge-optimized and regional,
// as AWS's guide does: the new endpoint is added, and then the old one removed. Some calls may be empty. A
// domain that has both endpoints takes up where it stopped.
func migration(old, next *domain, patches []patch) [][]patch {
	to, from := next.endpointType(), types.EndpointTypeEdge
	if to == types.EndpointTypeEdge {
		from = types.EndpointTypeRegional
	}
	var before, add, remove, after []patch
	if !old.hasEndpoint(to) {
		add = append(add, endpointPatch(types.OpAdd, to))
	}
	if old.hasEndpoint(from) {
		remove = append(remove, endpointPatch(types.OpRemove, from))
	}
	// Both endpoints must have the same kind of security policy, and neither may be strict or ask for mutual TLS.
	losesEnhanced := old.enhanced() && !next.enhanced()
	for _, p := range patches {
		policy, mode := p.argument == "security_policy", p.argument == "endpoint_access_mode"
		switch endpoint := endpointOfArgument(p.argument); {
		case endpoint == to:
			if !old.hasEndpoint(to) {
				p.op = types.OpAdd
			}
			add = append(add, p)
		case endpoint == from && *p.value == "":
			p.op, p.value = types.OpRemove, nil
			remove = append(remove, p)
		case (policy || mode) && losesEnhanced, mode && old.strict(), p.argument == truststoreURI && *p.value == "":
			before = append(before, p)
		case policy && old.enhanced():
			add = append(add, p)
		default:
			after = append(after, p)
		}
	}
	return [][]patch{before, add, remove, after}
}

// canMigrate reports whether AWS can give a public domain the other endpoint type in place. No patch uploads a
// certificate, and a strict domain would have to be less strict for a while.
func canMigrate(old, next *domain) bool {
	return next.body == nil && (!old.strict() || !next.strict())
}

func endpointPatch(op types.Op, kind types.EndpointType) patch {
	return patch{op, endpointTypes, "/endpointConfiguration/types", new(string(kind)), func(d *domain) bool {
		return d.hasEndpoint(kind) == (op == types.OpAdd)
	}}
}

// endpointOfArgument returns the endpoint whose certificate an argument sets, or "".
func endpointOfArgument(argument string) types.EndpointType {
	switch argument {
	case "certificate_arn", "certificate_name":
		return types.EndpointTypeEdge
	case "regional_certificate_arn", "regional_certificate_name":
		return types.EndpointTypeRegional
	}
	return ""
}

func (d *domain) enhanced() bool {
	return strings.HasPrefix(string(d.SecurityPolicy), "SecurityPolicy_")
}

func (d *domain) strict() bool { return d.EndpointAccessMode == types.EndpointAccessModeStrict }
