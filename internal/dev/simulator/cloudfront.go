package simulator

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

type cloudfrontAPI struct{ scope }

// A route with a marker comes before the same route without one.
var cloudfrontOperations = []operation{
	handle(cloudfrontAPI.createWithTags).at("POST /2020-05-31/distribution?WithTags", http.StatusCreated),
	handle(cloudfrontAPI.create).at("POST /2020-05-31/distribution", http.StatusCreated),
	handle(cloudfrontAPI.list).at("GET /2020-05-31/distribution", http.StatusOK),
	handle(cloudfrontAPI.get).at("GET /2020-05-31/distribution/{Id}", http.StatusOK),
	handle(cloudfrontAPI.getConfig).at("GET /2020-05-31/distribution/{Id}/config", http.StatusOK),
	handle(cloudfrontAPI.update).at("PUT /2020-05-31/distribution/{Id}/config", http.StatusOK),
	handle(cloudfrontAPI.delete).at("DELETE /2020-05-31/distribution/{Id}", http.StatusNoContent),
	handle(cloudfrontAPI.tag).at("POST /2020-05-31/tagging?Operation=Tag", http.StatusNoContent),
	handle(cloudfrontAPI.untag).at("POST /2020-05-31/tagging?Operation=Untag", http.StatusNoContent),
	handle(cloudfrontAPI.listTags).at("GET /2020-05-31/tagging", http.StatusOK),
	handle(cloudfrontAPI.createPolicy).at("POST /2020-05-31/continuous-deployment-policy", http.StatusCreated),
	handle(cloudfrontAPI.getPolicy).at("GET /2020-05-31/continuous-deployment-policy/{Id}", http.StatusOK),
	handle(cloudfrontAPI.getPolicyConfig).at("GET /2020-05-31/continuous-deployment-policy/{Id}/config", http.StatusOK),
	handle(cloudfrontAPI.updatePolicy).at("PUT /2020-05-31/continuous-deployment-policy/{Id}", http.StatusOK),
	handle(cloudfrontAPI.deletePolicy).at("DELETE /2020-05-31/continuous-deployment-policy/{Id}", http.StatusNoContent),
}

type distribution struct {
	record
	id, arn, domain, etag string
	config                *types.DistributionConfig
	modified              time.Time
	deploying             timer
}

func viewerCertificates(c *types.DistributionConfig) []string {
	return nonEmpty(c.ViewerCertificate.ACMCertificateArn, c.ViewerCertificate.IAMCertificateId)
}

func (s scope) removeDistribution(d *distribution) {
	s.use(d.arn, "", nil)
	s.distributions = without(s.distributions, d)
	cloudfrontAPI{s}.linkStaging()
}

func (s scope) distributionObjects() []Object {
	var objects []Object
	for _, d := range s.distributions {
		objects = append(objects, d.object(KindDistribution, d.id, d.arn, viewerCertificates(d.config), func() { s.removeDistribution(d) }))
	}
	return objects
}

// newName returns an id or an ETag, which look alike.
func (a cloudfrontAPI) newName() string { return "E" + a.newID(upperAlnum, 13) }

func (a cloudfrontAPI) find(id *string, reading bool) (*distribution, error) {
	d := find(a.distributions, func(d *distribution) bool { return d.id == *id && d.home == a.global() })
	if d == nil || reading && !a.visible(&d.record) {
		return nil, errorf(http.StatusNotFound, "NoSuchDistribution", "The specified distribution does not exist.")
	}
	return d, nil
}

func checkETag(ifMatch *string, etag string) error {
	switch {
	case !strings.HasPrefix(aws.ToString(ifMatch), "E"):
		return refusef("InvalidIfMatchVersion", "The If-Match version is missing or not valid for the resource.")
	case *ifMatch != etag:
		return errorf(http.StatusPreconditionFailed, "PreconditionFailed",
			"The request failed because it didn't meet the preconditions in one or more request-header fields.")
	default:
		return nil
	}
}

