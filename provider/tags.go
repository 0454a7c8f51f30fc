package provider

import (
	"maps"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

type defaultTagsModel struct {
	Tags map[string]types.String `tfsdk:"tags"`
}

type ignoreTagsModel struct {
	Keys        []types.String `tfsdk:"keys"`
	KeyPrefixes []types.String `tfsdk:"key_prefixes"`
}

func (m *model) tagSettings() tags.Settings {
	settings := tags.Settings{
		Default:        tags.Map{},
		IgnoreKeys:     listVariable("TF_AWS_IGNORE_TAGS_KEYS"),
		IgnorePrefixes: listVariable("TF_AWS_IGNORE_TAGS_KEY_PREFIXES"),
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if key, ok := strings.CutPrefix(name, "TF_AWS_DEFAULT_TAGS_"); ok && key != "" {
			settings.Default[key] = value
		}
	}
	for _, block := range m.DefaultTags {
		maps.Copy(settings.Default, nonNull(block.Tags))
	}
	for _, block := range m.IgnoreTags {
		settings.IgnoreKeys = append(settings.IgnoreKeys, nonEmpty(block.Keys)...)
		settings.IgnorePrefixes = append(settings.IgnorePrefixes, nonEmpty(block.KeyPrefixes)...)
	}
	return settings
}

// listVariable drops empty entries: an empty prefix would hide every tag.
func listVariable(name string) []string {
	var list []string
	for entry := range strings.SplitSeq(os.Getenv(name), ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}
