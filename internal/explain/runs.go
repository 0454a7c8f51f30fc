package explain

import (
	"regexp"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/explain/applylog"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// runs holds a ledger for the latest run of each unit in a log.
type runs map[string]run

type run struct {
	number int
	ledger *ledger.Ledger
}

// mostUnits bounds the ledgers that are kept.
const mostUnits = 1000

func (r runs) ledgerOf(unit string, number int) *ledger.Ledger {
	if r[unit].number != number || r[unit].ledger == nil {
		if len(r) == mostUnits {
			clear(r)
		}
		r[unit] = run{number, &ledger.Ledger{}}
	}
	return r[unit].ledger
}

// add enters a change. A log gives only its id, whose last part is often the object's name.
func (r runs) add(done applylog.Done) {
	resourceType, _ := typeOf(done.Address)
	id := strings.Clone(done.ID)
	fields := ledger.Fields{{Path: "id", Text: id}}
	if at := strings.LastIndexAny(id, "/:"); at > 0 && id[0] != '/' {
		fields = append(fields, ledger.Field{Path: "name", Text: id[at+1:]})
	}
	change := ledger.Change{Type: strings.Clone(resourceType), Phase: done.Phase, After: fields}
	if done.Phase != retry.Create {
		change.Before = fields
	}
	r.ledgerOf(done.Unit, done.Run).Add(change)
}

var instanceKey = regexp.MustCompile(`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`)

// typeOf returns the resource type in an address, and whether it is only ever read.
func typeOf(address string) (resourceType string, isData bool) {
	if strings.Contains(address, "[") {
		address = instanceKey.ReplaceAllString(address, "")
	}
	parts := strings.Split(address, ".")
	for len(parts) > 2 && parts[0] == "module" {
		parts = parts[2:]
	}
	if len(parts) > 2 && (parts[0] == "data" || parts[0] == "ephemeral") {
		parts, isData = parts[1:], true
	}
	if len(parts) < 2 {
		return "", false
	}
	return parts[0], isData
}
