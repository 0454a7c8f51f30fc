package beanstalk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

const (
	scheduledActions = "aws:autoscaling:scheduledaction"
	variables        = "aws:elasticbeanstalk:application:environment"
)

type setting struct{ namespace, name, resource, value string }

type settings []setting

// option identifies what a setting sets.
type option struct{ namespace, name, resource string }

// option ignores the resource outside scheduled actions, where AWS reports one of its own choosing.
func (s setting) option() option {
	if s.namespace == scheduledActions {
		return option{s.namespace, s.name, s.resource}
	}
	return option{namespace: s.namespace, name: s.name}
}

// means reports whether a value equals the setting's, as AWS may have rewritten it. Environment variables
// reach the application as they are, so any difference in one counts.
func (s setting) means(value string) bool {
	switch {
	case s.value == value || s.namespace == variables:
		return s.value == value
	case strings.HasPrefix(strings.TrimSpace(value), "{"), strings.HasPrefix(strings.TrimSpace(value), "["):
		return field.SameJSON(s.value, value)
	case strings.EqualFold(value, "true"), strings.EqualFold(value, "false"):
		return strings.EqualFold(s.value, value)
	}
	return field.SameCommaList(s.value, value)
}

func (s setting) holdsCertificate() bool {
	return strings.HasPrefix(s.namespace, "aws:elb") && (s.name == "SSLCertificateArns" || s.name == "SSLCertificateId")
}

// of returns the settings of one option, of which a configuration can have several.
func (list settings) of(o option) settings {
	var found settings
	for _, s := range list {
		if s.option() == o {
			found = append(found, s)
		}
	}
	return found
}

func (list settings) value(o option) (string, bool) {
	if found := list.of(o); len(found) > 0 {
		return found[0].value, true
	}
	return "", false
}

// heldBy reports whether AWS reports one of the list's values for an option.
func (list settings) heldBy(reported settings, o option) bool {
	value, ok := reported.value(o)
	return ok && slices.ContainsFunc(list.of(o), func(s setting) bool { return s.means(value) })
}

// distinct keeps one setting for each option: the last by value, so never an empty one if there is another.
func (list settings) distinct() settings {
	sorted := slices.SortedFunc(slices.Values(list), func(a, b setting) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name),
			cmp.Compare(a.option().resource, b.option().resource), cmp.Compare(b.value, a.value))
	})
	return slices.CompactFunc(sorted, func(a, b setting) bool { return a.option() == b.option() })
}

// refreshed returns the configured settings with the values that AWS reports now. before is what it reported
// last time, which tells an option that it never echoes from one that has been removed.
func (list settings) refreshed(before, now settings) settings {
	var result settings
	for _, s := range list {
		value, reported := now.value(s.option())
		earlier, wasReported := before.value(s.option())
		unchanged := len(before) > 0 && reported == wasReported && value == earlier
		// An empty value asks for the default, and a password comes back as nothing or as stars.
		unreadable := s.value == "" || strings.Trim(value, "*") == ""
		switch {
		case list.heldBy(now, s.option()), s.value == "" && !reported, unchanged && unreadable && s.namespace != variables:
			result = append(result, s)
		case reported && value != "":
			s.value = value
			result = append(result, s)
		}
	}
	return result
}

// changes returns what to set and remove to get from the old settings to the list. It leaves out what AWS
// already has, so that an import or a move writes nothing.
func (list settings) changes(old, reported settings) (set, remove settings) {
	for _, s := range list.distinct() {
		_, isReported := reported.value(s.option())
		was := old.of(s.option())
		unchanged := len(was) > 0 && !slices.ContainsFunc(was, func(earlier setting) bool { return !list.heldBy(settings{earlier}, s.option()) })
		switch {
		case unchanged, list.heldBy(reported, s.option()):
		case s.value == "" && len(was) == 0 && !isReported && s.namespace != variables:
		default:
			set = append(set, s)
		}
	}
	for _, s := range old.distinct() {
		if len(list.of(s.option())) == 0 {
			remove = append(remove, s)
		}
	}
	return set, remove
}

func (list settings) toSet() []types.ConfigurationOptionSetting {
	var sdk []types.ConfigurationOptionSetting
	for _, s := range list.distinct() {
		sdk = append(sdk, types.ConfigurationOptionSetting{
			Namespace: &s.namespace, OptionName: &s.name, ResourceName: optional(s.option().resource), Value: &s.value,
		})
	}
	return sdk
}

func (list settings) toRemove() []types.OptionSpecification {
	var sdk []types.OptionSpecification
	for _, s := range list {
		sdk = append(sdk, types.OptionSpecification{Namespace: &s.namespace, OptionName: &s.name, ResourceName: optional(s.option().resource)})
	}
	return sdk
}

func settingsFrom(sdk []types.ConfigurationOptionSetting) settings {
	var list settings
	for _, o := range sdk {
		s := setting{aws.ToString(o.Namespace), aws.ToString(o.OptionName), aws.ToString(o.ResourceName), aws.ToString(o.Value)}
		s.resource = s.option().resource
		list = append(list, s)
	}
	return list
}

// optional returns nil for "", which several of Beanstalk's parameters refuse.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
