package child

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
)

// OpenLog returns a logger that treats providers' logs as the CLI does, by
// TF_LOG, TF_LOG_PROVIDER and TF_LOG_PATH, and a function that closes it.
func OpenLog(stderr io.Writer) (hclog.Logger, func()) {
	options := &hclog.LoggerOptions{
		Name: "provider", Level: hclog.Off, Output: stderr,
		JSONFormat: strings.EqualFold(os.Getenv("TF_LOG"), "json"), Exclude: unwanted,
	}
	if level := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG")); level != "" {
		options.Level = cmp.Or(hclog.LevelFromString(level), hclog.Trace)
	}
	done := func() {}
	if name := os.Getenv("TF_LOG_PATH"); name != "" && options.Level != hclog.Off {
		// If the file cannot be opened, the CLI says so and logs to stderr too.
		if file, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
			options.Output, done = file, func() { _ = file.Close() }
		}
	}
	return hclog.New(options), done
}

// recordEnv returns the settings that make a provider log its RPCs and its API calls.
func recordEnv(spec Spec) []string {
	env := []string{"TF_LOG_SDK_PROTO=trace"}
	if name := levelVariable(path.Base(spec.Address)); hclog.LevelFromString(os.Getenv(name)) > hclog.Debug {
		env = append(env, name+"=debug")
	}
	if spec.Logger.GetLevel() == hclog.Off {
		env = append(env, "TF_LOG_SDK=off") // nobody reads these lines, and there are thousands
	}
	return env
}

func levelVariable(provider string) string { return "TF_LOG_PROVIDER_" + strings.ToUpper(provider) }

// unwanted finds the lines that a provider wrote only because of [recordEnv].
func unwanted(level hclog.Level, _ string, pairs ...any) bool {
	for pair := range slices.Chunk(pairs, 2) {
		module, _ := pair[len(pair)-1].(string)
		if pair[0] != "@module" {
			continue
		}
		provider, _, _ := strings.Cut(module, ".")
		wanted := os.Getenv(levelVariable(provider))
		if module == "sdk.proto" {
			wanted = cmp.Or(os.Getenv("TF_LOG_SDK_PROTO"), os.Getenv("TF_LOG_SDK"))
		}
		return level < hclog.LevelFromString(wanted)
	}
	return false
}

// panicFilter passes on a provider's stderr from the first line of a crash.
// go-plugin writes it a line, or a piece of a long one, and then its newline.
type panicFilter struct {
	address  string
	out      io.Writer
	midLine  bool
	crashing bool
}

func (f *panicFilter) Write(piece []byte) (int, error) {
	if !f.crashing && !f.midLine && (bytes.HasPrefix(piece, []byte("panic: ")) || bytes.HasPrefix(piece, []byte("fatal error: "))) {
		f.crashing = true
		_, _ = fmt.Fprintf(f.out, "settle: provider %s crashed:\n\n", f.address)
	}
	f.midLine = !bytes.HasSuffix(piece, []byte("\n"))
	if f.crashing {
		_, _ = f.out.Write(piece)
	}
	return len(piece), nil
}
