package ruleconfig

import (
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Lengthen returns the retry block that doubles a rule's budget, with no final
// line break. For a user's own rule it is the whole rule, to replace the one
// they wrote. It returns "" if the rule has no budget that could be longer.
func Lengthen(rule retry.Rule) string {
	// A wait for a status has a budget but no rule.
	if rule.Name == "" || rule.Final || rule.Budget <= 0 || rule.Budget >= longest {
		return ""
	}
	rule.Budget = min(2*rule.Budget, longest)
	// A user's rule may have taken a built-in one's name.
	if b := newReader().builtIn(rule.Name); b != nil && b.Reason == rule.Reason && b.Source == rule.Source && b.Message == rule.Message {
		return Render(retry.Rule{Name: rule.Name, Budget: rule.Budget})
	}
	return Render(rule)
}

// Enable returns the retry block that switches a rule on, with no final line break.
func Enable(name string) string {
	return render(func(block *hclwrite.Body) { setTexts(block, "enable", []string{name}) })
}

// Render returns a retry block that defines the rule, with no final line break.
func Render(rule retry.Rule) string {
	return render(func(block *hclwrite.Body) {
		body := block.AppendNewBlock("rule", nil).Body()
		setText(body, "name", rule.Name)
		if rule.Family != Custom {
			setText(body, "family", string(rule.Family))
		}
		setTexts(body, "services", rule.Services)
		setTexts(body, "operations", rule.Operations)
		setTexts(body, "codes", rule.Codes)
		setList(body, "statuses", rule.Statuses, func(status int) cty.Value { return cty.NumberIntVal(int64(status)) })
		setText(body, "message", rule.Message)
		setText(body, "except", rule.Except)
		if rule.Phases != 0 {
			setTexts(body, "phases", PhaseNames(rule.Phases))
		}
		setFlag(body, "after_write", rule.AfterWrite)
		setTexts(body, "recently", RecentNames(rule.Recently))
		setFlag(body, "final", rule.Final)
		setDuration(body, "budget", rule.Budget)
		setDuration(body, "min_wait", rule.Pace.Min)
		setDuration(body, "max_wait", rule.Pace.Max)
		setText(body, "reason", rule.Reason)
		setText(body, "advice", rule.Advice)
	})
}

func render(fill func(block *hclwrite.Body)) string {
	file := hclwrite.NewEmptyFile()
	fill(file.Body().AppendNewBlock(blockName, nil).Body())
	return strings.TrimSuffix(string(file.Bytes()), "\n")
}

func setText(body *hclwrite.Body, name, value string) {
	if value != "" {
		body.SetAttributeValue(name, cty.StringVal(value))
	}
}

func setFlag(body *hclwrite.Body, name string, value bool) {
	if value {
		body.SetAttributeValue(name, cty.True)
	}
}

func setDuration(body *hclwrite.Body, name string, value time.Duration) {
	if value != 0 {
		setText(body, name, Duration(value))
	}
}

func setTexts(body *hclwrite.Body, name string, values []string) {
	setList(body, name, values, cty.StringVal)
}

func setList[T any](body *hclwrite.Body, name string, values []T, convert func(T) cty.Value) {
	if len(values) == 0 {
		return
	}
	list := make([]cty.Value, len(values))
	for i, value := range values {
		list[i] = convert(value)
	}
	body.SetAttributeValue(name, cty.ListVal(list))
}

// Duration spells d as one would in a retry block: "5m", "1m30s", "250ms".
func Duration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
