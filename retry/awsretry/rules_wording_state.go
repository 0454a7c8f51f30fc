package awsretry

import (
	"slices"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// stateCodes lists the codes under which services say that an object is in the
// wrong state, whether or not that state will pass.
func stateCodes() list {
	return list{
		"ConflictException", "Conflict", "ResourceConflictException", "ResourceConflict", "ResourceInUseException", "ResourceInUse",
		"InvalidStateException", "InvalidState", "InvalidStateFault", "InvalidResourceStateException", "InvalidResourceStateFault",
		"InvalidClusterState", "InvalidClusterStateFault", "InvalidChangeSetStatus", "OperationInProgress",
		"OperationInProgressException", "OperationAbortedException", "ConflictingOperationException", "IncorrectState",
		"IncorrectStateException", "IllegalStateException", "InvalidStateTransitionException", "KMSInvalidStateException",
		"ResourceNotReadyException", "ResourceUnavailableException", "PreconditionNotMetException", "InvalidDBSnapshotState",
		"InvalidDBClusterSnapshotStateFault", "InvalidDBProxyStateFault", "InvalidGlobalClusterStateFault",
		"InvalidGlobalReplicationGroupState", "InvalidChangeSetStatusException", "ConflictErrorException",
		"InvalidBlueGreenDeploymentStateFault", "InvalidDBClusterEndpointStateFault", "InvalidDBProxyEndpointStateFault",
		"InvalidDBShardGroupState", "InvalidEventSubscriptionState", "InvalidClusterSnapshotState", "InvalidEndpointState",
		"InvalidSubscriptionStateFault", "IntegrationConflictStateFault", "InvalidIntegrationStateFault", "InvalidSnapshotState",
		"InvalidSnapshotStateFault", "InvalidACLStateFault", "InvalidUserStateFault", "InvalidMultiRegionClusterStateFault",
		"IncorrectMountTargetState", "InvalidFleetStatusException", "InvalidEventDataStoreStatusException", "IllegalStatusException",
	}
}

var (
	// busy holds the ways in which services say that a state will pass: they name
	// another change, name a state that ends by itself, or ask for a later try.
	busy = anyOf(`
		concurrent (modification|update|operation|request)
		modified concurrently
		multiple requests at the same time
		in progress
		conflicting operation
		currently being (created|updated|modified|deleted)
		(is|are) being (updated|modified)
		is in (a )?transition(al|ing)?
		(again|retry|retry (your|the) request) later
		(try again|retry) (in a (few|moment)|after (some time|a few)|shortly)
		wait a few`,
		inState(`creating|updating|modifying|provisioning|initializing|(create|update)\w*_in_progress`))

	// notBusy holds the words that negate such a phrase, or show that the cause is another.
	notBusy = anyOf(`
		quota|limit
		already exist
		validation errors? detected
		not authorized
		may also occur
		(not|must be) in (the )?'?(creating|updating|modifying|provisioning|initializing|progress)
		(no|not) ([a-z]+ )*in progress`)

	// neverReady holds the reasons for which an object stays unusable.
	neverReady = anyOf(notBusy, notComingBack, `deleted|disabled|inactive|paused|region|(un)?supported`, inState(`deleted|disabled|inactive|paused`))
)

// sharedStateRules match what many services say of an object's state in nearly
// the same words. They come after the rules for single services, which are more exact.
func sharedStateRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyConcurrentChange, Phases: writing | retry.Delete, Budget: 2 * time.Minute,
		Reason: concurrentReason, Advice: concurrentAdvice,
	}, []retry.Rule{{
		// Assumed: that Lightsail reports an instance in transition under OperationFailureException.
		Name: "aws-object-busy", Codes: slices.Concat(refusalCodes(), stateCodes(), list{"OperationFailureException"}),
		Message: busy, Except: notBusy,
		Source: awsProvider + "issues/48311",
	}, {
		Name: "aws-object-not-ready", Codes: slices.Concat(refusalCodes(), stateCodes()),
		Message: anyOf(`
			(not|must be) (currently )?in (an? |the )?['"]?(active|available|ready)['"]? (state|status)
			not yet (active|available|ready)
			not (active|available|ready) yet`),
		Except: neverReady,
		Reason: "The object, or one that it needs, is not ready yet.",
		Advice: "Check the state of the object that the error names.",
		Source: awsProvider + "issues/45693",
	}, {
		// These codes are already about state, so looser phrases are safe.
		Name: "aws-state-conflict", Codes: stateCodes(),
		Message: anyOf(`
			another (operation|request|update|change|modification)
			concurrently
			simultaneous(ly)?
			ongoing (operation|update|change)
			pending (operation|update|change)
			is busy
			is (still |currently )?(creating|updating|being (provisioned|processed|altered))
			still being created
			is not '?(active|ready)
			not 'available'
			please (try again|retry|wait)`),
		Except: anyOf(`already|different|unique`, `in use`, neverReady),
		Source: awsProvider + "issues/48311",
	}, {
		Name: "aws-name-not-released", Phases: writing, Operations: list{"Create*"}, Codes: stateCodes(),
		Message: anyOf(`
			(is|still) being deleted
			deletion is in progress`),
		Reason: "An object of the same name is still being deleted.",
		Advice: "Apply again once it is gone, or choose another name.",
		Source: github + "go-to-k/cdkd/blob/00d4db697c712066384b4b5d8d7b7ea39bc8b43d/src/deployment/retryable-errors.ts",
	}, {
		Name: "aws-object-in-use", Family: FamilyInUse, Phases: retry.Delete, Budget: time.Minute,
		Operations: list{"Delete*"}, Codes: slices.Concat(refusalCodes(), stateCodes()),
		Message: anyOf(`
			(is|currently) (in use|being used)
			still (in use|being used|associated|attached)
			has active`),
		Except: anyOf(`
			(deletion)?protection(Enabled)?
			default
			not authorized
			validation errors? detected`),
		Reason: "Something has not released the object yet.",
		Advice: "Detach it from whatever still uses it. To replace it, set create_before_destroy on it.",
		Source: github + "pulumi/pulumi-aws/issues/1469",
	}})
}
