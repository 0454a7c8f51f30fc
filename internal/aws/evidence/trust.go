package evidence

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// principalsOf returns words of which one is in each principal that a service
// assumes roles as, or nil for a service that is not known here.
func principalsOf(service string) []string {
	switch service {
	case "Lambda", "ECS", "Firehose", "Glue", "CodeBuild", "CodePipeline", "CodeDeploy", "SageMaker", "Scheduler", "Pipes", "Backup":
		return []string{strings.ToLower(service)}
	case "EKS":
		return []string{"eks", "ec2"}
	case "SFN":
		return []string{"states"}
	case "EventBridge":
		return []string{"events"}
	}
	return nil
}

// oneOrMany is a part of a policy that may be written as one value or as a list.
type oneOrMany[T any] []T

func (l *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]T)(l))
}

type trustPolicy struct {
	Statement oneOrMany[struct {
		Effect    string
		Principal *struct{ Service, AWS, Federated oneOrMany[string] } // "*" does not decode, and so is a doubt
	}]
}

// Trust returns [retry.Never] if a role's trust policy plainly cannot admit a service.
func Trust(role arn.ARN, policy, service string) retry.Finding {
	wanted := principalsOf(service)
	var parsed trustPolicy
	if wanted == nil || json.Unmarshal([]byte(policy), &parsed) != nil {
		return retry.Finding{}
	}
	var admitted []string
	for _, statement := range parsed.Statement {
		if statement.Effect == "Deny" {
			continue
		}
		p := statement.Principal
		// Some services act as an account of their own.
		if p == nil || slices.ContainsFunc(p.AWS, func(who string) bool { return !strings.Contains(who, role.AccountID) }) {
			return retry.Finding{}
		}
		for _, principal := range p.Service {
			if slices.ContainsFunc(wanted, func(word string) bool { return strings.Contains(strings.ToLower(principal), word) }) {
				return retry.Finding{}
			}
		}
		admitted = slices.Concat(admitted, p.Service, p.AWS, p.Federated)
	}
	if len(admitted) == 0 {
		return retry.Finding{}
	}
	return never("Add the service to the role's trust policy.",
		fmt.Sprintf("The trust policy of %s admits only %s, so %s cannot assume it.", role.Resource, strings.Join(admitted, ", "), service))
}
