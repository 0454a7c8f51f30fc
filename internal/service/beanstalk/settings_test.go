package beanstalk

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, environmentFields(), func(e *environment) *environment {
		e.all = settingsFrom(e.settings.toSet())
		e.settings = e.settings.refreshed(nil, e.all)
		return e
	})
}

func TestValidation(t *testing.T) {
	inWorld(t, "refused before any write", simulator.Config{}, func(w *world) {
		for members, want := range map[string]string{
			`"tier": "Worker", "cname_prefix": "shop",`: "Worker tier",
			`"template_name": "base",`:                  "together with template_name",
			`"poll_interval": "1s",`:                    `"10s" to "3m"`,
			`"wait_for_ready_timeout": "soon",`:         "must be a duration",
		} {
			w.WantError(w.apply(members), want)
		}
		w.WantError(w.Import(w.Ctx, "shop-web"), "environment's id")
	})
}

func valued(values ...string) settings {
	var list settings
	for _, value := range values {
		list = append(list, setting{namespace: "aws:x", name: "X", value: value})
	}
	return list
}

func TestRefreshed(t *testing.T) {
	other := settings{{namespace: "aws:y", name: "Y"}}
	for name, c := range map[string]struct{ configured, before, now, want settings }{
		"drift":                    {valued("a"), valued("a"), valued("b"), valued("b")},
		"never taken":              {valued("a"), valued("b"), valued("b"), valued("b")},
		"removed":                  {valued("a"), valued("a"), other, nil},
		"emptied":                  {valued("a"), valued("a"), valued(""), nil},
		"never echoed":             {valued("a"), other, other, valued("a")},
		"never read":               {valued("a"), nil, other, nil},
		"masked":                   {valued("a"), valued("****"), valued("****"), valued("a")},
		"empty takes a default":    {valued(""), valued("5"), valued("5"), valued("")},
		"empty is overwritten":     {valued(""), valued(""), valued("5"), valued("5")},
		"repeats":                  {valued("a", "b"), nil, valued("b"), valued("a", "b")},
		"comma list":               {valued("b, a"), nil, valued("a,b"), valued("b, a")},
		"JSON":                     {valued(`{"b": 1, "a": 2}`), nil, valued(`{"a":2,"b":1}`), valued(`{"b": 1, "a": 2}`)},
		"JSON with its own order":  {valued(`[0,1,2,3]`), nil, valued(`[0,2,1,3]`), valued(`[0,2,1,3]`)},
		"a version is not JSON":    {valued("1.10"), nil, valued("1.1"), valued("1.1")},
		"boolean":                  {valued("True"), nil, valued("true"), valued("True")},
		"a variable's order":       {settings{variable("A", "b,a")}, nil, settings{variable("A", "a,b")}, settings{variable("A", "a,b")}},
		"a variable never arrived": {settings{variable("A", "1")}, other, other, nil},
	} {
		if got := c.configured.refreshed(c.before, c.now); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestChanges(t *testing.T) {
	for name, c := range map[string]struct{ old, next, reported, set, remove settings }{
		"changed":                  {valued("a"), valued("b"), valued("a"), valued("b"), nil},
		"removed":                  {valued("a", "b"), nil, valued("b"), nil, valued("b")},
		"already there":            {nil, valued("a"), valued("a"), nil, nil},
		"unchanged, not echoed":    {valued("a"), valued("a"), nil, nil, nil},
		"emptied, not echoed":      {valued("a"), valued(""), nil, valued(""), nil},
		"a repeat is added":        {valued("a"), valued("a", "b"), valued("a"), nil, nil},
		"the repeat in force goes": {valued("a", "b"), valued("b"), valued("a"), valued("b"), nil},
		"an empty repeat loses":    {nil, valued("a", ""), nil, valued("a"), nil},
	} {
		if set, remove := c.next.changes(c.old, c.reported); !slices.Equal(set, c.set) || !slices.Equal(remove, c.remove) {
			t.Errorf("%s: sets %v and removes %v, want %v and %v", name, set, remove, c.set, c.remove)
		}
	}
}

func TestGeneratedSecurityGroup(t *testing.T) {
	groups := func(value string) setting {
		return setting{namespace: "aws:autoscaling:launchconfiguration", name: "SecurityGroups", value: value}
	}
	for name, c := range map[string]struct {
		own, extra string
		ec2        simulator.Effect
	}{"by id": {own: "sg-a", extra: "sg-b"}, "by name": {own: "a", extra: "b"}, "without EC2": {"sg-a", "sg-b", simulator.Denied}} {
		inWorld(t, name, simulator.Config{}, func(w *world) {
			w.Sim.Inject(simulator.Fault{Service: simulator.EC2, Effect: c.ec2})
			w.Must(w.apply("", groups(c.own)))
			w.wantSettings(c.own)

			_, err := w.outside.UpdateEnvironment(w.Ctx,
				&beanstalk.UpdateEnvironmentInput{EnvironmentName: new("shop-web"), OptionSettings: settings{groups(c.own + "," + c.extra)}.toSet()})
			w.Must(errors.Join(err, w.Refresh(w.Ctx)))
			if got := w.State.Get("setting").At(0).Get("value").Text(); !slices.Contains(items(got), c.extra) {
				w.T.Errorf("the state has %q, which hides a group added by hand", got)
			}
			w.Must(w.apply("", groups(c.own)))
			w.wantSettings(c.own)
		})
	}
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	const quoting = "Invalid values 'abc', postgres://app:hunter2@db, old-api-key-1 and s3cr3t for MaxSize 'many' in 1 place."
	list := settings{
		variable("PIN", "abc"), variable("DB", "postgres://app:hunter2@db"), variable("N", "1"), variable("KEY", "new-api-key-2"),
		{namespace: "aws:rds:dbinstance", name: "DBPassword", value: "s3cr3t"},
		{namespace: "aws:autoscaling:asg", name: "MaxSize", value: "many"},
	}
	inWorld(t, "in refusals and events", simulator.Config{}, func(w *world) {
		w.Must(w.apply("", variable("KEY", "old-api-key-1")))
		w.Inject(update, simulator.Refuse(400, "ConfigurationValidationException", quoting))
		w.Sim.FailRollout(quoting)
		for range 2 {
			w.WantError(w.apply("", list...), regexp.QuoteMeta("values [redacted], [redacted], [redacted] and [redacted] for MaxSize 'many' in 1 place."))
		}
	})
}

func TestBookmark(t *testing.T) {
	event := func(ms int64, message, request string) types.EventDescription {
		return types.EventDescription{EventDate: new(time.UnixMilli(ms)), Message: &message, RequestId: optional(request)}
	}
	mark := bookmark{event(1500, "same", ""), event(1500, "old", "first")}
	var got []string
	for _, e := range mark.after([]types.EventDescription{
		event(1700, "own", "second"), event(1600, "late", "first"),
		event(1500, "same", ""), event(1500, "same", ""), event(1500, "old", "first"), event(1499, "older", ""),
	}, "second") {
		got = append(got, *e.Message)
	}
	if strings.Join(got, " ") != "own same" {
		t.Errorf("the new events are %q", got)
	}
}
