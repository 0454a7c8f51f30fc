// Package beanstalk holds the Elastic Beanstalk environment resource.
//
// Beanstalk accepts a change at once, and reports that it failed only in events. So the unit that the engine
// retries here is a whole rollout: the call, the wait for Ready, and the reading of its events.
package beanstalk

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
)

// Resources returns the constructors of the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{resourcekit.New(definition)}
}

// allWaits is long so that wait_for_ready_timeout, which bounds each wait, is the limit that users meet.
const allWaits = 6 * time.Hour

func definition() resourcekit.Definition[environment] {
	return resourcekit.Definition[environment]{
		Name: "elastic_beanstalk_environment",
		Noun: "environment",
		Description: "An Elastic Beanstalk environment. It reads the events of each launch and update, " +
			"and repeats a change that was rolled back for a certificate or instance profile that was not visible yet.",
		Version:  1,
		Fields:   environmentFields(),
		ID:       func(e *environment) string { return e.id },
		ParseID:  func(id string, e *environment) error { e.id = id; return validID(id) },
		Identity: []string{"id"},
		Waits:    resourcekit.Waits{Create: allWaits, Update: allWaits, Delete: allWaits},
		Tags: &resourcekit.Tagging[environment]{
			List: listTags, Update: updateTags,
			// Beanstalk gives every environment these, and they cannot be edited.
			ReservedKeys: []string{"Name"}, ReservedPrefixes: []string{"elasticbeanstalk:"},
		},
		Secrets: secrets,
		Create:  createEnvironment,
		Read:    readEnvironment,
		Update:  updateEnvironment,
		Delete:  deleteEnvironment,
		Gone:    notFound,
	}
}

// shortestBare is the length from which a value is hidden wherever it stands. Hiding every "1" or "true"
// would leave nothing to read.
const shortestBare = 8

var secretName = regexp.MustCompile(`(?i)passw|secret|token|credential`)

// secrets returns the texts to keep out of Beanstalk's messages, which quote what they refuse. Terraform does
// not tell a provider which values are sensitive, so every environment variable counts.
func secrets(env *environment) []string {
	var found []string
	for _, s := range slices.Concat(env.settings, env.all) {
		switch named := secretName.MatchString(s.name); {
		case s.value == "" || !named && s.namespace != variables, strings.HasPrefix(s.value, "arn:"):
		case len(s.value) >= shortestBare || named && len(s.value) >= shortestBare/2:
			found = append(found, s.value)
		default:
			found = append(found, "'"+s.value+"'", `"`+s.value+`"`, s.name+"="+s.value)
		}
	}
	return found
}
