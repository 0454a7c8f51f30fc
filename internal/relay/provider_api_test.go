//go:build linux || darwin

package relay_test

import (
	"cmp"
	"fmt"
)

// api makes the test resource pose as one resource type of hashicorp/aws.
type api struct {
	service    string
	operations map[string]string // the names of the cloud's operations

	// noun, if set, has errors say what the provider was doing.
	noun string

	afterCreate  []string // steps that no update makes
	aroundRole   []string // the steps of an update that changes the role
	beforeDelete []string
	readsBack    bool // a create returns no state until it has read the object
}

// apis is keyed by the type's name without the provider's.
var apis = map[string]api{
	"_iam_role": {service: "IAM", operations: map[string]string{
		"Create": "CreateRole", "Get": "GetRole", "Delete": "DeleteRole", "note": "TagRole",
		"DeleteListener": "DeleteRolePolicy", "listener": "PutRolePolicy", "role": "UpdateAssumeRolePolicy", "password": "AttachRolePolicy",
	}},
	"_lambda_function": {service: "Lambda", operations: map[string]string{
		"Create": "CreateFunction", "Get": "GetFunction", "Delete": "DeleteFunction", "note": "TagResource",
		"DeleteListener": "UntagResource", "listener": "PutFunctionConcurrency", "role": "UpdateFunctionConfiguration", "password": "UpdateFunctionCode",
	}},
	"_secretsmanager_secret": {service: "Secrets Manager", operations: map[string]string{
		"Create": "CreateSecret", "Get": "DescribeSecret", "Delete": "DeleteSecret", "note": "UpdateSecret",
		"DeleteListener": "UntagResource", "listener": "TagResource", "role": "PutResourcePolicy", "password": "PutSecretValue",
	}},
	"_security_group": {service: "EC2", noun: "Security Group", afterCreate: []string{"Poll", "Harden"}, operations: map[string]string{
		"Create": "CreateSecurityGroup", "Get": "DescribeSecurityGroups", "Poll": "DescribeSecurityGroups", "Delete": "DeleteSecurityGroup",
		"Harden": "RevokeSecurityGroupEgress", "note": "AuthorizeSecurityGroupIngress", "role": "AuthorizeSecurityGroupEgress",
	}},
	"_instance": {service: "EC2", noun: "EC2 Instance", afterCreate: []string{"Poll"}, aroundRole: []string{"Stop", "role", "Start"}, operations: map[string]string{
		"Create": "RunInstances", "Get": "DescribeInstances", "Poll": "DescribeInstances", "Delete": "TerminateInstances",
		"note": "ModifyInstanceAttribute", "role": "ModifyInstanceAttribute", "password": "ModifyInstanceAttribute",
		"Stop": "StopInstances", "Start": "StartInstances",
	}},
	"_db_instance": {
		service: "RDS", noun: "RDS DB Instance", afterCreate: []string{"Poll"}, aroundRole: []string{"role", "Poll"}, beforeDelete: []string{"Unlock", "Snapshot"},
		operations: map[string]string{
			"Create": "CreateDBInstance", "Get": "DescribeDBInstances", "Poll": "DescribeDBInstances", "Delete": "DeleteDBInstance",
			"note": "AddTagsToResource", "role": "ModifyDBInstance", "Unlock": "ModifyDBInstance", "Snapshot": "CreateDBSnapshot",
		},
	},
	"_widget": {noun: "widget", readsBack: true},
}

// word puts before an error what hashicorp/aws would.
func (a api) word(in call, text string) string {
	if a.noun == "" {
		return text
	}
	doing := map[string]string{"Create": "creating", "Get": "reading", "Poll": "waiting for", "Delete": "deleting"}[in.Op]
	return fmt.Sprintf("%s %s (%s): %s", cmp.Or(doing, "updating"), a.noun, in.Name, text)
}
