package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/shim"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/supervise"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
)

func execCommand() command {
	return command{
		name:     "exec",
		synopsis: "[--provider ADDR]... [--rules FILE] [--enable NAMES] [--disable NAMES] [--report FILE] -- COMMAND",
		summary:  "Run Terraform or OpenTofu, and retry an unmodified provider's transient errors",
		details: `
COMMAND is terraform or tofu, or anything that starts them through PATH, such as
a script, make or Terragrunt. During apply, destroy, test, plan, refresh and
import, a change or read whose errors all match rules is tried again within the
rule's budget. The aws, awscc, kubernetes and helm providers are always covered.
Progress goes to standard error, and the exit code is the command's.`,
		wraps: true,
		setup: func(flags *flag.FlagSet) action {
			var named []string
			flags.Func("provider", "also cover the provider at `ADDR`, such as hashicorp/google; may be repeated", func(address string) error {
				named = append(named, address)
				return nil
			})
			rules := rulesFlag(flags)
			report := flags.String("report", "", "append a line of JSON to `FILE` for each change that waited")
			return func(_ context.Context, env Env, args []string) error {
				if supervise.RunWatchdog() {
					return nil
				}
				if len(args) == 0 {
					return usageError("exec needs a command to run, as in: exec -- terraform apply")
				}
				if outer, nested := shim.Enclosing(); nested && flags.NFlag() == 0 {
					return runInherited(env, outer, relay.Options{Command: args})
				} else if nested {
					outer.Use()
				}
				settings, err := newExecSettings(named, *rules, *report)
				if err != nil {
					return err
				}
				return settings.run(env, relay.Options{Command: args})
			}
		},
	}
}

// RunShim runs the CLI under exec if this process was started in the CLI's place,
// by a command that is under exec. It takes all of [os.Args].
func RunShim(env Env, args []string) (code int, shimmed bool) {
	link, shimmed := shim.Called(args[0])
	if !shimmed {
		return 0, false
	}
	options := relay.Options{Command: append([]string{string(link)}, args[1:]...), Shimmed: true}
	return execCommand().exit(env, runInherited(env, link.Dir(), options)), true
}

// runInherited runs a command with the flags of the exec that it is under.
func runInherited(env Env, outer shim.Dir, options relay.Options) error {
	outer.Use()
	var settings execSettings
	text, err := outer.Settings()
	if err == nil {
		err = json.Unmarshal(text, &settings)
	}
	if err != nil {
		return fmt.Errorf("reading the flags of the enclosing exec: %w", err)
	}
	return settings.run(env, options)
}

// execSettings are exec's flags, in a form that means the same later and in another directory.
type execSettings struct {
	Providers       []string
	RulesName       string
	Rules           []byte // the file may be a pipe, which can be read only once
	Enable, Disable []string
	Report          string
}

func newExecSettings(providers []string, rules ruleFlags, report string) (execSettings, error) {
	s := execSettings{Providers: providers, RulesName: rules.file, Enable: rules.enable, Disable: rules.disable, Report: report}
	if report != "" && !filepath.IsAbs(report) {
		here, err := os.Getwd()
		if err != nil {
			return s, fmt.Errorf("finding the working directory: %w", err)
		}
		s.Report = here + string(filepath.Separator) + report // not cleaned, since ".." may follow a link
	}
	if rules.file == "" {
		return s, nil
	}
	file, err := os.Open(rules.file)
	if err != nil {
		return s, fmt.Errorf("reading rules: %w", err)
	}
	defer func() { _ = file.Close() }()
	var text bytes.Buffer
	_, err = ruleconfig.Parse(rules.file, io.TeeReader(file, &text)) // which limits how much is read
	s.Rules = text.Bytes()
	return s, err
}

func (s execSettings) run(env Env, options relay.Options) (err error) {
	options.Report, options.Messages, options.WatchdogArgs = s.Report, env.Stderr, []string{"exec"}
	for _, text := range s.Providers {
		address, err := lockfile.ParseAddress(text)
		if err != nil {
			return usageError(fmt.Sprintf("--provider: %v.", err))
		}
		options.Providers = append(options.Providers, address)
	}
	rules := ruleconfig.Default()
	if s.RulesName != "" {
		if rules, err = ruleconfig.Parse(s.RulesName, bytes.NewReader(s.Rules)); err != nil {
			return err
		}
	}
	if rules, err = rules.Switch(s.Enable, s.Disable); err != nil {
		return usageError(err.Error())
	}
	if options.Judge, err = rules.Judge(); err != nil {
		return err
	}
	if options.Settings, err = json.Marshal(s); err != nil {
		return err
	}
	code, err := relay.Run(options)
	if err == nil && code != 0 {
		return exitCode(code)
	}
	return err
}
