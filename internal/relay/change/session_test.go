package change

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// scripted is hashicorp/aws with one resource of three optional strings. It returns a response and its record.
type scripted func(rpc wire.RPC, request []byte) ([]byte, diagnose.Record)

func (s scripted) Call(_ context.Context, rpc wire.RPC, request []byte) ([]byte, func() diagnose.Record, error) {
	response, record := s(rpc, request)
	if response == nil {
		return nil, nil, errors.New("cannot decode hunter2")
	}
	return response, func() diagnose.Record { return record }, nil
}

func (scripted) Renew(context.Context) error { return nil }

func (scripted) Schema(context.Context, schema.Type) (schema.Block, error) {
	var attributes [][]byte
	for _, name := range []string{"id", "region", "role"} {
		attributes = append(attributes, wire.Message{}.With(1, []byte(name)).With(2, []byte(`"string"`)).WithUint(5, 1).Encode())
	}
	block := wire.Message{}.With(2, wire.Message{}.With(2, attributes...).Encode())
	return schema.Find(wire.Message{}.With(2, wire.Message{}.With(1, []byte("thing")).With(2, block.Encode()).Encode()).Encode(), 6, schema.Type{Name: "thing"})
}

func thing(t *testing.T, region, role string) wire.Value {
	block, _ := scripted(nil).Schema(t.Context(), schema.Type{})
	value, err := block.Encode(cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("it"), "region": cty.StringVal(region), "role": cty.StringVal(role)}))
	if err != nil {
		t.Error(err)
	}
	return value
}

func newSession(t *testing.T, provider scripted) *Session {
	judge, err := diagnose.New(nil, diagnose.Rules())
	if err != nil {
		t.Fatal(err)
	}
	return &Session{Provider: provider, Address: "hashicorp/aws", Version: diagnose.ReviewedVersion, Policy: Policy{
		Judge: judge, Log: progress.New(io.Discard, nil, ""), Ledger: &ledger.Ledger{}, Planned: &planned.Changes{}, Interrupted: t.Context(),
	}}
}

func apply(t *testing.T, s *Session, prior, after wire.Value) wire.ApplyResponse {
	request := wire.ApplyRequest{Type: "aws_sns_topic", Prior: prior, Planned: wire.Object{State: after}, Config: after}
	encoded, err := s.Apply(t.Context(), request.Encode())
	response, parseErr := wire.ParseApplyResponse(encoded)
	if err != nil || parseErr != nil {
		t.Error(err, parseErr)
	}
	return response
}

func success(state wire.Value) []byte { return wire.Message{}.With(1, state).Encode() }

func failure(state wire.Value, text string) []byte {
	return wire.ApplyResponse{New: wire.Object{State: state}, Diagnostics: wire.Diagnostics{wire.NewError(text, "")}}.Encode()
}

func note(response wire.ApplyResponse) string {
	return strings.Join(response.Diagnostics.Errors(), "\n")
}

func call(operation string, status int) diagnose.Call {
	return diagnose.Call{Operation: operation, Status: status, At: time.Now()}
}

func throttled(doing, operation string) string {
	return doing + ": operation error SNS: " + operation + ", https response error StatusCode: 400, RequestID: 1, api error Throttling: Rate exceeded"
}

const certificateLag = "operation error Elastic Load Balancing v2: CreateListener, https response error StatusCode: 400, RequestID: 1, " +
	"CertificateNotFound: Certificate 'arn:aws:iam::123456789012:server-certificate/new' not found"

