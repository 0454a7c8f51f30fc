package ruleconfig

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

const blockName = "retry"

type blockModel struct {
	paceModel
	Disable      types.List   `tfsdk:"disable"`
	Enable       types.List   `tfsdk:"enable"`
	PollInterval types.String `tfsdk:"poll_interval"`
	Families     types.List   `tfsdk:"family"`
	Rules        types.List   `tfsdk:"rule"`
}

type paceModel struct {
	MinWait types.String `tfsdk:"min_wait"`
	MaxWait types.String `tfsdk:"max_wait"`
}

// tuningModel is a family block, and the part of a rule block that applies to
// a built-in rule.
type tuningModel struct {
	paceModel
	Name   types.String `tfsdk:"name"`
	Budget types.String `tfsdk:"budget"`
}

type ruleModel struct {
	tuningModel
	Family     types.String `tfsdk:"family"`
	Services   types.List   `tfsdk:"services"`
	Operations types.List   `tfsdk:"operations"`
	Codes      types.List   `tfsdk:"codes"`
	Statuses   types.List   `tfsdk:"statuses"`
	Message    types.String `tfsdk:"message"`
	Except     types.String `tfsdk:"except"`
	Phases     types.List   `tfsdk:"phases"`
	AfterWrite types.Bool   `tfsdk:"after_write"`
	Recently   types.List   `tfsdk:"recently"`
	Final      types.Bool   `tfsdk:"final"`
	Reason     types.String `tfsdk:"reason"`
	Advice     types.String `tfsdk:"advice"`
}

// Block returns the schema of the retry block, with its validation. Its value
// is a [types.Object] for [Decode].
func Block() schema.SingleNestedBlock {
	return schema.SingleNestedBlock{
		MarkdownDescription: "Tunes the built-in retry rules and adds your own. " +
			"A setting for a rule wins over one for its family, which wins over one for the whole block. " +
			"Durations are written like `500ms`, `90s` or `1h30m`.",
		Attributes: map[string]schema.Attribute{
			"disable":       texts("Names of rules or families that must not cause a retry."),
			"enable":        texts("Names of opt-in rules or families to switch on, or of rules to keep from a disabled family."),
			"min_wait":      text("Shortest pause between tries, for every rule and for status polls."),
			"max_wait":      text("Longest pause between tries, for every rule and for status polls. Jitter adds up to a fifth."),
			"poll_interval": text("Pause between two polls of a status, such as that of a deployment. By default it grows from 1 s to 15 s."),
		},
		Blocks: map[string]schema.Block{
			"family": schema.ListNestedBlock{
				MarkdownDescription: "Changes the budget or pace of every rule in a family.",
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"name":     schema.StringAttribute{Required: true, MarkdownDescription: "Name of the family."},
					"budget":   text("How long each rule may hold up an operation, in all. At most `24h`."),
					"min_wait": text("Shortest pause between tries."),
					"max_wait": text("Longest pause between tries."),
				}},
			},
			"rule": schema.ListNestedBlock{
				MarkdownDescription: "Changes the budget or pace of a built-in rule, or adds a rule. " +
					"Your rules are tried in order, before the built-in ones. Each needs `codes`, `statuses` or `message`, " +
					"and matches an error that meets every condition that is set. Letter case never matters.",
				NestedObject: schema.NestedBlockObject{Attributes: ruleAttributes()},
			},
		},
		Validators: []validator.Object{blockValidator{}},
	}
}

func ruleAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"name": schema.StringAttribute{
			Required: true,
			MarkdownDescription: "Lower-case letters, digits, dots, hyphens and underscores. " +
				"A block with a built-in name tunes that rule, or takes its place if it has `codes`, `statuses` or `message`.",
		},
		"budget":     text("How long the rule may hold up an operation, in all. At most `24h`. A new rule needs one unless it is `final`."),
		"min_wait":   text("Shortest pause between tries."),
		"max_wait":   text("Longest pause between tries."),
		"family":     text("Built-in family that a new rule joins. Defaults to `custom`."),
		"services":   texts("Services, as errors name them after `operation error`, such as `Lambda`."),
		"operations": texts("API operations, such as `CreateFunction`. Each may start or end with `*`."),
		"codes":      texts("Error codes, such as `InvalidParameterValueException`."),
		"statuses":   schema.ListAttribute{Optional: true, ElementType: types.Int64Type, MarkdownDescription: "HTTP status codes."},
		"message":    text("Regular expression (RE2) that must be found in the error's message."),
		"except":     text("Regular expression (RE2) that must not be found in the error's message."),
		"phases":     texts("Any of `create`, `update`, `delete` and `read`. Defaults to all four."),
		"after_write": schema.BoolAttribute{
			Optional: true, MarkdownDescription: "Match only after the operation has changed something, as when a new object is read back.",
		},
		"recently": texts("Any of `created`, `deleted` and `granted`: match only if the run has just done that to what the error is about. " +
			"Only `exec` and `explain` know what a run has done, so the provider's own resources never match such a rule."),
		"final":  schema.BoolAttribute{Optional: true, MarkdownDescription: "Fail at once on a match, even if a built-in rule would wait."},
		"reason": text("Sentence that says what the error means. It is shown in logs and errors."),
		"advice": text("Sentence that says what to do if the error lasts. It is shown when Settle gives up."),
	}
}

func text(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description}
}

func texts(description string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

// Decode returns the settings that the value of a [Block] stands for. A null
// value gives the defaults. Anything unknown is an error on its attribute, so
// a provider that can defer should do that first.
func Decode(ctx context.Context, block types.Object) (Settings, diag.Diagnostics) {
	r := newReader()
	settings := r.settings(ctx, block, path.Root(blockName))
	for _, at := range r.unknown {
		r.fail(at, "Retry setting is not known yet",
			"This value depends on something that is only known after apply, but the rules are needed before the first call. "+
				"Use a literal, a variable or a local value.")
	}
	if r.diags.HasError() {
		return Settings{}, r.diags
	}
	return settings, r.diags
}

// blockValidator checks all that is known of a block.
type blockValidator struct{}

func (blockValidator) Description(context.Context) string {
	return "names, durations and regular expressions must be valid, and each new rule must be selective and bounded"
}

func (v blockValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (blockValidator) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	r := newReader()
	r.settings(ctx, req.ConfigValue, req.Path)
	resp.Diagnostics.Append(r.diags...)
}
