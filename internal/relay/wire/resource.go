package wire

import "cmp"

// Value is an encoded DynamicValue: a state, a plan or a configuration.
type Value []byte

// MsgPackValue wraps a MessagePack document.
func MsgPackValue(document []byte) Value { return Message{}.With(valueMsgPack, document).Encode() }

// Documents returns the value as MessagePack or as JSON, whichever it holds.
func (v Value) Documents() (msgpack, json []byte, err error) {
	m, err := Parse(v)
	return m.Bytes(valueMsgPack), m.Bytes(valueJSON), err
}

// IsNull reports whether v is absent or null. A malformed value is not null.
func (v Value) IsNull() bool {
	msgpack, json, err := v.Documents()
	if len(msgpack) > 0 {
		return string(msgpack) == "\xc0"
	}
	return err == nil && (len(json) == 0 || string(json) == "null")
}

// Object is a resource's state, or its planned state, with what travels beside it.
type Object struct {
	State    Value
	Private  []byte
	Identity []byte
}

// ApplyRequest asks for one create, update or delete.
type ApplyRequest struct {
	Type         string
	Prior        Value
	Planned      Object
	Config       Value
	ProviderMeta Value

	fields Message
}

// ParseApplyRequest decodes a request for [Apply].
func ParseApplyRequest(data []byte) (ApplyRequest, error) {
	m, err := Parse(data)
	return ApplyRequest{
		Type: string(m.Bytes(requestType)), Prior: m.Bytes(applyPrior), Config: m.Bytes(applyConfig), ProviderMeta: m.Bytes(applyMeta),
		Planned: Object{State: m.Bytes(applyPlanned), Private: m.Bytes(applyPrivate), Identity: m.Bytes(applyIdentity)}, fields: m,
	}, err
}

// Encode returns the request as it is sent.
func (r ApplyRequest) Encode() []byte {
	return r.fields.With(requestType, []byte(r.Type)).With(applyPrior, r.Prior).With(applyPlanned, r.Planned.State).With(applyConfig, r.Config).
		With(applyPrivate, r.Planned.Private).With(applyMeta, r.ProviderMeta).With(applyIdentity, r.Planned.Identity).Encode()
}

// ApplyResponse is the outcome of an [ApplyRequest].
type ApplyResponse struct {
	New         Object
	Diagnostics Diagnostics
	Legacy      bool // from SDKv2, whose results may differ from its plans

	fields Message
}

// ParseApplyResponse decodes a response to [Apply].
func ParseApplyResponse(data []byte) (ApplyResponse, error) {
	m, err := Parse(data)
	if err != nil {
		return ApplyResponse{}, err
	}
	ds, err := parseDiagnostics(m.All(appliedDiagnostics))
	return ApplyResponse{
		New:         Object{State: m.Bytes(appliedState), Private: m.Bytes(appliedPrivate), Identity: m.Bytes(appliedIdentity)},
		Diagnostics: ds, Legacy: m.Bool(appliedLegacy), fields: m,
	}, err
}

// Encode returns the response as it is sent.
func (r ApplyResponse) Encode() []byte {
	m := r.fields.With(appliedState, r.New.State).With(appliedPrivate, r.New.Private).With(appliedDiagnostics, r.Diagnostics.encode()...).With(appliedIdentity, r.New.Identity)
	if r.Legacy {
		m = m.WithUint(appliedLegacy, 1)
	}
	return m.Encode()
}

// ReadRequest asks for an object's present state.
type ReadRequest struct {
	Type         string
	Current      Object
	ProviderMeta Value
	Capabilities []byte
}

// Encode returns the request as it is sent.
func (r ReadRequest) Encode() []byte {
	return Message{}.With(requestType, []byte(r.Type)).With(readState, r.Current.State).With(readPrivate, r.Current.Private).
		With(readMeta, r.ProviderMeta).With(readCapabilities, r.Capabilities).With(readIdentity, r.Current.Identity).Encode()
}

// ReadResponse is the outcome of a [ReadRequest].
type ReadResponse struct {
	New         Object
	Diagnostics Diagnostics
	Deferred    bool
}

// ParseReadResponse decodes a response to [Read].
func ParseReadResponse(data []byte) (ReadResponse, error) {
	m, err := Parse(data)
	if err != nil {
		return ReadResponse{}, err
	}
	ds, err := parseDiagnostics(m.All(foundDiagnostics))
	return ReadResponse{
		New:         Object{State: m.Bytes(foundState), Private: m.Bytes(foundPrivate), Identity: m.Bytes(foundIdentity)},
		Diagnostics: ds, Deferred: m.Bytes(foundDeferred) != nil,
	}, err
}

// PlanRequest asks what it takes to bring an object in line with its configuration.
type PlanRequest struct {
	Type         string
	Prior        Object
	Proposed     Value
	Config       Value
	ProviderMeta Value
	Capabilities []byte
}

// ParsePlanRequest decodes a request for [Plan].
func ParsePlanRequest(data []byte) (PlanRequest, error) {
	m, err := Parse(data)
	return PlanRequest{
		Type: string(m.Bytes(requestType)), Prior: Object{State: m.Bytes(planPrior), Private: m.Bytes(planPrivate), Identity: m.Bytes(planIdentity)},
		Proposed: m.Bytes(planProposed), Config: m.Bytes(planConfig), ProviderMeta: m.Bytes(planMeta), Capabilities: m.Bytes(planCapabilities),
	}, err
}

// Encode returns the request as it is sent.
func (r PlanRequest) Encode() []byte {
	return Message{}.With(requestType, []byte(r.Type)).With(planPrior, r.Prior.State).With(planProposed, r.Proposed).With(planConfig, r.Config).
		With(planPrivate, r.Prior.Private).With(planMeta, r.ProviderMeta).With(planCapabilities, r.Capabilities).With(planIdentity, r.Prior.Identity).Encode()
}

// PlanResponse is the outcome of a [PlanRequest].
type PlanResponse struct {
	Planned     Object
	Replace     [][]string // the paths at which a change needs a new object
	Diagnostics Diagnostics
	Legacy      bool
	Deferred    bool
}

// ParsePlanResponse decodes a response to [Plan].
func ParsePlanResponse(data []byte) (PlanResponse, error) {
	m, err := Parse(data)
	if err != nil {
		return PlanResponse{}, err
	}
	r := PlanResponse{
		Planned: Object{State: m.Bytes(plannedState), Private: m.Bytes(plannedPrivate), Identity: m.Bytes(plannedIdentity)},
		Legacy:  m.Bool(plannedLegacy), Deferred: m.Bytes(plannedDeferred) != nil,
	}
	for _, path := range m.All(plannedReplace) {
		names, err := namesIn(path)
		if err != nil {
			return PlanResponse{}, err
		}
		r.Replace = append(r.Replace, names)
	}
	r.Diagnostics, err = parseDiagnostics(m.All(plannedDiagnostics))
	return r, err
}

// namesIn returns the attributes and keys of an AttributePath, up to any position
// in a list. A path with none stands for the whole object.
func namesIn(path []byte) ([]string, error) {
	m, err := Parse(path)
	var names []string
	for _, encoded := range m.All(pathSteps) {
		step, err := Parse(encoded)
		name := cmp.Or(string(step.Bytes(stepAttribute)), string(step.Bytes(stepKey)))
		if err != nil || name == "" {
			return names, err
		}
		names = append(names, name)
	}
	return names, err
}
