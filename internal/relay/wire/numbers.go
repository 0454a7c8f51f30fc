package wire

// The field numbers of tfplugin5.proto and tfplugin6.proto, by message.

// Every request about a resource or a data source starts with its type.
const requestType = 1

// DynamicValue.
const (
	valueMsgPack = 1
	valueJSON    = 2
)

// Diagnostic.
const (
	diagnosticSeverity = 1
	diagnosticSummary  = 2
	diagnosticDetail   = 3

	severityError = 1
)

// AttributePath and its Step.
const (
	pathSteps     = 1
	stepAttribute = 1
	stepKey       = 2
)

// GetProviderSchema.Response and ServerCapabilities.
const (
	schemaCapabilities       = 6
	capabilitySchemaOptional = 2
	entryKey                 = 1 // of a map of schemas
)

// ConfigureProvider.Request and Response.
const (
	configureConfig       = 2
	configureCapabilities = 3

	configuredDiagnostics = 1
)

// ApplyResourceChange.Request and Response.
const (
	applyPrior    = 2
	applyPlanned  = 3
	applyConfig   = 4
	applyPrivate  = 5
	applyMeta     = 6
	applyIdentity = 7

	appliedState       = 1
	appliedPrivate     = 2
	appliedDiagnostics = 3
	appliedLegacy      = 4
	appliedIdentity    = 5
)

// ReadResource.Request and Response.
const (
	readState        = 2
	readPrivate      = 3
	readMeta         = 4
	readCapabilities = 5
	readIdentity     = 6

	foundState       = 1
	foundDiagnostics = 2
	foundPrivate     = 3
	foundDeferred    = 4
	foundIdentity    = 5
)

// PlanResourceChange.Request and Response.
const (
	planPrior        = 2
	planProposed     = 3
	planConfig       = 4
	planPrivate      = 5
	planMeta         = 6
	planCapabilities = 7
	planIdentity     = 8

	plannedState       = 1
	plannedReplace     = 2
	plannedPrivate     = 3
	plannedDiagnostics = 4
	plannedLegacy      = 5
	plannedDeferred    = 6
	plannedIdentity    = 7
)

// UpgradeResourceState.Response.
const upgradedDiagnostics = 2

// ReadDataSource.Request and Response.
const (
	dataConfig = 2

	dataState       = 1
	dataDiagnostics = 2
)

// ImportResourceState.Request, Response and ImportedResource.
const (
	importID = 2

	importedResources   = 1
	importedDiagnostics = 2

	importedState    = 2
	importedPrivate  = 3
	importedIdentity = 4
)
