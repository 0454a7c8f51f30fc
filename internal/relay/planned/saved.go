package planned

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// savedPlan is what is kept of a plan file. It holds no sensitive value.
type savedPlan struct {
	changes []Change
	steps   map[action][]step
}

type action struct {
	resourceType string
	phase        retry.Phase
}

// step is a call that the CLI will make to a provider.
type step struct {
	address string
	fields  ledger.Fields
}

// shown is the part of the CLI's JSON plan that is read. Values stay raw, since most belong to no-op changes.
type shown struct {
	FormatVersion string `json:"format_version"`
	Changes       []struct {
		Address, Type string
		Change        struct {
			Actions         []string
			Before, After   json.RawMessage
			BeforeSensitive json.RawMessage `json:"before_sensitive"`
			AfterSensitive  json.RawMessage `json:"after_sensitive"`
		}
	} `json:"resource_changes"`
	PlannedValues *struct{} `json:"planned_values"`
}

// parse returns nil for anything but a plan in a known format.
func parse(text []byte) *savedPlan {
	var document shown
	if json.Unmarshal(text, &document) != nil || document.PlannedValues == nil ||
		!strings.HasPrefix(document.FormatVersion, "1.") && document.FormatVersion != "0.2" {
		return nil
	}
	phases := map[string]retry.Phase{"create": retry.Create, "update": retry.Update, "delete": retry.Delete, "read": retry.Read}
	plan := &savedPlan{steps: map[action][]step{}}
	for _, resource := range document.Changes {
		change := resource.Change
		for _, name := range change.Actions {
			phase, known := phases[name]
			if name == "no-op" || name == "forget" {
				continue
			}
			values, sensitive := change.After, change.AfterSensitive
			if phase == retry.Delete {
				values, sensitive = change.Before, change.BeforeSensitive
			}
			var object, marks ctyjson.SimpleJSONValue
			if !known || object.UnmarshalJSON(values) != nil || marks.UnmarshalJSON(sensitive) != nil {
				return nil
			}
			fields, key := appendStrings(nil, "", object.Value, marks.Value), action{resource.Type, phase}
			plan.steps[key] = append(plan.steps[key], step{resource.Address, fields})
			if phase != retry.Read {
				plan.changes = append(plan.changes, Change{resource.Type, phase, fields})
			}
			// To whoever uses the object, a replacement is an update.
			if phase == retry.Create && len(change.Actions) > 1 {
				plan.changes = append(plan.changes, Change{resource.Type, retry.Update, fields})
			}
		}
	}
	return plan
}

// appendStrings adds the strings in a value. The marks have the value's shape, with true for a sensitive part.
func appendStrings(fields ledger.Fields, path string, value, marks cty.Value) ledger.Fields {
	switch kind := value.Type(); {
	case value.IsNull(), marks.RawEquals(cty.True):
	case kind == cty.String && value.AsString() != "": // older providers do not keep "" and null apart
		fields = append(fields, ledger.Field{Path: path, Text: value.AsString()})
	case kind.IsTupleType():
		for i, element := range value.AsValueSlice() {
			mark := cty.False
			if marks.Type().IsTupleType() && i < marks.LengthInt() {
				mark = marks.Index(cty.NumberIntVal(int64(i)))
			}
			fields = appendStrings(fields, path, element, mark)
		}
	case kind.IsObjectType():
		if path != "" {
			path += "."
		}
		members := value.AsValueMap()
		for _, name := range slices.Sorted(maps.Keys(members)) {
			fields = appendStrings(fields, path+name, members[name], schema.Get(marks, name))
		}
	}
	return fields
}
