//go:build linux || darwin

package relay_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var providerLine = regexp.MustCompile(`(?m)\[(\w+)\] +provider\.\S+ (Received request|Served request|Calling downstream|HTTP Re\w+ \w+|the test provider is creating|Calling provider defined)`)

// kindsOfLine lists the provider's messages in a log, with their levels.
func kindsOfLine(log string) string {
	kinds := map[string]bool{}
	for _, m := range providerLine.FindAllStringSubmatch(log, -1) {
		kinds[m[1]+" "+m[2]] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(kinds)), ", ")
}

// exec turns the provider's log up to get its record, and shows only what the user asked for.
func TestLogSettings(t *testing.T) {
	t.Parallel()
	for settings, shown := range map[string]string{
		"TF_LOG=DEBUG": "HTTP Request Sent",
		"TF_LOG_PROVIDER=TRACE TF_LOG_PROVIDER_AWS=off TF_LOG_PATH=log.txt":           "Received request",
		"TF_LOG_PROVIDER=TRACE TF_LOG_SDK=off TF_LOG_PROVIDER_AWS=debug":              "HTTP Request Sent",
		"TF_LOG=TRACE TF_LOG_CORE=off TF_LOG_SDK_PROTO=info TF_LOG_PROVIDER_AWS=warn": "Calling provider defined",
	} {
		t.Run(settings, func(t *testing.T) {
			p := newProject(t, framework6)
			p.setUp(secret("it", `role = "r"`))
			logOf := func(run *process) string {
				log := run.with(strings.Fields(settings)...).succeeds().stderr.String()
				if strings.Contains(settings, "TF_LOG_PATH") {
					holds(t, "lines on stderr", kindsOfLine(log), "")
					log = p.read("log.txt")
					p.write("log.txt", "")
				}
				must(t, os.Remove(filepath.Join(p.dir, "terraform.tfstate")))
				return kindsOfLine(log)
			}
			want := logOf(p.direct("apply", "-auto-approve"))
			holds(t, "the CLI alone shows "+shown, strings.Contains(want, shown), true)

			p.script(map[string][]step{"it": {{op: "role", err: policyLag}}})
			holds(t, "the provider's lines", logOf(p.apply()), want)
			p.wrote("it", "Create role role")
		})
	}
}

func TestAProviderThatLogsNothing(t *testing.T) {
	p := newProject(t, sdk5)
	p.setUp(function("refused"), function("vouched"), secret("partial", `role = "r"`))
	p.script(map[string][]step{
		"refused": {{op: "Create", err: roleLag("CreateFunction")}},
		"vouched": {{op: "Create", err: awsError("CreateFunction", 400, "Invalid", "service account a@b does not exist")}},
		"partial": {{op: "role", err: policyLag}},
	})
	p.apply().with("TEST_LOG_OFF=1").exits(1).says("there is no record of the provider's calls", "That nothing was made rests on this rule")
	p.wrote("refused", "Create")
	p.wrote("vouched", "Create Create")
	p.wrote("partial", "Create role")
}
