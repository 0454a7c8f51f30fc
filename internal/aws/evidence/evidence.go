// Package evidence asks ACM and IAM about the certificates that calls carry, so
// that the retry engine can tell "not yet" from "never". It plugs into the SDK
// middleware, and no resource knows of it.
package evidence

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const (
	// How old a lookup may be. A certificate that is in order seldom stops being so.
	freshPending = time.Second
	freshMissing = 3 * time.Second
	freshInOrder = 30 * time.Second

	// AbsenceProof is how long a certificate must stay missing before it is taken
	// not to exist. ACM can fail to find a new one for several seconds.
	AbsenceProof = 20 * time.Second

	holdRule = "certificate-pending-validation"
)

// Inspector gathers evidence for one provider instance. It is safe for
// concurrent use, and one lookup serves all calls that name the certificate.
type Inspector struct {
	source source
	cache  cache
}

// New returns an inspector that asks through the given clients. They must not
// retry: a lookup that fails is simply done without.
func New(acmIn func(region string) ACM, iam func() IAM) *Inspector {
	return &Inspector{source: source{acm: acmIn, iam: iam}}
}

// Inspect serves as [awsretry.Options.Inspect].
func (in *Inspector) Inspect(request awsretry.Request) (subject string, evidence retry.Evidence) {
	if input, ok := request.Input.(*acm.DeleteCertificateInput); ok {
		id := aws.ToString(input.CertificateArn)
		return id, func(ctx context.Context, q retry.Question) retry.Finding { return in.holders(ctx, id, q) }
	}
	uses := usesIn(request)
	if len(uses) == 0 {
		return "", nil
	}
	ids := make([]string, len(uses))
	for i, u := range uses {
		ids[i] = u.certificate
	}
	return strings.Join(ids, ", "), func(ctx context.Context, q retry.Question) retry.Finding {
		if !q.FirstRefusal.IsZero() && q.Rule.Family != awsretry.FamilyCertificate {
			return retry.Finding{} // refused for some other reason
		}
		return in.weigh(ctx, uses, q)
	}
}

// weigh returns the gravest finding among the certificates of one call. It asks
// about them side by side, so that the time for slow lookups does not add up.
func (in *Inspector) weigh(ctx context.Context, uses []use, q retry.Question) retry.Finding {
	findings := make([]retry.Finding, len(uses))
	var others sync.WaitGroup
	for i := 1; i < len(uses); i++ {
		others.Go(func() { findings[i] = in.examine(ctx, uses[i], q) })
	}
	findings[0] = in.examine(ctx, uses[0], q)
	others.Wait()

	var (
		gravest retry.Finding
		recheck time.Duration
	)
	for i, f := range findings {
		if f.Cause != "" {
			f.Subject = uses[i].certificate
		}
		if f.Recheck > 0 && (recheck == 0 || f.Recheck < recheck) {
			recheck = f.Recheck
		}
		if i == 0 || f.Verdict > gravest.Verdict || f.Verdict == gravest.Verdict && gravest.Cause == "" && f.Cause != "" {
			gravest = f
		}
	}
	gravest.Recheck = recheck
	return gravest
}

func (in *Inspector) examine(ctx context.Context, u use, q retry.Question) retry.Finding {
	ref, ok := parseReference(u.certificate)
	if !ok {
		return retry.Finding{}
	}
	if f, wrong := u.wrongRegion(ref); wrong {
		return f
	}
	seen := in.cache.get(ctx, ref, in.source.fetch, func(s lookup) bool { return serves(s, u, q) })
	f := u.judge(seen)
	switch {
	case f.Verdict == retry.Never && seen.began.Before(q.FirstRefusal):
		return retry.Finding{Recheck: shortestRest} // the new lookup failed, and an old one cannot end a wait
	case f.Recheck > 0 && !serves(seen, u, q):
		f.Recheck = shortestRest
	}
	return f
}

// serves reports whether an earlier lookup is recent enough to answer q.
func serves(s lookup, u use, q retry.Question) bool {
	age := s.age()
	switch verdict := u.judge(s).Verdict; {
	case verdict == retry.Never:
		return !s.began.Before(q.FirstRefusal) && age < freshInOrder
	case verdict == retry.NotYet:
		return age < freshPending
	case s.missing():
		return age < freshMissing
	}
	// A refusal casts doubt on all but a lookup made moments before it.
	return age < freshInOrder && s.began.After(q.FirstRefusal.Add(-freshMissing))
}

// holders names what keeps a certificate from being deleted. It never ends the
// wait: a service can take many minutes to let go of one.
func (in *Inspector) holders(ctx context.Context, id string, q retry.Question) retry.Finding {
	ref, ok := parseReference(id)
	if !ok || q.Rule.Family != awsretry.FamilyInUse {
		return retry.Finding{}
	}
	seen := in.cache.get(ctx, ref, in.source.fetch, func(s lookup) bool {
		return !s.began.Before(q.FirstRefusal) && s.age() < freshInOrder
	})
	if len(seen.certificate.inUseBy) == 0 {
		return retry.Finding{}
	}
	return retry.Finding{
		Cause: fmt.Sprintf("The certificate is still in use by %s.", strings.Join(seen.certificate.inUseBy, ", ")),
		Advice: "Move what uses it to another certificate first. To replace a certificate in one apply, " +
			"set create_before_destroy in its lifecycle block.",
	}
}