func (d *distribution) view(inProgress bool) *types.Distribution {
	v := &types.Distribution{
		Id: &d.id, ARN: &d.arn, DomainName: &d.domain, DistributionConfig: d.config, LastModifiedTime: &d.modified,
		Status: new("Deployed"), InProgressInvalidationBatches: new(int32(0)),
	}
	if inProgress {
		v.Status = new("InProgress")
	}
	var groups, signers []string
	wire.Walk(d.config, func(part any) {
		switch part := part.(type) {
		case *types.TrustedKeyGroups:
			groups = union(groups, part.Items...)
		case *types.TrustedSigners:
			signers = union(signers, part.Items...)
		}
	})
	noKeys := &types.KeyPairIds{Quantity: none()}
	v.ActiveTrustedKeyGroups = &types.ActiveTrustedKeyGroups{Enabled: new(len(groups) > 0), Quantity: quantity(groups)}
	for _, id := range groups {
		v.ActiveTrustedKeyGroups.Items = append(v.ActiveTrustedKeyGroups.Items, types.KGKeyPairIds{KeyGroupId: &id, KeyPairIds: noKeys})
	}
	v.ActiveTrustedSigners = &types.ActiveTrustedSigners{Enabled: new(len(signers) > 0), Quantity: quantity(signers)}
	for _, account := range signers {
		v.ActiveTrustedSigners.Items = append(v.ActiveTrustedSigners.Items, types.Signer{AwsAccountNumber: &account, KeyPairIds: noKeys})
	}
	return v
}

// deploy checks a configuration and, if it is good, makes it d's.
func (a cloudfrontAPI) deploy(d *distribution, config *types.DistributionConfig) error {
	if err := normalizeDistribution(config, a.account, d.config != nil); err != nil {
		return err
	}
	if err := a.checkStaging(d, config); err != nil {
		return err
	}
	if err := a.vetViewerCertificate(d, config); err != nil {
		return err
	}
	for _, other := range a.distributions {
		if other != d && slices.ContainsFunc(config.Aliases.Items, func(alias string) bool { return slices.Contains(other.config.Aliases.Items, alias) }) {
			return errorf(http.StatusConflict, "CNAMEAlreadyExists", "One or more of the CNAMEs you provided are already associated with a different resource.")
		}
	}
	d.config = config
	a.distributions = union(a.distributions, d)
	a.touch(d)
	a.use(d.arn, d.arn, viewerCertificates(config))
	a.linkStaging()
	return nil
}

func (a cloudfrontAPI) touch(d *distribution) {
	d.etag, d.modified, d.deploying = a.newName(), a.now, a.start(a.config.Transition)
}

func (a cloudfrontAPI) createWithTags(in *cloudfront.CreateDistributionWithTagsInput) (*cloudfront.CreateDistributionWithTagsOutput, error) {
	config, tags := in.DistributionConfigWithTags.DistributionConfig, tagsFrom(in.DistributionConfigWithTags.Tags.Items)
	if d := find(a.distributions, func(d *distribution) bool {
		return d.home == a.global() && *d.config.CallerReference == *config.CallerReference
	}); d != nil {
		return nil, errorf(http.StatusConflict, "DistributionAlreadyExists",
			"The caller reference that you are using to create a distribution is associated with another distribution. Already exists: %s", d.id)
	}
	if err := a.checkTags(tags); err != nil {
		return nil, err
	}
	d := &distribution{record: a.newRecord(a.global(), tags), id: a.newName(), domain: "d" + a.newID(lowerAlnum, 13) + ".cloudfront.net"}
	d.arn = a.globalARN("cloudfront", "distribution/"+d.id)
	if err := a.deploy(d, config); err != nil {
		return nil, err
	}
	return &cloudfront.CreateDistributionWithTagsOutput{Distribution: d.view(true), ETag: &d.etag}, nil
}

func (a cloudfrontAPI) create(in *cloudfront.CreateDistributionInput) (*cloudfront.CreateDistributionOutput, error) {
	out, err := a.createWithTags(&cloudfront.CreateDistributionWithTagsInput{
		DistributionConfigWithTags: &types.DistributionConfigWithTags{DistributionConfig: in.DistributionConfig, Tags: &types.Tags{}},
	})
	return wire.Convert[cloudfront.CreateDistributionOutput](out), err
}

func (a cloudfrontAPI) get(in *cloudfront.GetDistributionInput) (*cloudfront.GetDistributionOutput, error) {
	d, err := a.find(in.Id, true)
	if err != nil {
		return nil, err
	}
	return &cloudfront.GetDistributionOutput{Distribution: d.view(a.tick(&d.deploying)), ETag: &d.etag}, nil
}

