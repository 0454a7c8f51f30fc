package beanstalk

import (
	"regexp"
	"strings"
	"testing"
	"time"

	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

var lostReplies = []simulator.Effect{simulator.LostReply, simulator.TruncatedReply, simulator.ServerErrorAfter, simulator.Reset}

func TestCreate(t *testing.T) {
	slowToShow := slow
	slowToShow.ReadLag.For = 5 * time.Second
	for _, effect := range lostReplies {
		inWorld(t, effect.String(), slowToShow, func(w *world) {
			w.Inject(create, effect)
			w.Must(w.apply("", variable("A", "1")))
			w.wantSettings("1")
		})
	}
	inWorld(t, "interrupted after a lost reply", slowToShow, func(w *world) {
		w.Inject(create, simulator.LostReply)
		w.InterruptAfter(time.Millisecond)
		w.WantError(w.apply(""), "interrupted|canceled")
		w.wantSettings()
	})
	inWorld(t, "denied after a lost reply", slowToShow, func(w *world) {
		w.Inject(create, simulator.LostReply)
		w.Inject(create, simulator.Denied)
		w.Must(w.apply(""))
		w.wantSettings()
	})
	inWorld(t, "somebody else's that does not show yet", simulator.Config{ReadLag: slowToShow.ReadLag}, func(w *world) {
		w.InterruptAfter(time.Second)
		w.WantError(w.apply(""), "interrupted")
		id := w.State.Get("id").Text()
		w.Instance, w.Ctx = kittest.New(w.T, newEnvironment, w), w.T.Context()
		w.WantError(w.apply(""), `import.*id = "`+id)
		w.WantText("id", "")
	})
	inWorld(t, "waits for a namesake to terminate", slow, func(w *world) {
		w.Must(w.apply(""))
		w.InterruptAfter(time.Second)
		w.WantError(w.Destroy(w.Ctx), "interrupted")
		w.Instance, w.Ctx = kittest.New(w.T, newEnvironment, w), w.T.Context()
		w.Must(w.apply(""))
		w.wantSettings()
	})
}

func TestFailedLaunch(t *testing.T) {
	for name, shown := range map[string]string{"stays Launching": ">Launching<", "shows as Ready": ">Ready<"} {
		inWorld(t, "is not waited for if it "+name, slow, func(w *world) {
			began, certificate := time.Now(), w.certificate(simulator.Lag{Calls: 1})
			w.tamper = func(reply string) string {
				if time.Since(began) < slow.Transition.For {
					return reply
				}
				return strings.Replace(reply, ">Launching<", shown, 1)
			}
			w.WantError(w.apply("", certificate), "CREATE_FAILED.*CertificateNotFound.*next apply replaces")
			if objects := w.Sim.Objects(simulator.KindEnvironment); len(w.Sim.Writes()) != 1 || objects[0].ID != w.Text("id") {
				w.T.Errorf("the writes are %v and the state %v", w.Sim.Writes(), w.State)
			}
			w.Must(w.Destroy(w.Ctx))
			w.Must(w.apply("", certificate))
			if w.wantSettings(certificate.value); time.Since(began) > 3*time.Minute {
				w.T.Errorf("three rollouts took %s", time.Since(began))
			}
		})
	}
	inWorld(t, "ends an update at once", slow, func(w *world) {
		w.WantError(w.apply("", w.certificate(simulator.Lag{Calls: 1})), "CertificateNotFound")
		began := time.Now()
		w.WantError(w.apply("", variable("A", "1")), "CertificateNotFound.*can only be replaced")
		if w.WantWrites(); time.Since(began) > 0 {
			w.T.Errorf("it took %s", time.Since(began))
		}
	})
	inWorld(t, "can end in termination", slow, func(w *world) {
		w.tamper = strings.NewReplacer(">Ready<", ">Terminated<").Replace
		w.WantError(w.apply(""), "is Terminated")
		w.WantWrites(create)
	})
}

func TestCreateWithTheLookupDenied(t *testing.T) {
	// A policy for one application cannot match an environment that does not exist.
	denyWhileMissing := func(w *world) {
		w.Sim.SetHook(func(call simulator.Call) simulator.Effect {
			if !call.Write && len(w.Sim.Objects(simulator.KindEnvironment)) == 0 {
				return simulator.Denied
			}
			return simulator.Effect{}
		})
	}
	inWorld(t, "goes on", slow, func(w *world) {
		denyWhileMissing(w)
		w.Inject(create, simulator.ServerError)
		w.Must(w.apply(""))
		w.wantSettings()
	})
	inWorld(t, "adopts nothing", slow, func(w *world) {
		w.Must(w.apply(""))
		w.Instance = kittest.New(w.T, newEnvironment, w)
		w.Inject("DescribeEnvironments", simulator.Denied)
		w.Inject(create, simulator.ServerError)
		w.WantError(w.apply(""), "already exists")
		w.WantText("id", "")
	})
}

func TestWaits(t *testing.T) {
	long := simulator.Config{Transition: simulator.Delay{For: 90 * time.Minute}}
	inWorld(t, "wait_for_ready_timeout ends the wait", long, func(w *world) {
		w.WantError(w.apply(`"wait_for_ready_timeout": "1m",`), "still Launching.*budget of 1m.*raise wait_for_ready_timeout")
		w.wantSettings()
	})
	inWorld(t, "it can be long, and poll_interval sets the pace", long, func(w *world) {
		w.Must(w.apply(`"wait_for_ready_timeout": "2h", "poll_interval": "3m",`))
		if lookups := w.Sim.Count(simulator.Beanstalk, "DescribeEnvironments"); lookups < 25 || lookups > 35 {
			w.T.Errorf("%d lookups in 90 minutes", lookups)
		}
	})
}

func TestRolledBackUpdate(t *testing.T) {
	// Without a transition, all events of a rollout fall in the instant at which it began.
	for name, settings := range map[string]simulator.Config{"slow": slow, "instant": {PageSize: 1}} {
		inWorld(t, "is repeated for a certificate when "+name, settings, func(w *world) {
			w.Must(w.apply("", w.certificate(simulator.Lag{})))
			next := w.certificate(simulator.Lag{Calls: 2})
			w.Must(w.apply("", next))
			w.WantWrites(update, update, update)
			w.wantSettings(next.value)
		})
		inWorld(t, "is final for anything else when "+name, settings, func(w *world) {
			w.Must(w.apply("", variable("A", "1")))
			for range 2 {
				w.Sim.FailRollout("Instance deployment failed.")
				w.WantError(w.apply("", variable("A", "2")), `ErrorEvent: Instance deployment failed.\nFailed to deploy configuration. \(`)
				w.WantWrites(update)
				w.wantSettings("1")
			}
			w.Must(w.apply("", variable("A", "2")))
		})
	}
	inWorld(t, "reports the events when the budget ends", slow, func(w *world) {
		old := w.certificate(simulator.Lag{})
		w.Must(w.apply("", old))
		w.WantError(w.apply("", w.certificate(simulator.Lag{Forever: true})), "CertificateNotFound.*budget of 5m ran out")
		w.wantSettings(old.value)
	})
	inWorld(t, "is not repeated for a revoked certificate", slow, func(w *world) {
		w.Must(w.apply(""))
		next := w.certificate(simulator.Lag{})
		w.Sim.SetStatus(next.value, acmtypes.CertificateStatusRevoked)
		w.WantError(w.apply("", next), "(?i)revoked")
		w.WantWrites(update)
	})
	inWorld(t, "is seen though AWS's clock is behind", simulator.Config{}, func(w *world) {
		w.tamper = strings.NewReplacer("Date>2000-", "Date>1999-", "DateUpdated>2000-", "DateUpdated>1999-").Replace
		w.Must(w.apply(""))
		w.Sim.FailRollout("Instance deployment failed.")
		w.WantError(w.apply("", variable("A", "2")), "deployment failed")
	})
	inWorld(t, "is seen though no event says so", simulator.Config{}, func(w *world) {
		old := w.certificate(simulator.Lag{})
		w.Must(w.apply("", old))
		events := regexp.MustCompile(`(?s)<Events>.*</Events>`)
		w.tamper = func(reply string) string { return events.ReplaceAllString(reply, "") }
		w.WantError(w.apply("", w.certificate(simulator.Lag{Calls: 1})), "without the new SSLCertificateArns")
		w.wantSettings(old.value)
	})
	inWorld(t, "is seen though a stale read says Ready", slow, func(w *world) {
		w.Must(w.apply(""))
		updated := regexp.MustCompile(`<DateUpdated>\d+`)
		w.tamper = func(reply string) string {
			if !strings.Contains(reply, "<Environments>") || !strings.Contains(reply, ">Updating<") {
				return reply
			}
			return updated.ReplaceAllString(strings.Replace(reply, ">Updating<", ">Ready<", 1), "<DateUpdated>1999")
		}
		w.Sim.FailRollout("Instance deployment failed.")
		w.WantError(w.apply("", variable("A", "2")), "deployment failed")
	})
}

func TestLostReplies(t *testing.T) {
	for name, settings := range map[string]simulator.Config{"slow": slow, "instant": {}} {
		for _, effect := range lostReplies {
			inWorld(t, effect.String()+" when "+name, settings, func(w *world) {
				w.Must(w.apply(""))
				w.Inject(update, effect)
				w.Must(w.apply("", variable("A", "1")))
				w.WantWrites(update)

				w.Inject(update, effect)
				w.Sim.FailRollout("Instance deployment failed.")
				w.WantError(w.apply("", variable("A", "2")), "deployment failed")
				w.wantSettings("1")

				w.Inject("UpdateTagsForResource", effect)
				w.Must(w.apply(`"tags": {"Team": "shop"},`, variable("A", "1")))
				if got := w.Sim.Objects(simulator.KindEnvironment)[0].Tags; got["Team"] != "shop" {
					w.T.Errorf("the tags are %v", got)
				}

				w.Inject("TerminateEnvironment", effect)
				w.Must(w.Destroy(w.Ctx))
				if left := w.Sim.Objects(simulator.KindEnvironment); len(left) > 0 {
					w.T.Errorf("the destroy left %+v", left)
				}
			})
		}
	}
}

func TestUpdate(t *testing.T) {
	inWorld(t, "version and settings together", slow, func(w *world) {
		w.Must(w.apply(`"version_label": "v1",`, variable("A", "1")))
		w.Sim.Inject(simulator.Fault{Operation: update, Skip: 2, Times: 1, Effect: simulator.Denied})
		w.WantError(w.apply(`"version_label": "v2",`, variable("A", "2")), "not authorized")
		w.WantText("version_label", "v1")
		w.wantSettings("2")

		w.Must(w.apply(`"version_label": "v2",`, variable("A", "3")))
		w.WantWrites(update, update)
		w.wantSettings("3")
		w.WantText("version_label", "v2")
	})
	inWorld(t, "another application", slow, func(w *world) {
		w.Must(w.apply(""))
		w.WantError(w.apply(`"application": "blog",`), "cannot move to another application")
		w.WantWrites()
	})
	inWorld(t, "an import writes nothing", slow, func(w *world) {
		list := settings{variable("A", "1"), {namespace: "aws:ec2:vpc", name: "Subnets", value: "b, a"}, {namespace: "aws:ec2:vpc", name: "VPCId"}}
		w.Must(w.apply("", list...))
		id := w.State.Get("id").Text()
		w.Instance = kittest.New(w.T, newEnvironment, w)
		w.Must(w.Import(w.Ctx, id))
		w.Must(w.apply(`"tags": {"Name": "mine"},`, list...))
		w.WantWrites()
	})
}

func TestDelete(t *testing.T) {
	inWorld(t, "a lost reply to a long termination", simulator.Config{Transition: simulator.Delay{For: 10 * time.Minute}}, func(w *world) {
		w.Must(w.apply(""))
		w.Inject("TerminateEnvironment", simulator.LostReply)
		w.Must(w.Destroy(w.Ctx))
		if left := w.Sim.Objects(simulator.KindEnvironment); len(left) > 0 {
			w.T.Errorf("the destroy left %+v", left)
		}
	})
	inWorld(t, "a termination that fails", slow, func(w *world) {
		w.Must(w.apply(""))
		const failed = "<Events><member><EventDate>2000-01-02T00:00:00Z</EventDate><Message>Stack deletion failed.</Message></member></Events>"
		events, ended := regexp.MustCompile(`(?s)<Events>.*</Events>|<Events/>`), false
		w.tamper = func(reply string) string {
			if ended = ended || strings.Contains(reply, ">Terminated<"); ended {
				return events.ReplaceAllString(strings.Replace(reply, ">Terminated<", ">Ready<", 1), failed)
			}
			return reply
		}
		w.WantError(w.Destroy(w.Ctx), "Stack deletion failed")
	})
}
