// Package ruleconfig reads the retry block, which tunes the catalog and adds a
// user's own rules.
//
// The block arrives from the provider's configuration ([Block], [Decode]) or
// from a file ([Load]). A file is first converted to the value that Terraform
// would have sent, so both go through the same checks and give the same rules.
package ruleconfig

import (
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// Custom is the family of a user's rule that names none.
const Custom retry.Family = "custom"

// Settings is what a retry block comes to.
type Settings struct {
	// Rules holds the user's rules and then the built-in ones of other names,
	// tuned. Those that are switched off are marked [retry.Rule.Disabled].
	Rules []retry.Rule

	// PollPace is zero unless the block sets it.
	PollPace retry.Pace

	own int // how many of the rules are the user's
}

// Default returns the settings that apply without a retry block. Its rules are
// the catalog.
func Default() Settings {
	return Settings{Rules: diagnose.Rules()}
}

// Engine returns a new engine with these settings. It fills in the poll pace
// of options, and describes errors as AWS's unless options says otherwise.
func (s Settings) Engine(options retry.Options) (*retry.Engine, error) {
	options.PollPace = s.PollPace
	if options.Describe == nil {
		options.Describe = awsretry.Describe
	}
	return retry.New(s.Rules, options)
}

// Judge returns a judge of other providers' errors with these settings.
func (s Settings) Judge() (*diagnose.Judge, error) {
	return diagnose.New(s.Rules[:s.own], s.Rules[s.own:])
}
