package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

// gatewayAccount owns the infrastructure behind domain names.
const gatewayAccount = "392220576650"

// domainAPI is what both API Gateways share. They are two views of the same domain names.
type domainAPI struct{ scope }

type domain struct {
	record
	kind     Kind             // by the API that made it
	settings types.DomainName // in the first API's terms
	uploaded string           // the ARN given to a certificate that came as PEM
	updating timer
}

func (d *domain) certificates() []string {
	s := d.settings
	return without(nonEmpty(s.CertificateArn, s.RegionalCertificateArn, s.OwnershipVerificationCertificateArn), d.uploaded)
}

func hasEndpoint(s *types.DomainName, kind types.EndpointType) bool {
	return slices.Contains(s.EndpointConfiguration.Types, kind)
}

// SetDomainStatus gives an API Gateway domain name a lasting status, such as
// PENDING_OWNERSHIP_VERIFICATION, until it is next updated. It reports whether the name exists.
func (s *Simulator) SetDomainStatus(name, status, message string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := find(s.state.domains, func(d *domain) bool { return *d.settings.DomainName == name })
	if d != nil {
		d.settings.DomainNameStatus, d.settings.DomainNameStatusMessage = types.DomainNameStatus(status), optional(message)
		d.updating = timer{}
	}
	return d != nil
}

func (s scope) removeDomain(d *domain) {
	s.use(*d.settings.DomainNameArn, "", nil)
	s.domains = without(s.domains, d)
}

func (s scope) domainObjects() []Object {
	var objects []Object
	for _, d := range s.domains {
		id := strings.Join(nonEmpty(d.settings.DomainName, d.settings.DomainNameId), "/")
		objects = append(objects, d.object(d.kind, id, *d.settings.DomainNameArn, d.certificates(), func() { s.removeDomain(d) }))
	}
	return objects
}

// named finds a domain. Only a private one has an id, and it cannot be found without.
func (a domainAPI) named(name, id string) *domain {
	return find(a.domains, func(d *domain) bool {
		return d.home == a.place && *d.settings.DomainName == name && aws.ToString(d.settings.DomainNameId) == id
	})
}

func (a domainAPI) find(name, id *string, reading bool) (*domain, error) {
	d := a.named(*name, aws.ToString(id))
	if d == nil || reading && !a.visible(&d.record) {
		return nil, errorf(http.StatusNotFound, "NotFoundException", "Invalid domain name identifier specified")
	}
	return d, nil
}

func (a domainAPI) tagged(arn *string) (*domain, error) {
	_, resource, ok := strings.Cut(*arn, ":/domainnames/")
	if !ok || !strings.Contains(*arn, ":apigateway:"+a.region+":") {
		return nil, a.invalid("Invalid ARN specified in the request")
	}
	name, id, _ := strings.Cut(resource, "+")
	return a.find(&name, &id, false)
}

func (a domainAPI) listed() []*domain {
	return slices.DeleteFunc(slices.Clone(a.domains), func(d *domain) bool { return d.home != a.place || !a.visible(&d.record) })
}

