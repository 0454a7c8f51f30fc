package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// replacementRules wait for a deleted object to give up its name.
func replacementRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyConcurrentChange, Phases: writing, Budget: 2 * time.Minute,
		Reason: "An object of the same name is still being deleted.",
		Advice: "Apply again once it is gone, or choose another name.",
	}, []retry.Rule{{
		Name: "sqs-name-not-released", Codes: list{"AWS.SimpleQueueService.QueueDeletedRecently", "QueueDeletedRecently"},
		Reason: "SQS keeps the name of a deleted queue for 60 seconds.",
		Source: awsService + "sqs/queue.go",
	}, {
		Name: "sfn-name-not-released", Codes: list{"StateMachineDeleting"}, Budget: 5 * time.Minute,
		Source: awsService + "sfn/state_machine.go",
	}, {
		Name: "autoscaling-name-not-released", Services: list{"Auto Scaling"}, Codes: list{"AlreadyExists", noCode},
		Message: `is pending delete`, Budget: 10 * time.Minute,
		Source: github + "hashicorp/terraform/issues/1105",
	}, {
		Name: "ecs-name-not-released", Services: list{"ECS"}, Codes: list{"InvalidParameterException", noCode},
		Message: `still draining`, Budget: 5 * time.Minute,
		Source: github + "hashicorp/terraform/issues/9397",
	}, {
		Name: "opensearch-name-not-released", Services: list{"OpenSearch", "Elasticsearch Service"}, Codes: list{"ValidationException"},
		Message: `still being deleted`, Budget: 10 * time.Minute,
		Source: awsService + "elasticsearch/domain.go",
	}, {
		// The words are the same for a secret in its recovery window, which lasts for days.
		Name: "secretsmanager-name-not-released", Disabled: true, Services: list{"Secrets Manager"}, Operations: list{"CreateSecret"},
		Codes: list{"InvalidRequestException"},
		Message: anyOf(`
			scheduled for deletion
			was deleted`),
		Advice: "Restore the old secret, or delete it without a recovery window.",
		Source: awsService + "secretsmanager/secret.go",
	}})
}