func TestWhatABudgetIsChargedWith(t *testing.T) {
	const role = "arn:aws:iam::123456789012:server-certificate/new"
	for name, c := range map[string]struct {
		text, operation string
		work, waiting   time.Duration // in the first try
		inLedger        bool
		rescued         bool
	}{
		"the provider's own waiting":       {certificateLag, "CreateListener", 0, 6 * time.Minute, false, false},
		"unless the run made the subject":  {certificateLag, "CreateListener", 0, 6 * time.Minute, true, true},
		"no work from before the refusal":  {certificateLag, "CreateListener", 10 * time.Minute, 0, false, true},
		"nothing from before a throttling": {throttled("creating", "CreateTopic"), "CreateTopic", 10 * time.Minute, 6 * time.Minute, false, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries, want := 0, thing(t, "east", "")
			s := newSession(t, func(wire.RPC, []byte) ([]byte, diagnose.Record) {
				if tries++; tries > 1 {
					return success(want), nil
				}
				time.Sleep(c.work)
				refused := call(c.operation, 400)
				time.Sleep(c.waiting)
				return failure(nil, c.text), diagnose.Record{refused}
			})
			if c.inLedger {
				s.Ledger.Add(ledger.Change{Type: "aws_iam_server_certificate", Phase: retry.Create, After: ledger.Fields{{Path: "arn", Text: role}}, At: time.Now()})
			}
			if got := apply(t, s, nil, want); got.Diagnostics.Failed() == c.rescued || !c.rescued && !strings.Contains(note(got), "budget of 5m0s ran out") {
				t.Errorf("%s: after %d tries: %s", name, tries, note(got))
			}
		})
	}
}

func TestWaitsAreSharedWithinConfigurationAndRegion(t *testing.T) {
	const waiters = 6
	calls := func(place func(i int) (scope, region string)) (total int64) {
		synctest.Test(t, func(t *testing.T) {
			var count atomic.Int64
			var group sync.WaitGroup
			policy, visible := newSession(t, nil).Policy, time.Now().Add(30*time.Second)
			for i := range waiters {
				scope, region := place(i)
				want := thing(t, region, "")
				session := &Session{Policy: policy, Address: "hashicorp/aws", Scope: scope, Provider: scripted(func(wire.RPC, []byte) ([]byte, diagnose.Record) {
					if count.Add(1); time.Now().Before(visible) {
						return failure(nil, certificateLag), diagnose.Record{call("CreateListener", 400)}
					}
					return success(want), nil
				})}
				group.Go(func() {
					if apply(t, session, nil, want).Diagnostics.Failed() {
						t.Error("the create failed")
					}
				})
			}
			group.Wait()
			total = count.Load()
		})
		return total
	}
	shared := calls(func(int) (string, string) { return "a", "east" })
	byScope := calls(func(i int) (string, string) { return strings.Repeat("a", i), "east" })
	byRegion := calls(func(i int) (string, string) { return "a", strings.Repeat("e", i) })
	if min(byScope, byRegion) < 3*shared {
		t.Errorf("calls: %d in one place, %d in separate configurations, %d in separate regions", shared, byScope, byRegion)
	}
}

// partDone is a create that made its object and was then refused the role. The update that finishes it gives the later answer.
func partDone(t *testing.T, rpcs *[]wire.RPC, later []byte, record diagnose.Record) scripted {
	want := thing(t, "east", "wanted")
	return func(rpc wire.RPC, _ []byte) ([]byte, diagnose.Record) {
		switch *rpcs = append(*rpcs, rpc); {
		case len(*rpcs) == 1:
			return failure(want, throttled("setting", "SetTopicAttributes")), diagnose.Record{call("CreateTopic", 200), call("SetTopicAttributes", 400)}
		case rpc == wire.Read:
			return success(thing(t, "east", "")), nil
		case rpc == wire.Plan:
			return success(want), nil
		}
		return later, record
	}
}

func TestFinishingNeedsTheRefusedCallToSucceed(t *testing.T) {
	want, done := thing(t, "east", "wanted"), diagnose.Record{call("SetTopicAttributes", 200)}
	for name, c := range map[string]struct {
		later  []byte
		record diagnose.Record
		says   string
	}{
		"it does":               {success(want), done, ""},
		"another call does":     {success(want), diagnose.Record{call("TagResource", 200)}, "not seen to succeed"},
		"there is no record":    {success(want), nil, "not seen to succeed"},
		"null with an error":    {failure(nil, "no rule matches this"), done, "first try failed with: setting"},
		"null without an error": {[]byte{}, done, "returned no object"},
		"no answer":             {nil, nil, "did not answer"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var rpcs []wire.RPC
			var said strings.Builder
			s := newSession(t, partDone(t, &rpcs, c.later, c.record))
			s.Log = progress.New(&said, nil, "")
			got := apply(t, s, nil, want)
			if !slices.Equal(got.New.State, want) || got.Diagnostics.Failed() != (c.says != "") || !strings.Contains(note(got), c.says) {
				t.Errorf("%s: after %v the state is %q: %s", name, rpcs, got.New.State, note(got))
			}
			if first, _, _ := strings.Cut(said.String(), "\n"); !strings.Contains(first, "[id=it]") || strings.Contains(said.String(), "hunter2") {
				t.Errorf("%s: the progress must start with the id, and hold none of the provider's words:\n%s", name, &said)
			}
		})
	}
}