// view takes s.tick for a read of this one domain, and otherwise s.running.
func (d *domain) view(check func(*timer) bool) *types.DomainName {
	v := wire.Clone(&d.settings)
	if v.Tags = d.tags; check(&d.updating) {
		v.DomainNameStatus = types.DomainNameStatusUpdating
	}
	if v.Policy != nil {
		// API Gateway writes out the shorthand for the domain itself, and escapes the document once more.
		self := strings.Replace(*v.DomainNameArn, ":apigateway:", ":execute-api:", 1)
		policy := strings.ReplaceAll(*v.Policy, `"execute-api:/*"`, `"`+self+`"`)
		v.Policy = new(strings.NewReplacer(`\`, `\\`, `"`, `\"`, `/`, `\/`).Replace(policy))
	}
	return v
}

func (a domainAPI) add(d *domain, settings *types.DomainName) error {
	name := *settings.DomainName
	if !domainPattern.MatchString(name) || name != strings.ToLower(name) {
		return a.invalid("The domain name '%s' is not valid", name)
	}
	settings.DomainNameArn = new(fmt.Sprintf("arn:%s:apigateway:%s::/domainnames/%s", a.partition(), a.region, name))
	private := hasEndpoint(settings, types.EndpointTypePrivate)
	if private {
		settings.DomainNameId = new(a.newID(lowerAlnum, 10))
		settings.DomainNameArn = new(a.arn("apigateway", "/domainnames/"+name+"+"+*settings.DomainNameId))
	}
	// Only public domains need a name of their own.
	if !private && a.named(name, "") != nil {
		if a.service == APIGatewayV2 {
			return errorf(http.StatusConflict, "ConflictException", "The domain name you provided already exists.")
		}
		return a.invalid("The domain name you provided already exists.")
	}
	d.record = a.newRecord(a.place, tagSet{})
	if err := a.addTags(&d.record, settings.Tags); err != nil {
		return err
	}
	return a.save(d, settings)
}

func (a domainAPI) findToChange(name, id *string) (*domain, error) {
	d, err := a.find(name, id, false)
	if err == nil && a.tick(&d.updating) {
		return nil, errorf(http.StatusConflict, "ConflictException", "Unable to complete operation due to concurrent modification. Please try again later.")
	}
	return d, err
}

// save checks the settings and, if they are good, makes them d's.
func (a domainAPI) save(d *domain, s *types.DomainName) error {
	if err := a.normalize(s); err != nil {
		return err
	}
	if err := a.vetCertificates(d, s); err != nil {
		return err
	}
	if !slices.Equal(nonEmpty(s.CertificateArn, s.RegionalCertificateArn), nonEmpty(d.settings.CertificateArn, d.settings.RegionalCertificateArn)) {
		s.CertificateUploadDate = new(a.now)
	}
	if hasEndpoint(s, types.EndpointTypeEdge) {
		fill(&s.DistributionDomainName, "d"+a.newID(lowerAlnum, 13)+".cloudfront.net")
		s.DistributionHostedZoneId = new("Z2FDTNDATAQYW2")
	} else {
		s.DistributionDomainName, s.DistributionHostedZoneId = nil, nil
	}
	if hasEndpoint(s, types.EndpointTypeRegional) {
		fill(&s.RegionalDomainName, "d-"+a.newID(lowerAlnum, 10)+".execute-api."+a.region+".amazonaws.com")
		s.RegionalHostedZoneId = new("Z1UJRXOUMOOFQ8")
	} else {
		s.RegionalDomainName, s.RegionalHostedZoneId = nil, nil
	}
	s.DomainNameStatus, s.DomainNameStatusMessage = types.DomainNameStatusAvailable, nil
	d.settings, d.updating = *s, a.start(a.config.Transition)
	a.domains = union(a.domains, d)
	a.use(*s.DomainNameArn, *s.DomainNameArn, d.certificates())
	return nil
}

func (a domainAPI) normalize(s *types.DomainName) error {
	endpoint, private, regional := s.EndpointConfiguration, hasEndpoint(s, types.EndpointTypePrivate), hasEndpoint(s, types.EndpointTypeRegional)
	edge := hasEndpoint(s, types.EndpointTypeEdge)
	if private {
		endpoint.IpAddressType = cmp.Or(endpoint.IpAddressType, types.IpAddressTypeDualstack)
	}
	endpoint.IpAddressType = cmp.Or(endpoint.IpAddressType, types.IpAddressTypeIpv4)
	s.SecurityPolicy = cmp.Or(s.SecurityPolicy, types.SecurityPolicyTls12)
	s.RoutingMode = cmp.Or(s.RoutingMode, types.RoutingModeBasePathMappingOnly)
	s.Policy = optional(canonicalJSON(aws.ToString(s.Policy)))
	if m := s.MutualTlsAuthentication; m != nil && aws.ToString(m.TruststoreUri) == "" {
		s.MutualTlsAuthentication = nil
	}
	switch mutual := s.MutualTlsAuthentication; {
	case len(endpoint.Types) == 0, private != (s.DomainNameId != nil):
		return a.invalid("The endpoint types %v are not valid for this domain name", endpoint.Types)
	case regional && s.RegionalCertificateArn == nil, (edge || private) && s.CertificateArn == nil:
		return a.invalid("A certificate must be provided for the endpoint type %s", endpoint.Types[0])
	case private && endpoint.IpAddressType != types.IpAddressTypeDualstack:
		return a.invalid("Only the dualstack IP address type is supported for private domain names")
	case s.Policy != nil && (!private || !json.Valid([]byte(*s.Policy))):
		return a.invalid("A policy must be valid JSON, and is only supported for private domain names")
	case mutual != nil && (edge || private || !strings.HasPrefix(*mutual.TruststoreUri, "s3://")):
		return a.invalid("Mutual TLS needs a REGIONAL endpoint and a truststore in S3")
	}
	if err := wire.CheckEnums(s); err != nil {
		return a.invalid("1 validation error detected: %v", err)
	}
	return nil
}

func (a domainAPI) vetCertificates(d *domain, s *types.DomainName) error {
	name := *s.DomainName
	for _, arn := range without(nonEmpty(s.CertificateArn, s.RegionalCertificateArn, s.OwnershipVerificationCertificateArn), append(d.certificates(), d.uploaded)...) {
		need := demand{region: a.region, names: []string{name}}
		edge := hasEndpoint(s, types.EndpointTypeEdge) && arn == aws.ToString(s.CertificateArn)
		if edge {
			need = edgeDemand(name)
		}
		switch v := a.vet(arn, need); {
		case v == usable:
		case v == malformed:
			return a.invalid("Invalid certificate ARN: %s.", arn)
		case v == wrongRegion:
			return a.invalid("Invalid certificate ARN: %s. Certificate must be in '%s'.", arn, need.region)
		case v == wrongAccount:
			return a.invalid("The certificate %s must be owned by the account creating the domain.", arn)
		case edge && v != missing && v != lagging:
			return a.invalid("Unable to associate certificate %s with CloudFront. This error may prevent the domain name %s "+
				"from being used in API Gateway for up to 40 minutes.", arn, name)
		case v == uncovered:
			return a.invalid("The domain name to be created is not covered by the provided certificate.")
		case a.service == APIGatewayV2 && v != missing:
			return a.invalid("Certificate %s in account %s not yet issued (Service: AWSCertificateManager; Status Code: 400; "+
				"Error Code: RequestInProgressException; Request ID: %s; Proxy: null)", arn, a.account, a.requestID)
		default:
			return a.invalid("The provided certificate does not exist.")
		}
	}
	return nil
}
