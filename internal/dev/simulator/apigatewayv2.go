package simulator

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	v1 "github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

var apigatewayv2Operations = []operation{
	handle(domainAPI.createV2).at("POST /v2/domainnames", http.StatusCreated),
	handle(domainAPI.listV2).at("GET /v2/domainnames", http.StatusOK),
	handle(domainAPI.getV2).at("GET /v2/domainnames/{DomainName}", http.StatusOK),
	handle(domainAPI.updateV2).at("PATCH /v2/domainnames/{DomainName}", http.StatusOK),
	handle(domainAPI.deleteV2).at("DELETE /v2/domainnames/{DomainName}", http.StatusNoContent),
	handle(domainAPI.tagV2).at("POST /v2/tags/{ResourceArn}", http.StatusCreated),
	handle(domainAPI.untagV2).at("DELETE /v2/tags/{ResourceArn}", http.StatusNoContent),
	handle(domainAPI.getTagsV2).at("GET /v2/tags/{ResourceArn}", http.StatusOK),
}

func domainToV2(s *v1.DomainName) *types.DomainName {
	c := wire.Convert[types.DomainNameConfiguration](s)
	c.IpAddressType = types.IpAddressType(s.EndpointConfiguration.IpAddressType)
	c.EndpointType, c.ApiGatewayDomainName, c.HostedZoneId = types.EndpointTypeEdge, s.DistributionDomainName, s.DistributionHostedZoneId
	if hasEndpoint(s, v1.EndpointTypeRegional) {
		c.EndpointType, c.ApiGatewayDomainName, c.HostedZoneId = types.EndpointTypeRegional, s.RegionalDomainName, s.RegionalHostedZoneId
		c.CertificateArn, c.CertificateName = s.RegionalCertificateArn, s.RegionalCertificateName
	}
	d := wire.Convert[types.DomainName](s)
	d.ApiMappingSelectionExpression, d.DomainNameConfigurations = new("$request.basepath"), []types.DomainNameConfiguration{*c}
	d.RoutingMode = types.RoutingMode(strings.Replace(string(s.RoutingMode), "BASE_PATH", "API", 1))
	return d
}

// applyV2 changes what the request names, and leaves the rest.
func (a domainAPI) applyV2(s *v1.DomainName, in *apigatewayv2.UpdateDomainNameInput) error {
	s.RoutingMode = cmp.Or(v1.RoutingMode(strings.Replace(string(in.RoutingMode), "API", "BASE_PATH", 1)), s.RoutingMode)
	if m := in.MutualTlsAuthentication; m != nil {
		fill(&s.MutualTlsAuthentication, v1.MutualTlsAuthentication{})
		have := s.MutualTlsAuthentication
		have.TruststoreUri = cmp.Or(m.TruststoreUri, have.TruststoreUri)
		if m.TruststoreVersion != nil {
			have.TruststoreVersion = optional(*m.TruststoreVersion)
		}
	}
	for _, c := range in.DomainNameConfigurations {
		if c.EndpointType == types.EndpointTypeEdge || len(in.DomainNameConfigurations) > 1 {
			return a.invalid("Exactly one REGIONAL domain name configuration is supported")
		}
		s.RegionalCertificateArn = cmp.Or(c.CertificateArn, s.RegionalCertificateArn)
		s.RegionalCertificateName = cmp.Or(c.CertificateName, s.RegionalCertificateName)
		s.OwnershipVerificationCertificateArn = c.OwnershipVerificationCertificateArn
		s.SecurityPolicy = cmp.Or(v1.SecurityPolicy(c.SecurityPolicy), s.SecurityPolicy)
		s.EndpointConfiguration.IpAddressType = cmp.Or(v1.IpAddressType(c.IpAddressType), s.EndpointConfiguration.IpAddressType)
	}
	return nil
}

func (a domainAPI) createV2(in *apigatewayv2.CreateDomainNameInput) (*types.DomainName, error) {
	d := &domain{kind: KindDomainNameV2}
	s := &v1.DomainName{
		DomainName: in.DomainName, Tags: in.Tags,
		EndpointConfiguration: &v1.EndpointConfiguration{Types: []v1.EndpointType{v1.EndpointTypeRegional}},
	}
	if err := a.applyV2(s, wire.Convert[apigatewayv2.UpdateDomainNameInput](in)); err != nil {
		return nil, err
	}
	if err := a.add(d, s); err != nil {
		return nil, err
	}
	return domainToV2(d.view(a.running)), nil
}

func (a domainAPI) updateV2(in *apigatewayv2.UpdateDomainNameInput) (*types.DomainName, error) {
	d, err := a.findToChange(in.DomainName, nil)
	if err != nil {
		return nil, err
	}
	next := wire.Clone(&d.settings)
	if err := a.applyV2(next, in); err != nil {
		return nil, err
	}
	if err := a.save(d, next); err != nil {
		return nil, err
	}
	return domainToV2(d.view(a.running)), nil
}

func (a domainAPI) getV2(in *apigatewayv2.GetDomainNameInput) (*types.DomainName, error) {
	d, err := a.find(in.DomainName, nil, true)
	if err != nil {
		return nil, err
	}
	return domainToV2(d.view(a.tick)), nil
}

func (a domainAPI) listV2(in *apigatewayv2.GetDomainNamesInput) (*apigatewayv2.GetDomainNamesOutput, error) {
	size, err := strconv.ParseInt(*cmp.Or(in.MaxResults, new("25")), 10, 32)
	if err != nil {
		return nil, a.invalid("MaxResults must be a number")
	}
	found := []types.DomainName{}
	for _, d := range a.listed() {
		if d.settings.DomainNameId == nil {
			found = append(found, *domainToV2(d.view(a.running)))
		}
	}
	found, next, err := page(a.scope, found, in.NextToken, new(int32(size)), 25)
	return &apigatewayv2.GetDomainNamesOutput{Items: found, NextToken: next}, err
}

func (a domainAPI) deleteV2(in *apigatewayv2.DeleteDomainNameInput) (*apigateway.DeleteDomainNameOutput, error) {
	return a.delete(&apigateway.DeleteDomainNameInput{DomainName: in.DomainName})
}

func (a domainAPI) tagV2(in *apigatewayv2.TagResourceInput) (*apigateway.TagResourceOutput, error) {
	return a.tag(&apigateway.TagResourceInput{ResourceArn: in.ResourceArn, Tags: in.Tags})
}

func (a domainAPI) untagV2(in *apigatewayv2.UntagResourceInput) (*apigateway.UntagResourceOutput, error) {
	return a.untag(&apigateway.UntagResourceInput{ResourceArn: in.ResourceArn, TagKeys: in.TagKeys})
}

func (a domainAPI) getTagsV2(in *apigatewayv2.GetTagsInput) (*apigateway.GetTagsOutput, error) {
	return a.getTags(&apigateway.GetTagsInput{ResourceArn: in.ResourceArn})
}
