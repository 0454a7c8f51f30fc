package simulator

import (
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
)

// deploymentPolicy is a continuous deployment policy. It ties a primary distribution to a staging one.
type deploymentPolicy struct {
	types.ContinuousDeploymentPolicy
	etag string
}

func (a cloudfrontAPI) policy(id string) *deploymentPolicy {
	return find(a.policies, func(p *deploymentPolicy) bool { return *p.Id == id })
}

func (a cloudfrontAPI) addPolicy(id string, config *types.ContinuousDeploymentPolicyConfig) *deploymentPolicy {
	p := &deploymentPolicy{types.ContinuousDeploymentPolicy{Id: &id, ContinuousDeploymentPolicyConfig: config, LastModifiedTime: &a.now}, a.newName()}
	a.policies = append(a.policies, p)
	return p
}

func (a cloudfrontAPI) checkStaging(d *distribution, config *types.DistributionConfig) error {
	id := *config.ContinuousDeploymentPolicyId
	switch p := a.policy(id); {
	case *config.Staging && len(config.Aliases.Items) > 0:
		return a.invalid("A staging distribution cannot have alternate domain names.")
	case d.config == nil:
		return nil
	case *config.Staging != *d.config.Staging:
		return refusef("IllegalUpdate", "You cannot change whether a distribution is a staging distribution.")
	case *config.Staging && id != *d.config.ContinuousDeploymentPolicyId:
		return refusef("IllegalUpdate", "You cannot change the continuous deployment policy of a staging distribution.")
	case *d.config.Enabled && !*config.Enabled && p != nil && *p.ContinuousDeploymentPolicyConfig.Enabled:
		return refusef("IllegalUpdate", "You cannot disable a distribution while its continuous deployment policy is enabled.")
	default:
		return nil
	}
}

// linkStaging gives each staging distribution the id of the attached policy that names it.
// An id that no call created is taken as given, and stands for an enabled policy.
func (a cloudfrontAPI) linkStaging() {
	attached := map[string]string{} // policy ids by staging domain name
	for _, d := range a.distributions {
		id := *d.config.ContinuousDeploymentPolicyId
		if id == "" || *d.config.Staging {
			continue
		}
		if a.policy(id) == nil {
			a.addPolicy(id, &types.ContinuousDeploymentPolicyConfig{
				Enabled: new(true), StagingDistributionDnsNames: &types.StagingDistributionDnsNames{Quantity: none()},
			})
		}
		for _, name := range a.policy(id).ContinuousDeploymentPolicyConfig.StagingDistributionDnsNames.Items {
			attached[name] = id
		}
	}
	for _, d := range a.distributions {
		if id := attached[d.domain]; *d.config.Staging && id != *d.config.ContinuousDeploymentPolicyId {
			d.config.ContinuousDeploymentPolicyId = &id
			a.touch(d)
		}
	}
}

func (a cloudfrontAPI) findPolicy(id *string) (*deploymentPolicy, error) {
	if p := a.policy(*id); p != nil {
		return p, nil
	}
	return nil, errorf(http.StatusNotFound, "NoSuchContinuousDeploymentPolicy", "The specified continuous deployment policy does not exist.")
}

func (a cloudfrontAPI) createPolicy(in *cloudfront.CreateContinuousDeploymentPolicyInput) (*cloudfront.CreateContinuousDeploymentPolicyOutput, error) {
	for _, name := range in.ContinuousDeploymentPolicyConfig.StagingDistributionDnsNames.Items {
		if !slices.ContainsFunc(a.distributions, func(d *distribution) bool { return d.domain == name && *d.config.Staging }) {
			return nil, a.invalid("%s is not the domain name of a staging distribution.", name)
		}
	}
	p := a.addPolicy(a.newUUID(), in.ContinuousDeploymentPolicyConfig)
	return &cloudfront.CreateContinuousDeploymentPolicyOutput{ContinuousDeploymentPolicy: &p.ContinuousDeploymentPolicy, ETag: &p.etag}, nil
}

func (a cloudfrontAPI) getPolicy(in *cloudfront.GetContinuousDeploymentPolicyInput) (*cloudfront.GetContinuousDeploymentPolicyOutput, error) {
	p, err := a.findPolicy(in.Id)
	if err != nil {
		return nil, err
	}
	return &cloudfront.GetContinuousDeploymentPolicyOutput{ContinuousDeploymentPolicy: &p.ContinuousDeploymentPolicy, ETag: &p.etag}, nil
}

func (a cloudfrontAPI) getPolicyConfig(in *cloudfront.GetContinuousDeploymentPolicyConfigInput) (*cloudfront.GetContinuousDeploymentPolicyConfigOutput, error) {
	p, err := a.findPolicy(in.Id)
	if err != nil {
		return nil, err
	}
	return &cloudfront.GetContinuousDeploymentPolicyConfigOutput{ContinuousDeploymentPolicyConfig: p.ContinuousDeploymentPolicyConfig, ETag: &p.etag}, nil
}

func (a cloudfrontAPI) updatePolicy(in *cloudfront.UpdateContinuousDeploymentPolicyInput) (*cloudfront.UpdateContinuousDeploymentPolicyOutput, error) {
	p, err := a.findPolicy(in.Id)
	if err != nil {
		return nil, err
	}
	if err := checkETag(in.IfMatch, p.etag); err != nil {
		return nil, err
	}
	p.ContinuousDeploymentPolicyConfig, p.LastModifiedTime, p.etag = in.ContinuousDeploymentPolicyConfig, &a.now, a.newName()
	for _, d := range a.distributions {
		if *d.config.ContinuousDeploymentPolicyId == *p.Id {
			a.touch(d)
		}
	}
	a.linkStaging()
	return &cloudfront.UpdateContinuousDeploymentPolicyOutput{ContinuousDeploymentPolicy: &p.ContinuousDeploymentPolicy, ETag: &p.etag}, nil
}

func (a cloudfrontAPI) deletePolicy(in *cloudfront.DeleteContinuousDeploymentPolicyInput) (*cloudfront.DeleteContinuousDeploymentPolicyOutput, error) {
	p, err := a.findPolicy(in.Id)
	if err != nil {
		return nil, err
	}
	if err := checkETag(in.IfMatch, p.etag); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(a.distributions, func(d *distribution) bool { return *d.config.ContinuousDeploymentPolicyId == *p.Id }) {
		return nil, errorf(http.StatusConflict, "ContinuousDeploymentPolicyInUse", "The continuous deployment policy is attached to a distribution.")
	}
	a.policies = without(a.policies, p)
	return &cloudfront.DeleteContinuousDeploymentPolicyOutput{}, nil
}
