package settletest_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

var typeNames = []string{"example_member", "example_team", "aws_lambda_function", "kubernetes_config_map", "kubernetes_manifest"}

// States are JSON, and "" is null.
type (
	call  struct{ rpc, typeName, prior, wanted string }
	reply struct {
		state, warning string
		errors         []string
		err            error
	}
	cli func(context.Context, call) reply
)

func orNull(state string) []byte { return []byte(cmp.Or(state, "null")) }

func fail(errors ...string) reply { return reply{errors: errors} }

// script is a provider that gives its replies in turn, and then keeps to the last.
type script struct {
	replies []reply
	calls   []string
	stopped bool
	during  func(context.Context)
}

func (s *script) next(ctx context.Context, rpc string) reply {
	if s.during != nil {
		s.during(ctx)
	}
	s.calls = append(s.calls, rpc)
	return s.replies[min(len(s.calls), len(s.replies))-1]
}

// spy is a test that can be ended early.
type spy struct {
	testing.TB
	log      strings.Builder
	cleanups []func()
}

func (s *spy) Output() io.Writer                 { return &s.log }
func (s *spy) Cleanup(f func())                  { s.cleanups = append(s.cleanups, f) }
func (s *spy) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func (s *spy) end() {
	for _, f := range s.cleanups {
		f()
	}
}

type wrapper func(testing.TB, *script, ...retry.Rule) func() cli

func inBothProtocols(t *testing.T, test func(*testing.T, *spy, wrapper)) {
	t.Helper()
	for name, wrap := range map[string]wrapper{"v5": cliV5, "v6": cliV6} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, &spy{TB: t}, wrap) }) })
	}
}

const (
	member = `{"id":"m-1"}`
	busy   = "the team is busy: hunter2"
	role   = "creating Lambda Function (f): operation error Lambda: CreateFunction, https response error StatusCode: 400, RequestID: 1, " +
		"InvalidParameterValueException: The role defined for the function cannot be assumed by Lambda."
)

var (
	teamBusy = retry.Rule{Name: "team-busy", Message: "team is busy", Budget: time.Minute, Reason: "The team is busy."}

	create  = call{"apply", "example_member", "", `{}`}
	update  = call{"apply", "example_member", member, member}
	destroy = call{"apply", "example_member", member, ""}
	made    = reply{state: member}
	refused = fail(busy)
)

