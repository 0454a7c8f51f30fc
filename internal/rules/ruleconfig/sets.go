package ruleconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/nearest"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// setNames names the members of a bit set, from its lowest bit up.
type setNames[S ~uint8] []string

var (
	phaseNames  = setNames[retry.Phase](PhaseNames(0))
	recentNames = setNames[retry.Recent]{"created", "deleted", "granted"}
)

// PhaseNames spells a set of phases as a retry block does.
func PhaseNames(phases retry.Phase) []string {
	return strings.Split(phases.String(), ", ")
}

// RecentNames spells a rule's Recently as a retry block does.
func RecentNames(recent retry.Recent) []string {
	var names []string
	for i, name := range recentNames {
		if recent&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func readSet[S ~uint8](r *reader, list types.List, at path.Path, kind string, names setNames[S]) S {
	r.refuseEmpty(list, at)
	var set S
	for value, at := range elements[types.String](r, list, at) {
		name := value.ValueString()
		if i := slices.Index(names, name); i >= 0 {
			set |= 1 << i
		} else {
			r.fail(at, "Unknown "+kind, "No %[1]s is named %[2]q. Did you mean %[3]q? The %[1]ss are %[4]s.",
				kind, name, nearest.Name(name, names), strings.Join(names, ", "))
		}
	}
	return set
}
