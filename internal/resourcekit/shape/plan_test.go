package shape_test

import (
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

func TestPlanOfACreate(t *testing.T) {
	planned, replace := sample.Plan(value(t, `"name":"a","comment":"","token":"t","origin":[{"id":"o"}]`), shape.Null())
	expect(t, planned, value(t, `"name":"a","comment":"","protocol":"HTTP","wait":true,"policy":"?","etag":"?","address":"?",
		"zones":"?","members":"?","origin":[{"id":"o","tries":3,"timeout":"?"}]`))
	if replace != nil {
		t.Errorf("a create replaces %v", replace)
	}
}

func TestPlanOfAnUpdate(t *testing.T) {
	// state and config are put over a site that has only a name, and plan over state.
	for name, c := range map[string]struct {
		state, config, plan, replace string
		calls                        bool
	}{
		"nothing":                      {},
		"null keeps the zero values":   {state: `"comment":"","port":0,"aliases":[],"labels":{}`},
		"empty is only a spelling":     {config: `"comment":"","aliases":[],"labels":{}`, plan: `"comment":"","aliases":[],"labels":{}`},
		"empty leaves computed to AWS": {config: `"policy":""`},
		"case":                         {config: `"name":"A","protocol":"http"`},
		"equivalent":                   {state: `"body":"PEM"`, config: `"body":"PEM\r\n"`},
		"empty elements":               {state: `"aliases":["x"]`, config: `"aliases":["X",""]`, plan: `"aliases":["X",""]`},
		"null map entry":               {config: `"labels":{"k":null}`, plan: `"labels":{"k":null}`},
		"local":                        {config: `"wait":false`, plan: `"wait":false`},
		"write-only":                   {config: `"token":"t"`},
		"not applicable":               {state: `"cache":"c"`, config: `"cache":"c","ttl":5`, plan: `"ttl":5`},
		"unmanaged block dropped":      {state: `"health":[{"target":"t","enabled":true,"tier":"x"}]`, plan: `"health":null`},
		"block that means none":        {config: `"logs":[{"enabled":false}]`, plan: `"logs":[{"enabled":false}]`},
		"spelling inside a set": {
			state:  `"origin":[{"id":"o","scheme":"tcp","path":"","tries":3,"timeout":9,"header":[{"name":"h","value":""}]}]`,
			config: `"origin":[{"id":"o","scheme":"TCP","header":[{"name":"H"}]}]`,
		},
		"two spellings of one block": {
			state:  `"origin":[{"id":"o","tries":3,"timeout":9},{"id":"o","path":"","tries":3,"timeout":9}]`,
			config: `"origin":[{"id":"o","path":""},{"id":"o"}]`,
		},

		"change":              {config: `"comment":"c"`, plan: `"comment":"c","etag":"?"`, calls: true},
		"removal":             {state: `"comment":"c"`, plan: `"comment":null,"etag":"?"`, calls: true},
		"back to the default": {state: `"protocol":"HTTPS"`, plan: `"protocol":"HTTP","policy":"?","etag":"?"`, calls: true},
		"computed emptied":    {state: `"zones":["z"]`, config: `"zones":[]`, plan: `"zones":[],"etag":"?"`, calls: true},
		"empty map entry":     {config: `"labels":{"k":""}`, plan: `"labels":{"k":""},"etag":"?"`, calls: true},
		"becomes applicable":  {state: `"cache":"c","ttl":5`, config: `"ttl":5`, plan: `"cache":null,"etag":"?"`, calls: true},
		"unknown block":       {config: `"origin":"?"`, plan: `"origin":"?","etag":"?"`, calls: true},
		"may mean no block":   {config: `"logs":[{"enabled":"?"}]`, plan: `"logs":[{"enabled":"?"}],"etag":"?"`, calls: true},
		"computed follows the key of a set": {
			state:  `"origin":[{"id":"o","tries":3,"timeout":9},{"id":"p","tries":3,"timeout":7}]`,
			config: `"origin":[{"id":"p","host":"?"},{"id":"q"}]`,
			plan:   `"origin":[{"id":"p","host":"?","tries":3,"timeout":7},{"id":"q","tries":3,"timeout":"?"}],"etag":"?"`, calls: true,
		},
		"unknown key hides a spelling that may be kept": {
			state:  `"origin":[{"id":"o","scheme":"tcp","tries":3,"timeout":9}]`,
			config: `"origin":[{"id":"?","scheme":"TCP"}]`,
			plan:   `"origin":[{"id":"?","scheme":"?","tries":3,"timeout":"?"}],"etag":"?"`, calls: true,
		},
		"computed follows the key of a list": {
			state:  `"route":[{"pattern":"/a","max_age":1}]`,
			config: `"route":[{"pattern":"/b"},{"pattern":"/a"}]`,
			plan:   `"route":[{"pattern":"/b","max_age":"?"},{"pattern":"/a","max_age":1}],"etag":"?"`, calls: true,
		},

		"replace":                 {config: `"name":"b"`, plan: `"name":"b","etag":"?"`, replace: "[name]", calls: true},
		"replace while unknown":   {config: `"name":"?"`, plan: `"name":"?","etag":"?"`, replace: "[name]", calls: true},
		"replace if set":          {state: `"port":0`, config: `"port":22`, plan: `"port":22,"etag":"?"`, replace: "[port]", calls: true},
		"replace if set, unknown": {state: `"port":1`, config: `"port":"?"`, plan: `"port":"?","etag":"?"`, replace: "[port]", calls: true},
		"set for the first time":  {config: `"port":22`, plan: `"port":22,"etag":"?"`, calls: true},
		"no longer set":           {state: `"port":22`, plan: `"port":null,"etag":"?"`, calls: true},
		"replace in a block": {
			state: `"health":[{"enabled":true,"tier":"x"}]`, config: `"health":[{"tier":"y"}]`,
			plan: `"health":[{"enabled":true,"tier":"y"}],"etag":"?"`, replace: "[health[0].tier]", calls: true,
		},
		"replace in an unknown block": {config: `"health":"?"`, plan: `"health":"?","etag":"?"`, replace: "[health]", calls: true},
	} {
		t.Run(name, func(t *testing.T) {
			state := stored(t, c.state)
			planned, replace := sample.Plan(over(t, value(t, `"name":"a"`), c.config), state)
			expect(t, planned, over(t, state, c.plan))
			if got := replace.String(); got != c.replace && (len(replace) > 0 || c.replace != "") {
				t.Errorf("replaces %s, want %s", got, c.replace)
			}
			if got := sample.ChangedExcept(state, planned); got != c.calls {
				t.Errorf("asks something of AWS: %t, want %t", got, c.calls)
			}
		})
	}
}

func TestChangesSetApartLeaveVolatileValuesKnown(t *testing.T) {
	planned, _ := sample.Plan(value(t, `"name":"a","labels":{"k":"v"}`), stored(t, ``), "labels")
	expect(t, planned, stored(t, `"labels":{"k":"v"}`))
}

func TestChangedReachesIntoBlocks(t *testing.T) {
	prior := stored(t, `"health":[{"target":"t","enabled":true}]`)
	next := stored(t, `"health":[{"target":"u","enabled":true}]`)
	for path, want := range map[string]bool{"health": true, "health.target": true, "health.enabled": false, "logs.target": false} {
		if got := sample.Changed(prior, next, path); got != want {
			t.Errorf("%s changed: %t, want %t", path, got, want)
		}
	}
}

func TestAssignSparesWhatIsConfigured(t *testing.T) {
	config := value(t, `"name":"a","policy":"p1","route":[{"pattern":"/a","max_age":1},{"pattern":"/b"}]`)
	planned := stored(t, `"route":[{"pattern":"/a","max_age":1},{"pattern":"/b","max_age":2}]`)
	planned = sample.Assign(planned, config, shape.Pending(), "policy")
	planned = sample.Assign(planned, config, shape.Pending(), "route.max_age")
	planned = sample.Assign(planned, config, value(t, `"address":"10.0.0.2"`), "address")
	expect(t, planned, stored(t, `"address":"10.0.0.2","route":[{"pattern":"/a","max_age":1},{"pattern":"/b","max_age":"?"}]`))
}