func (a cloudfrontAPI) getConfig(in *cloudfront.GetDistributionConfigInput) (*cloudfront.GetDistributionConfigOutput, error) {
	d, err := a.find(in.Id, true)
	if err != nil {
		return nil, err
	}
	return &cloudfront.GetDistributionConfigOutput{DistributionConfig: d.config, ETag: &d.etag}, nil
}

func (a cloudfrontAPI) list(in *cloudfront.ListDistributionsInput) (*cloudfront.ListDistributionsOutput, error) {
	var found []*distribution
	for _, d := range a.distributions {
		if d.home == a.global() && a.visible(&d.record) {
			found = append(found, d)
		}
	}
	found, next, err := page(a.scope, found, in.Marker, in.MaxItems, 100)
	list := &types.DistributionList{
		Quantity: quantity(found), Marker: new(aws.ToString(in.Marker)), MaxItems: cmp.Or(in.MaxItems, new(int32(100))),
		NextMarker: next, IsTruncated: new(next != nil),
	}
	for _, d := range found {
		s := wire.Convert[types.DistributionSummary](d.config)
		s.Id, s.ARN, s.DomainName, s.ETag, s.LastModifiedTime = &d.id, &d.arn, &d.domain, &d.etag, &d.modified
		s.Status = d.view(a.running(&d.deploying)).Status
		list.Items = append(list.Items, *s)
	}
	return &cloudfront.ListDistributionsOutput{DistributionList: list}, err
}

func (a cloudfrontAPI) update(in *cloudfront.UpdateDistributionInput) (*cloudfront.UpdateDistributionOutput, error) {
	d, err := a.find(in.Id, false)
	if err != nil {
		return nil, err
	}
	if err := checkETag(in.IfMatch, d.etag); err != nil {
		return nil, err
	}
	if *in.DistributionConfig.CallerReference != *d.config.CallerReference {
		return nil, refusef("IllegalUpdate", "The update contains modifications that are not allowed: CallerReference cannot be changed.")
	}
	if err := a.deploy(d, in.DistributionConfig); err != nil {
		return nil, err
	}
	return &cloudfront.UpdateDistributionOutput{Distribution: d.view(true), ETag: &d.etag}, nil
}

func (a cloudfrontAPI) delete(in *cloudfront.DeleteDistributionInput) (*cloudfront.DeleteDistributionOutput, error) {
	d, err := a.find(in.Id, false)
	if err != nil {
		return nil, err
	}
	if err := checkETag(in.IfMatch, d.etag); err != nil {
		return nil, err
	}
	if *d.config.Enabled || a.tick(&d.deploying) {
		return nil, errorf(http.StatusConflict, "DistributionNotDisabled", "The distribution you are trying to delete has not been disabled.")
	}
	a.removeDistribution(d)
	return &cloudfront.DeleteDistributionOutput{}, nil
}

func (a cloudfrontAPI) tagged(arn *string) (*distribution, error) {
	d := find(a.distributions, func(d *distribution) bool { return d.arn == *arn && d.home == a.global() })
	if d == nil {
		return nil, errorf(http.StatusNotFound, "NoSuchResource", "The specified resource does not exist.")
	}
	return d, nil
}

func (a cloudfrontAPI) tag(in *cloudfront.TagResourceInput) (*cloudfront.TagResourceOutput, error) {
	d, err := a.tagged(in.Resource)
	if err != nil {
		return nil, err
	}
	return &cloudfront.TagResourceOutput{}, a.addTags(&d.record, tagsFrom(in.Tags.Items))
}

func (a cloudfrontAPI) untag(in *cloudfront.UntagResourceInput) (*cloudfront.UntagResourceOutput, error) {
	d, err := a.tagged(in.Resource)
	if err != nil {
		return nil, err
	}
	d.tags.remove(in.TagKeys.Items...)
	return &cloudfront.UntagResourceOutput{}, nil
}

func (a cloudfrontAPI) listTags(in *cloudfront.ListTagsForResourceInput) (*cloudfront.ListTagsForResourceOutput, error) {
	d, err := a.tagged(in.Resource)
	if err != nil {
		return nil, err
	}
	return &cloudfront.ListTagsForResourceOutput{Tags: &types.Tags{Items: tagList[types.Tag](d.tags)}}, nil
}
