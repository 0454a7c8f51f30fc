package settletest

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// run is what the servers of one test share. The test library makes a new server for each CLI command.
type run struct {
	judge  *diagnose.Judge
	ledger ledger.Ledger
	test   context.Context // ends with the test

	mu     sync.Mutex
	output io.Writer
}

func newRun(t testing.TB, rules []retry.Rule) *run {
	t.Helper()
	judge, err := newJudge(slices.Clone(rules))
	if err != nil {
		t.Fatalf("settletest: %v", err)
	}
	test, end := context.WithCancel(context.Background())
	r := &run{judge: judge, test: test, output: t.Output()}
	t.Cleanup(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.output = io.Discard // writing to a test that has ended would panic
		end()
	})
	return r
}

func newJudge(own []retry.Rule) (*diagnose.Judge, error) {
	for _, rule := range own {
		if rule.If != nil {
			return nil, fmt.Errorf("rule %q has an If, but a diagnostic holds no Go error: match its Message", rule.Name)
		}
	}
	if _, err := retry.New(own, retry.Options{}); err != nil {
		return nil, err
	}
	return diagnose.New(own, slices.DeleteFunc(diagnose.Rules(), func(builtIn retry.Rule) bool {
		return slices.ContainsFunc(own, func(rule retry.Rule) bool { return rule.Name == builtIn.Name })
	}))
}

// logf must be given no words of an error and no attribute's value, as either may be secret.
func (r *run) logf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _ = fmt.Fprintf(r.output, "settle: "+format+"\n", args...)
}

// session is the part of a wrapped server that does not depend on its protocol.
type session struct {
	*run
	provider string

	// running ends when the server is stopped or the test ends. Nothing is repeated after that.
	running context.Context
	stop    context.CancelFunc

	// schemas is set when the CLI asks for them, as it does in every command.
	schemas atomic.Pointer[schemaFinder]
}

func (r *run) newSession(provider string) *session {
	s := &session{run: r, provider: provider}
	s.running, s.stop = context.WithCancel(r.test)
	return s
}
