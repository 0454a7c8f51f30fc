package simulator

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

var apigatewayOperations = []operation{
	handle(domainAPI.create).at("POST /domainnames", http.StatusCreated),
	handle(domainAPI.list).at("GET /domainnames", http.StatusOK),
	handle(domainAPI.get).at("GET /domainnames/{DomainName}", http.StatusOK),
	handle(domainAPI.update).at("PATCH /domainnames/{DomainName}", http.StatusOK),
	handle(domainAPI.delete).at("DELETE /domainnames/{DomainName}", http.StatusAccepted),
	handle(domainAPI.tag).at("PUT /tags/{ResourceArn}", http.StatusNoContent),
	handle(domainAPI.untag).at("DELETE /tags/{ResourceArn}", http.StatusNoContent),
	handle(domainAPI.getTags).at("GET /tags/{ResourceArn}", http.StatusOK),
}

func (a domainAPI) create(in *apigateway.CreateDomainNameInput) (*types.DomainName, error) {
	d, s := &domain{kind: KindDomainName}, wire.Convert[types.DomainName](in)
	fill(&s.EndpointConfiguration, types.EndpointConfiguration{})
	if len(s.EndpointConfiguration.Types) == 0 {
		s.EndpointConfiguration.Types = []types.EndpointType{types.EndpointTypeEdge}
	}
	regional := hasEndpoint(s, types.EndpointTypeRegional)
	switch {
	case len(s.EndpointConfiguration.Types) > 1:
		return nil, a.invalid("Cannot create a domain name with more than one endpoint type")
	case regional && s.CertificateArn != nil:
		return nil, a.invalid("Cannot import certificates for EDGE while REGIONAL is active.")
	case !regional && s.RegionalCertificateArn != nil:
		return nil, a.invalid("Cannot import certificates for REGIONAL while %s is active.", s.EndpointConfiguration.Types[0])
	}
	if in.CertificateBody != nil {
		m, err := parseMaterial(*in.CertificateBody, aws.ToString(in.CertificatePrivateKey), aws.ToString(in.CertificateChain))
		if err != nil {
			return nil, a.invalid("Could not import: %v.", err)
		}
		if !m.covers([]string{*in.DomainName}) {
			return nil, a.invalid("The domain name to be created is not covered by the provided certificate.")
		}
		d.uploaded = "arn:" + a.partition() + ":acm:" + a.region + ":" + gatewayAccount + ":certificate/" + a.newUUID()
		if regional {
			s.RegionalCertificateArn = new(d.uploaded)
		} else {
			s.CertificateArn = new(d.uploaded)
		}
	}
	if err := a.add(d, s); err != nil {
		return nil, err
	}
	return d.view(a.running), nil
}

func (a domainAPI) get(in *apigateway.GetDomainNameInput) (*types.DomainName, error) {
	d, err := a.find(in.DomainName, in.DomainNameId, true)
	if err != nil {
		return nil, err
	}
	return d.view(a.tick), nil
}

func (a domainAPI) list(in *apigateway.GetDomainNamesInput) (*apigateway.GetDomainNamesOutput, error) {
	if outside(in.Limit, 1, 500) {
		return nil, a.invalid("The limit must be between 1 and 500")
	}
	found, next, err := page(a.scope, a.listed(), in.Position, in.Limit, 25)
	out := &apigateway.GetDomainNamesOutput{Items: []types.DomainName{}, Position: next}
	for _, d := range found {
		out.Items = append(out.Items, *d.view(a.running))
	}
	return out, err
}

func (a domainAPI) update(in *apigateway.UpdateDomainNameInput) (*types.DomainName, error) {
	d, err := a.findToChange(in.DomainName, in.DomainNameId)
	if err != nil {
		return nil, err
	}
	next := wire.Clone(&d.settings)
	fill(&next.MutualTlsAuthentication, types.MutualTlsAuthentication{})
	for _, op := range in.PatchOperations {
		if !patchDomain(next, op.Op, aws.ToString(op.Path), aws.ToString(op.Value)) {
			return nil, a.invalid("%s Invalid request input", aws.ToString(op.Path))
		}
	}
	if err := a.checkMigration(&d.settings, next); err != nil {
		return nil, err
	}
	if err := a.save(d, next); err != nil {
		return nil, err
	}
	return d.view(a.running), nil
}