func TestFinishingNeedsThePlanThatWasApproved(t *testing.T) {
	want := thing(t, "east", "wanted")
	for says, plan := range map[string]wire.Value{
		`would also change "role"`:  thing(t, "east", "another"),
		`no longer promises "role"`: thing(t, "east", ""),
	} {
		synctest.Test(t, func(t *testing.T) {
			var rpcs []wire.RPC
			provider := partDone(t, &rpcs, success(want), nil)
			got := apply(t, newSession(t, func(rpc wire.RPC, request []byte) ([]byte, diagnose.Record) {
				if rpc == wire.Plan {
					return wire.Message{}.With(1, plan).WithUint(5, 1).Encode(), nil // as SDKv2 answers
				}
				return provider(rpc, request)
			}), nil, want)
			if !strings.Contains(note(got), says) || slices.Contains(rpcs[1:], wire.Apply) {
				t.Errorf("after %v: %s", rpcs, note(got))
			}
		})
	}
}

func TestAnUpdateIsPlannedAnewFromItsPriorState(t *testing.T) {
	old, want := thing(t, "east", "old"), thing(t, "east", "wanted")
	for found, says := range map[string]string{"east": "", "west": `would also change "region"`} {
		synctest.Test(t, func(t *testing.T) {
			var from wire.Value
			s := newSession(t, func(rpc wire.RPC, request []byte) ([]byte, diagnose.Record) {
				switch fields, _ := wire.Parse(request); {
				case rpc == wire.Read:
					from = fields.Bytes(2)
					return success(thing(t, found, "")), nil
				case from != nil:
					return success(want), diagnose.Record{call("DeleteRoute", 200)}
				}
				return failure(want, throttled("deleting Route", "DeleteRoute")), diagnose.Record{call("CreateRoute", 200), call("DeleteRoute", 400)}
			})
			encoded, err := s.Apply(t.Context(), wire.ApplyRequest{Type: "aws_route_table", Prior: old, Planned: wire.Object{State: want}, Config: want}.Encode())
			got, _ := wire.ParseApplyResponse(encoded)
			if err != nil || !slices.Equal(from, old) || got.Diagnostics.Failed() != (says != "") || !strings.Contains(note(got), says) {
				t.Errorf("in %s, read from %q: %v %s", found, from, err, note(got))
			}
		})
	}
}

func TestAnInterruptBetweenStepsStopsTheApply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		interrupted, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		var rpcs []wire.RPC
		provider := partDone(t, &rpcs, nil, nil)
		s := newSession(t, func(rpc wire.RPC, request []byte) ([]byte, diagnose.Record) {
			if rpc == wire.Plan {
				interrupt()
			}
			return provider(rpc, request)
		})
		s.Interrupted = interrupted
		if got := apply(t, s, nil, thing(t, "east", "wanted")); slices.Contains(rpcs[1:], wire.Apply) || !strings.Contains(note(got), "interrupted") {
			t.Errorf("after %v the response says %q", rpcs, note(got))
		}
	})
}