func TestWhatIsSentAgain(t *testing.T) {
	kept := reply{state: member, errors: []string{busy}}
	lambda := call{"apply", "aws_lambda_function", "", `{}`}
	const etcd = "etcdserver: request timed out"
	for name, c := range map[string]struct {
		call    call
		rules   []retry.Rule
		replies []reply
		calls   string
		state   string
		error   string // "" for a success
	}{
		"a success":              {create, nil, []reply{made}, "apply", member, ""},
		"a refused create":       {create, nil, []reply{refused, refused, made}, "apply apply apply", member, ""},
		"an unknown error":       {create, nil, []reply{fail("bad name"), made}, "apply", "", "bad name"},
		"one unknown among two":  {create, nil, []reply{fail(busy, "bad name"), made}, "apply", "", busy},
		"an unknown error later": {create, nil, []reply{refused, fail("bad name"), made}, "apply apply", "", "bad name Settle stopped after attempt 2"},
		"a create with state":    {create, nil, []reply{kept, made}, "apply", member, "no record"},
		"state at a later try":   {create, nil, []reply{refused, kept, made}, "apply apply", member, "no record"},
		"a create's later step":  {create, nil, []reply{fail("reading member: " + busy), made}, "apply", "", "the object may exist"},
		"a create's 5xx":         {create, nil, []reply{fail("status 503: " + busy), made}, "apply", "", "may have taken effect"},
		"no rule of one's own":   {create, nil, []reply{fail("status 429"), made}, "apply", "", "a rule of your own can vouch"},
		"a success with nothing": {create, nil, []reply{refused, {}}, "apply apply", "", "returned no object"},
		"a broken second try":    {create, nil, []reply{refused, {err: errors.New("hunter2")}}, "apply apply", "", "may have taken effect"},
		"an update":              {update, nil, []reply{kept, made}, "apply", member, "no record"},
		"values with no schema":  {call{"apply", "example_other", "", `{}`}, nil, []reply{refused, made}, "apply", "", busy},

		"a delete":                   {destroy, nil, []reply{kept, {}}, "apply apply read", "", ""},
		"a delete that leaves it":    {destroy, nil, []reply{kept, {}, made}, "apply apply read", member, "does not show that the object is gone"},
		"a delete with a bad read":   {destroy, nil, []reply{kept, {}, fail("denied")}, "apply apply read", member, "does not show that the object is gone"},
		"a delete that needs no try": {destroy, nil, []reply{{}}, "apply", "", ""},

		"a data source":         {call{"data", "example_member", "", `{}`}, nil, []reply{refused, made}, "data data", member, ""},
		"a refresh":             {call{"read", "example_member", member, ""}, nil, []reply{fail("status 503"), made}, "read read", member, ""},
		"a refresh that misses": {call{"read", "example_member", member, ""}, nil, []reply{fail("not found: " + busy), made}, "read", "", busy},
		"a plan":                {call{"plan", "example_member", "", ""}, nil, []reply{fail("status 429"), made}, "plan plan", member, ""},
		"an import":             {call{"import", "example_member", "", ""}, nil, []reply{fail("status 429"), made}, "import import", member, ""},

		"AWS rules built in":     {lambda, nil, []reply{fail(role), made}, "apply", "", "a rule of your own can vouch"},
		"AWS rules as one's own": {lambda, awsretry.Rules(), []reply{fail(role), made}, "apply apply", member, ""},
		"a built-in rule replaced": {
			call{"read", "example_member", member, ""},
			[]retry.Rule{{Name: "server-error", Statuses: []int{503}, Final: true}},
			[]reply{fail("status 502"), made},
			"read", "", "status 502",
		},

		"a Kubernetes create": {call{"apply", "kubernetes_config_map", "", `{}`}, nil, []reply{fail(etcd), made}, "apply apply", member, ""},
		"a generated name": {
			call{"apply", "kubernetes_config_map", "", `{"metadata":[{"generate_name":"a-"}]}`}, nil, []reply{fail(etcd), made}, "apply", "", "generate_name",
		},
		"an update that loses its state": {
			call{"apply", "kubernetes_manifest", member, member},
			nil,
			[]reply{{state: member, errors: []string{etcd}}, fail("bad name")},
			"apply apply", member, "An earlier try may have taken effect",
		},
		"a need for a new process": {
			call{"apply", "kubernetes_manifest", "", `{}`},
			[]retry.Rule{{Name: "kind", Message: "no matches for kind", Budget: time.Minute}},
			[]reply{fail(`no matches for kind "Issuer" in group "cert-manager.io"`), made},
			"apply", "", "only exec can do",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
				s := &script{replies: c.replies}
				got := wrap(test, s, append(slices.Clone(c.rules), teamBusy)...)()(t.Context(), c.call)
				if calls := strings.Join(s.calls, " "); calls != c.calls {
					t.Errorf("calls: %s, want %s", calls, c.calls)
				}
				if got.state != string(orNull(c.state)) || got.err != nil {
					t.Errorf("got %+v, want state %s", got, orNull(c.state))
				}
				if text := strings.Join(got.errors, "\n"); (text == "") != (c.error == "") || !strings.Contains(text, c.error) {
					t.Errorf("error %q, want %q", text, c.error)
				}
				if test.end(); strings.Contains(test.log.String(), "hunter2") {
					t.Errorf("the log quotes an error:\n%s", &test.log)
				}
			})
		})
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestLogsTheRacesSurvived(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
		send := wrap(test, &script{replies: []reply{made, refused, made}}, teamBusy)()
		if send(t.Context(), create); test.log.Len() > 0 {
			t.Errorf("logged with no race: %s", &test.log)
		}
		send(t.Context(), create)
		test.end()
		contains(t, test.log.String(), "create of example_member is waiting under rule team-busy", "rests on this rule", "survived team-busy, on attempt 2")
	})
}