// checkMigration applies the conditions of AWS's guide to a change of endpoint type. The texts are invented.
func (a domainAPI) checkMigration(old, next *types.DomainName) error {
	enhanced := func(s *types.DomainName) bool { return strings.HasPrefix(string(s.SecurityPolicy), "SecurityPolicy_") }
	had, has := old.EndpointConfiguration.Types, next.EndpointConfiguration.Types
	switch adding := len(without(has, had...)) > 0; {
	case adding && len(has) == 1:
		return a.invalid("Add the new endpoint type before removing the old one")
	case adding && old.EndpointAccessMode == types.EndpointAccessModeStrict:
		return a.invalid("An endpoint type can only be added in the endpoint access mode BASIC")
	case adding && enhanced(old) != enhanced(next):
		return a.invalid("Both endpoint types must have the same kind of security policy")
	case max(len(had), len(has)) > 1 && old.EndpointAccessMode != next.EndpointAccessMode:
		return a.invalid("The endpoint access mode cannot be changed while there are two endpoint types")
	}
	return nil
}

// patchDomain reports whether the operation is supported.
func patchDomain(s *types.DomainName, op types.Op, path, value string) bool {
	endpoint, kind := s.EndpointConfiguration, types.EndpointType(value)
	if field, ok := map[string]**string{
		"/certificateArn":                            &s.CertificateArn,
		"/certificateName":                           &s.CertificateName,
		"/regionalCertificateArn":                    &s.RegionalCertificateArn,
		"/regionalCertificateName":                   &s.RegionalCertificateName,
		"/ownershipVerificationCertificateArn":       &s.OwnershipVerificationCertificateArn,
		"/policy":                                    &s.Policy,
		"/managementPolicy":                          &s.ManagementPolicy,
		"/mutualTlsAuthentication/truststoreUri":     &s.MutualTlsAuthentication.TruststoreUri,
		"/mutualTlsAuthentication/truststoreVersion": &s.MutualTlsAuthentication.TruststoreVersion,
	}[path]; ok {
		if *field = optional(value); op == types.OpRemove {
			*field = nil
		}
		return op == types.OpAdd || op == types.OpReplace || op == types.OpRemove
	}
	switch string(op) + " " + path {
	case "add /endpointConfiguration/types":
		endpoint.Types = union(endpoint.Types, kind)
	case "remove /endpointConfiguration/types":
		endpoint.Types = without(endpoint.Types, kind)
	case "replace /endpointConfiguration/ipAddressType":
		endpoint.IpAddressType = types.IpAddressType(value)
	case "replace /securityPolicy":
		s.SecurityPolicy = cmp.Or(types.SecurityPolicy(value), s.SecurityPolicy)
	case "replace /routingMode":
		s.RoutingMode = types.RoutingMode(value)
	case "replace /endpointAccessMode":
		s.EndpointAccessMode = types.EndpointAccessMode(value)
	default:
		return false
	}
	return true
}

func (a domainAPI) delete(in *apigateway.DeleteDomainNameInput) (*apigateway.DeleteDomainNameOutput, error) {
	d, err := a.find(in.DomainName, in.DomainNameId, false)
	if err != nil {
		return nil, err
	}
	a.removeDomain(d)
	return &apigateway.DeleteDomainNameOutput{}, nil
}

func (a domainAPI) tag(in *apigateway.TagResourceInput) (*apigateway.TagResourceOutput, error) {
	d, err := a.tagged(in.ResourceArn)
	if err != nil {
		return nil, err
	}
	return &apigateway.TagResourceOutput{}, a.addTags(&d.record, in.Tags)
}

func (a domainAPI) untag(in *apigateway.UntagResourceInput) (*apigateway.UntagResourceOutput, error) {
	d, err := a.tagged(in.ResourceArn)
	if err != nil {
		return nil, err
	}
	d.tags.remove(in.TagKeys...)
	return &apigateway.UntagResourceOutput{}, nil
}

func (a domainAPI) getTags(in *apigateway.GetTagsInput) (*apigateway.GetTagsOutput, error) {
	d, err := a.tagged(in.ResourceArn)
	if err != nil {
		return nil, err
	}
	return &apigateway.GetTagsOutput{Tags: d.tags}, nil
}