func TestAClosingRead(t *testing.T) {
	old, want, read := thing(t, "east", "old"), thing(t, "east", "wanted"), diagnose.Record{call("GetThing", 200)}
	for name, c := range map[string]struct {
		prior      wire.Value
		hidden     time.Duration
		found      wire.Value // nil if the read cannot see the role, and so keeps the one that it is given
		readRecord diagnose.Record
		says       string
	}{
		"is waited out":                    {nil, 100 * time.Second, want, read, ""},
		"for the budget":                   {nil, time.Hour, want, read, "budget of 2m0s ran out"},
		"needs an empty plan":              {nil, 0, old, read, `would still change "role"`},
		"must be the read's own call":      {nil, 0, want, diagnose.Record{call("ListParts", 200), call("GetThing", 200)}, "not part of its closing read"},
		"ends an update":                   {old, 0, want, read, ""},
		"but not one that no read can see": {old, 0, nil, read, `would still change "role"`},
	} {
		synctest.Test(t, func(t *testing.T) {
			visible, applies := time.Now().Add(c.hidden), 0
			got := apply(t, newSession(t, func(rpc wire.RPC, request []byte) ([]byte, diagnose.Record) {
				fields, _ := wire.Parse(request)
				switch {
				case rpc == wire.Apply:
					applies++
					return failure(want, "reading Thing (it): couldn't find resource"), diagnose.Record{call("PutThing", 200), call("GetThing", 404)}
				case rpc == wire.Plan:
					return success(want), nil
				case time.Now().Before(visible):
					return []byte{}, diagnose.Record{call("GetThing", 404)}
				case c.found == nil:
					return success(fields.Bytes(2)), c.readRecord
				}
				return success(c.found), c.readRecord
			}), c.prior, want)
			if applies != 1 || !slices.Equal(got.New.State, want) || got.Diagnostics.Failed() != (c.says != "") || !strings.Contains(note(got), c.says) {
				t.Errorf("%s: after %d applies: %s", name, applies, note(got))
			}
		})
	}
}

func TestAPartDoneDeleteMustLeaveNothing(t *testing.T) {
	for _, gone := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			prior, applies := thing(t, "east", ""), 0
			got := apply(t, newSession(t, func(rpc wire.RPC, _ []byte) ([]byte, diagnose.Record) {
				if rpc == wire.Read && !gone {
					return success(prior), nil
				}
				if applies++; applies > 1 {
					return []byte{}, nil
				}
				return failure(prior, throttled("deleting", "DeleteTopic")), diagnose.Record{call("DetachThing", 200), call("DeleteTopic", 400)}
			}), prior, nil)
			if got.Diagnostics.Failed() == gone || got.New.State.IsNull() != gone {
				t.Errorf("gone: %t, state %q: %s", gone, got.New.State, note(got))
			}
		})
	}
}

func TestQueries(t *testing.T) {
	miss := "reading Thing (shop-task): couldn't find resource"
	for name, c := range map[string]struct {
		rpc   wire.RPC
		text  string
		call  diagnose.Call
		tries int
	}{
		"a data source misses a new object": {wire.ReadData, miss, call("GetThing", 404), 2},
		"or another":                        {wire.ReadData, strings.Replace(miss, "task", "tsak", 1), call("GetThing", 404), 1},
		"or has invoked something":          {wire.ReadData, miss, call("Invoke", 200), 1},
		"a refresh misses a new object":     {wire.Read, miss, call("GetThing", 404), 1},
		"a refresh is throttled":            {wire.Read, throttled("reading", "GetThing"), call("GetThing", 400), 2},
		"so is a plan":                      {wire.Plan, throttled("reading", "GetThing"), call("GetThing", 400), 2},
		"and an import":                     {wire.Import, throttled("reading", "GetThing"), call("GetThing", 400), 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			s := newSession(t, func(rpc wire.RPC, _ []byte) ([]byte, diagnose.Record) {
				answer, _ := wire.ParseAnswer(rpc, nil)
				if tries++; tries == 1 {
					answer.Diagnostics = wire.Diagnostics{wire.NewError(c.text, "")}
				}
				return answer.Encode(), diagnose.Record{c.call}
			})
			s.Ledger.Add(ledger.Change{Type: "aws_thing", Phase: retry.Create, After: ledger.Fields{{Path: "id", Text: "shop-task"}}, At: time.Now()})
			response, err := s.Query(t.Context(), c.rpc, wire.DataRequest{Type: "aws_thing"}.Encode())
			if answer, _ := wire.ParseAnswer(c.rpc, response); err != nil || tries != c.tries || answer.Diagnostics.Failed() != (tries == 1) {
				t.Errorf("%s: %d tries, %v, %v", name, tries, answer.Diagnostics.Errors(), err)
			}
		})
	}
}

func TestAnUnmatchedErrorPassesByteForByte(t *testing.T) {
	want := append(wire.Message{}.With(99, []byte("future")).Encode(), failure(nil, "no rule matches this")...)
	session := newSession(t, func(wire.RPC, []byte) ([]byte, diagnose.Record) { return want, nil })
	if got, err := session.Apply(t.Context(), nil); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
