package acctest

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
)

// The provider runs in this process and reads its environment. Scrubbing before
// any test starts means that none can reach the developer's account, and that a
// test's own t.Setenv holds.
func init() {
	scrubbed := []string{"TF_CLI_ARGS", "TF_VAR_", "TF_WORKSPACE", "TF_DATA_DIR", "TF_REATTACH_PROVIDERS", "TF_AWS_DEFAULT_TAGS_", "TF_AWS_IGNORE_TAGS_"}
	set := map[string]string{"TF_CLI_CONFIG_FILE": os.DevNull, "CHECKPOINT_DISABLE": "1"}
	if !live.Enabled() {
		scrubbed = append(scrubbed, "AWS_", "TF_AWS_")
		set["AWS_CONFIG_FILE"] = os.DevNull
		set["AWS_SHARED_CREDENTIALS_FILE"] = os.DevNull
		set["AWS_EC2_METADATA_DISABLED"] = "true"
	}
	var err error
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range scrubbed {
			if strings.HasPrefix(name, prefix) {
				err = errors.Join(err, os.Unsetenv(name))
			}
		}
	}
	for name, value := range set {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		panic(err)
	}
}

// findCLI also tells terraform-plugin-testing, which listens only to the
// environment. Its default namespaces include "-", which OpenTofu rejects.
var findCLI = sync.OnceValues(func() (tfcli.CLI, error) {
	ctx := context.Background()
	found, err := tfcli.Find(ctx)
	if err != nil {
		return found, err
	}
	tofu, err := found.OpenTofu(ctx)
	registry := "registry.terraform.io"
	if tofu {
		registry = "registry.opentofu.org"
	}
	return found, errors.Join(err,
		os.Setenv("TF_ACC_TERRAFORM_PATH", found.Path),
		os.Setenv("TF_ACC_PROVIDER_HOST", registry),
		os.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp"),
	)
})