func TestKeepsEachWarningOnce(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
		warned := reply{errors: []string{busy}, warning: "deprecated"}
		if got := wrap(test, &script{replies: []reply{warned, warned, made}}, teamBusy)()(t.Context(), create); got.warning != "deprecated" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAServersOwnErrorPassesThrough(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
		s := &script{replies: []reply{{errors: []string{busy}, err: io.EOF}, made}}
		if got := wrap(test, s, teamBusy)()(t.Context(), create); !errors.Is(got.err, io.EOF) || len(s.calls) != 1 {
			t.Errorf("got %+v after %v", got, s.calls)
		}
	})
}

func TestWhatEndsAWait(t *testing.T) {
	const after = 10 * time.Second
	for name, c := range map[string]struct {
		planned string
		took    time.Duration
		why     string
	}{
		"budget":  {`{}`, time.Minute, "the budget of 1m0s ran out"},
		"timeout": {`{"timeouts":{"create":"10s"}}`, after, "its timeout passed"},
		"cancel":  {`{}`, after, "interrupted"},
		"stop":    {`{}`, after, "interrupted"},
		"end":     {`{}`, after, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
				s := &script{replies: []reply{refused}}
				send := wrap(test, s, teamBusy)()
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				began, result := time.Now(), make(chan reply, 1)
				go func() { result <- send(ctx, call{"apply", "example_member", "", c.planned}) }()
				time.Sleep(after)
				synctest.Wait()
				switch name {
				case "cancel":
					cancel()
				case "stop":
					if send(ctx, call{rpc: "stop"}); !s.stopped {
						t.Error("Stop did not reach the provider")
					}
				case "end":
					test.end()
				}
				contains(t, strings.Join((<-result).errors, ""), busy, `rule "team-busy"`, c.why)
				if took := time.Since(began); took > c.took || took < c.took-2*time.Second {
					t.Errorf("took %s, want %s", took, c.took)
				}
				if logged := strings.Contains(test.log.String(), "gave up"); logged == (name == "end") {
					t.Errorf("the ending is logged exactly if the test is still running:\n%s", &test.log)
				}
			})
		})
	}
}

// A provider's own retries must not find the wrapper's operation or deadline in their context.
func TestEveryTryGetsTheCLIsContext(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
		s := &script{replies: []reply{refused, made}, during: func(ctx context.Context) {
			if ctx != t.Context() {
				t.Errorf("the context is %v", ctx)
			}
		}}
		if wrap(test, s, teamBusy)()(t.Context(), create); len(s.calls) != 2 {
			t.Errorf("calls: %v", s.calls)
		}
	})
}

func TestTheTestsOwnChangesAreEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		team  string
		waits bool
	}{
		"a new object":        {`{"id":"blue-team-1"}`, true},
		"another object":      {`{"id":"red-team-2"}`, false},
		"a sensitive value":   {`{"id":"red-team-2","name":"blue-team-1"}`, false},
		"a nested write-only": {`{"id":"red-team-2","metadata":[{"name":"blue-team-1"}]}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			inBothProtocols(t, func(t *testing.T, test *spy, wrap wrapper) {
				start := wrap(test, &script{replies: []reply{{state: c.team}, fail(`team "blue-team-1" does not exist`), made}})
				start()(t.Context(), call{"apply", "example_team", "", `{}`})
				got := start()(t.Context(), call{"data", "example_member", "", `{"team_id":"blue-team-1"}`})
				if waited := len(got.errors) == 0; waited != c.waits {
					t.Errorf("got %+v", got)
				}
				if c.waits {
					contains(t, test.log.String(), "new-object-not-visible", "this test's create of example_team")
				}
			})
		})
	}
}

func TestABadRuleFailsTheTest(t *testing.T) {
	for want, rules := range map[string][]retry.Rule{
		"broken":      {{Name: "broken", Message: "(", Budget: time.Minute}},
		"team-busy":   {teamBusy, teamBusy},
		"no Go error": {{Name: "typed", If: func(error) bool { return true }, Budget: time.Minute}},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() { contains(t, fmt.Sprint(recover()), "settletest: ", want) }()
			cliV6(&spy{TB: t}, nil, rules...)
		})
	}
}
