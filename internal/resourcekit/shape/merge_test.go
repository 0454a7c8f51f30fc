package shape_test

import (
	"slices"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// inAWS is what AWS returns for the site of stored.
const inAWS = `"name":"a","protocol":"HTTP","policy":"p1","etag":"e1","address":"10.0.0.1"`

func TestRefresh(t *testing.T) {
	// remote is put over inAWS, and drift over state.
	for name, c := range map[string]struct{ state, remote, drift string }{
		"empty survives":       {state: `"comment":"","aliases":[],"labels":{},"port":0`},
		"null survives":        {remote: `"comment":"","aliases":[],"port":0`},
		"spelling survives":    {state: `"name":"A","body":"PEM\n","aliases":["X",""]`, remote: `"body":"PEM","aliases":["x"]`},
		"secrets survive":      {state: `"key":"k","wait":false`},
		"not applicable":       {state: `"cache":"c","ttl":5`, remote: `"cache":"c","ttl":0`},
		"unmanaged stays out":  {remote: `"health":[{"target":"t"}]`},
		"disabled stays out":   {remote: `"logs":[{"enabled":false}]`},
		"disabled stays in":    {state: `"logs":[{"target":"t","enabled":false}]`},
		"omitted default":      {remote: `"protocol":null`},
		"repeats survive":      {state: `"origin":[{"id":"o","tries":3},{"id":"o","path":"","tries":3}]`, remote: `"origin":[{"id":"o"}]`},
		"changed":              {state: `"comment":""`, remote: `"comment":"c"`, drift: `"comment":"c"`},
		"removed":              {state: `"comment":"c","aliases":["x"]`, drift: `"comment":null,"aliases":null`},
		"computed is not null": {state: `"zones":["z"],"members":["m"]`, remote: `"address":null`, drift: `"zones":[],"members":[],"address":""`},
		"block appeared":       {remote: `"logs":[{"target":"t"}]`, drift: `"logs":[{"target":"t","enabled":true}]`},
		"managed block changed": {
			state: `"health":[{"target":"t","enabled":true}]`, remote: `"health":[{"target":"u"}]`, drift: `"health":[{"target":"u","enabled":true}]`,
		},
		"drift in a set keeps other spellings": {
			state:  `"origin":[{"id":"o","scheme":"TCP","host":"h","tries":3},{"id":"gone","tries":3}]`,
			remote: `"origin":[{"id":"new"},{"id":"o","scheme":"tcp","host":"i"}]`,
			drift:  `"origin":[{"id":"o","scheme":"TCP","host":"i","tries":3},{"id":"new","tries":3}]`,
		},
		"a secret follows its block": {
			state:  `"route":[{"pattern":"/a","password":"s"}]`,
			remote: `"route":[{"pattern":"/b"},{"pattern":"/a"}]`,
			drift:  `"route":[{"pattern":"/b"},{"pattern":"/a","password":"s"}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			state := stored(t, c.state)
			expect(t, sample.Refresh(state, over(t, value(t, inAWS), c.remote)), over(t, state, c.drift))
		})
	}
}

func TestImportRecordsUnmanagedBlocksAndAssumesSecrets(t *testing.T) {
	state := sample.Refresh(shape.Null(), value(t, inAWS+`,"comment":"","body":"b","health":[{"target":"t"}],"logs":[{"enabled":false}],"route":[{"pattern":"/a"}]`))
	expect(t, state, stored(t, `"body":"b","health":[{"target":"t","enabled":true}],"route":[{"pattern":"/a"}]`))

	config := value(t, `"name":"a","body":"b","key":"k","route":[{"pattern":"/a","password":"s"}]`)
	if _, replace := sample.Plan(config, state); len(replace) != 1 {
		t.Errorf("a new secret replaces %v, want key", replace)
	}
	assumed, paths := sample.AssumeSecrets(state, config)
	if !slices.Equal(paths, []string{"key", "route.password"}) {
		t.Errorf("assumed %v", paths)
	}
	if planned, replace := sample.Plan(config, assumed); replace != nil || sample.ChangedExcept(assumed, planned) {
		t.Errorf("after an import the plan is %v, replacing %v", planned, replace)
	}
}

func TestCompleteFillsInOnlyUnknownValues(t *testing.T) {
	planned, _ := sample.Plan(value(t, `"name":"A","origin":[{"id":"o"},{"id":"p"}]`), shape.Null())
	remote := value(t, inAWS+`,"comment":"surprise","origin":[{"id":"p","timeout":7},{"id":"o","timeout":9,"tries":1}]`)
	expect(t, sample.Complete(planned, remote),
		stored(t, `"name":"A","origin":[{"id":"o","tries":3,"timeout":9},{"id":"p","tries":3,"timeout":7}]`))
	if partial := sample.Complete(planned, shape.Null()); !partial.IsWhollyKnown() {
		t.Errorf("Terraform would discard the partial state %v", partial)
	}
}

func TestAdoptKeepsValuesAndFillsGaps(t *testing.T) {
	got := sample.Adopt(value(t, inAWS+`,"comment":"","key":"k","logs":[{"enabled":false}],"origin":[{"id":"o","path":""}]`))
	expect(t, got, stored(t, `"comment":"","key":"k","aliases":[],"labels":{},"origin":[{"id":"o","path":"","tries":3}]`))
}

func TestAnAdoptedStateSuitsEitherSpellingOfNothing(t *testing.T) {
	adopted := sample.Adopt(value(t, inAWS))
	adopted = sample.Refresh(adopted, value(t, inAWS))
	for _, config := range []string{`"name":"a"`, `"name":"a","aliases":[],"labels":{}`} {
		planned, _ := sample.Plan(value(t, config), adopted)
		expect(t, planned, adopted)
	}
}

func TestRevealAsksOnlyWhenABlockBecomesManaged(t *testing.T) {
	managed := stored(t, `"health":[{"target":"t","enabled":true}]`)
	for _, prior := range []shape.Value{managed, stored(t, `"comment":"c"`)} {
		sample.Reveal(prior, prior, func() shape.Value { t.Errorf("AWS was asked about %v", prior); return shape.Null() })
	}
	got := sample.Reveal(stored(t, ``), managed, func() shape.Value { return value(t, `"comment":"c","health":[{"target":"u"}]`) })
	expect(t, got, stored(t, `"health":[{"target":"u","enabled":true}]`))
}

func TestWantedDoesNotDependOnWhatTheStateKept(t *testing.T) {
	config := value(t, `"name":"a","token":"t","ttl":0,"origin":[{"id":"o"}]`)
	planned, _ := sample.Plan(config, stored(t, `"port":0,"ttl":0,"origin":[{"id":"o","path":"","tries":3,"timeout":0}]`))
	expect(t, sample.Wanted(planned, config), stored(t, `"token":"t","ttl":0,"origin":[{"id":"o","tries":3,"timeout":0}]`))
}
