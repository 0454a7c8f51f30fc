package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// refusalCodes lists the codes under which services turn a request down for any
// reason at all, so that only the message tells why.
func refusalCodes() list {
	return list{
		"ValidationException", "ValidationError", "BadRequestException", "BadRequest", "ClientException",
		"InvalidParameter", "InvalidParameterException", "InvalidParametersException", "InvalidParameterValue",
		"InvalidParameterValueException", "InvalidRequest", "InvalidRequestException", "InvalidInput", "InvalidInputException",
		"InvalidArgument", "InvalidArgumentException", "InvalidArgsException", "InvalidOperationException",
		"InvalidConfigurationException", "InvalidRole", "InvalidRoleException", "FailedResourceAccessException",
		codeServiceError,
	}
}

// theRole allows for a name or ARN between the word and what is said of the role.
const theRole = `(role|\S*:role/\S+) (\S+ ){0,2}`

// roleLacks holds what services say of a role that they have tried out.
func roleLacks(role string) string {
	return anyOf(
		role+`(is invalid or )?does(n't| not) (have|grant|provide) (\w+ ){0,2}(permission|access|privilege|sufficient|required|necessary)`,
		role+`(has insufficient|lacks|is not authorized|can perform)`,
	)
}

// sharedIAMRules match what many services say of a new role in nearly the same
// words. They come after the rules for single services, which are more exact.
func sharedIAMRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyIAM, Phases: writing, Budget: iamBudget,
		Reason: permissionReason, Advice: permissionAdvice,
	}, []retry.Rule{{
		Name:    "aws-role-not-assumable",
		Codes:   append(refusalCodes(), "AccessDeniedException", "ResourceNotFoundException", "InvalidCrossAccountRoleException"),
		Message: notAssumable, Except: beyondPropagation,
		Reason: roleReason, Advice: roleAdvice,
		Source: awsProvider + "issues/33367",
	}, {
		Name: "aws-role-permission-not-propagated", Codes: append(refusalCodes(), "InsufficientRolePermissions"),
		// Under these codes, an invalid token is the new role's.
		Message: anyOf(`
			(ensure|verify|check|make sure) (that )?(the|your) (\w+ ){0,3}role (\S+ ){0,2}has (.* )?(permission|access)
			does not exist or does not have sufficient permissions
			\S+\.amazonaws\.com\S* is not authorized
			caught ServiceAccessDeniedException
			security token included in the request is invalid`,
			roleLacks(theRole)),
		Except: beyondPropagation,
		Source: awsProvider + "issues/40572",
	}, {
		// Under this code a bare "role" may be the caller's own.
		Name: "aws-service-role-denied", Codes: list{"AccessDeniedException"},
		Message: roleLacks(`(execution|service|provided|passed) ` + theRole), Except: beyondPropagation,
		Source: github + "aws/aws-cdk/issues/36826",
	}, {
		Name: "aws-role-not-visible", Codes: refusalCodes(), Budget: time.Minute,
		Message: `(role( \S+)?|\S*:role/\S+) (does(n't| not) exist|was not found|(cannot|could not) be found)`,
		Except:  beyondPropagation,
		Reason:  "The service cannot see the role yet.", Advice: roleAdvice,
		Source: awsProvider + "pull/34717",
	}, {
		Name: "aws-principal-not-visible", Codes: append(refusalCodes(), "InvalidPrincipal", "MalformedPolicyDocumentException"),
		Message: anyOf(`
			invalid principal
			principal not found`),
		Except: anyOf(`format(ted)?`, neverAPrincipal),
		Reason: principalReason, Advice: principalAdvice,
		Source: awsProvider + "issues/1388",
	}})
}
