// Package lookup tells "not yet" from "never" for the roles and certificates that
// hashicorp/aws is refused over. It asks that provider itself, and so needs no
// credentials of its own. In any doubt it has no verdict.
package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/evidence"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// Asker finds evidence through one provider instance.
type Asker struct {
	Provider Provider
	Cache    *Cache
	Planned  *planned.Changes
}

// Ask returns what is known of the role or certificate that a try was refused over.
func (a Asker) Ask(ctx context.Context, try diagnose.Try, verdict diagnose.Verdict, firstRefusal time.Time) retry.Finding {
	q := question{Asker: a, try: try, verdict: verdict, firstRefusal: firstRefusal, refusedSince: firstRefusal}
	if since := verdict.Failure.Since; !since.IsZero() && since.Before(firstRefusal) {
		q.refusedSince = since // a later try's says nothing of the first
	}
	var kind string
	var examine func(context.Context, arn.ARN, bool) retry.Finding
	switch verdict.Rule.Family {
	case awsretry.FamilyIAM:
		kind, examine = "role", q.role
	case awsretry.FamilyCertificate:
		kind, examine = "certificate", q.certificate
	default:
		return retry.Finding{}
	}

	var result retry.Finding
	subjects := q.subjects(kind)
	for _, subject := range subjects {
		if account := a.account(ctx); account == "" || account != subject.AccountID {
			continue
		}
		finding := examine(ctx, subject, len(subjects) == 1)
		if finding.Verdict == retry.Never {
			finding.Subject = subject.String()
			return finding
		}
		result.Recheck = max(result.Recheck, finding.Recheck)
	}
	return result
}

type question struct {
	Asker
	try     diagnose.Try
	verdict diagnose.Verdict

	// firstRefusal is when the relay saw the first refusal, and refusedSince when the provider did.
	firstRefusal, refusedSince time.Time
}

// subjects returns the ARN that the error names or, if it names none, those that the resource has in arguments for that kind.
func (q question) subjects(kind string) []arn.ARN {
	texts := []string{q.verdict.Failure.Subject}
	if texts[0] == "" && strings.Contains(strings.ToLower(q.verdict.Failure.Code+q.verdict.Failure.Message), kind) {
		for _, field := range q.try.Fields {
			if strings.Contains(field.Path, kind) && !strings.HasPrefix(field.Path, "tags") && !strings.Contains(field.Path, "variables.") {
				texts = append(texts, field.Text)
			}
		}
	}
	var subjects []arn.ARN
	for _, text := range texts {
		parsed, err := arn.Parse(text)
		if err == nil && (parsed.Service == "iam" || parsed.Service == "acm") && strings.HasPrefix(parsed.Resource, kind+"/") && !slices.Contains(subjects, parsed) {
			subjects = append(subjects, parsed)
		}
	}
	return subjects
}

// absent is the finding on an object that a lookup did not find. A new one can be
// slow to show, so it must still be missing well after the first refusal.
func (q question) absent(subject arn.ARN, seen result, never retry.Finding) retry.Finding {
	switch {
	case seen.everFound, q.try.Ledger.For(nil, q.try.Began).Made(subject.String(), "") != nil:
		return retry.Finding{}
	case seen.began.Sub(q.refusedSince) < evidence.AbsenceProof:
		return retry.Finding{Recheck: freshness}
	}
	return never
}

func (q question) role(ctx context.Context, role arn.ARN, sole bool) retry.Finding {
	if strings.HasPrefix(role.Resource, "role/aws-service-role/") {
		return retry.Finding{} // a service makes such a role when it first needs it
	}
	name := role.Resource[strings.LastIndexByte(role.Resource, '/')+1:]
	seen := q.lookUp(ctx, role.String(), q.firstRefusal, func(ctx context.Context) result {
		return q.dataSource(ctx, "aws_iam_role", ledger.Field{Path: "name", Text: name})
	})
	switch {
	case seen.missing && !q.Planned.May(func(c planned.Change) bool { return mayBeRole(c, name) }):
		return q.absent(role, seen, evidence.Missing(fmt.Sprintf("The role %s does not exist, and this run does not make it.", name)))
	case seen.fields == nil || !sole || !strings.HasSuffix(q.verdict.Rule.Name, "-not-assumable") || q.trustMayChange(name):
		return retry.Finding{}
	}
	return evidence.Trust(role, seen.fields.Get("assume_role_policy"), q.verdict.Failure.Service)
}

// trustMayChange reports whether the policy that a lookup found may be an old one.
func (q question) trustMayChange(name string) bool {
	if made := q.verdict.Because; made != nil && made.Phase == retry.Create && strings.HasSuffix(made.Type, "_iam_role") && made.Name == name {
		return false // this run has made the role, and so has no more to do to it
	}
	return q.Planned.May(func(c planned.Change) bool { return mayBeRole(c, name) })
}

// Watches reports whether a planned change to a resource of this type bears on a verdict.
func Watches(resourceType string) bool {
	return makesRoles(resourceType) || strings.HasSuffix(resourceType, "_acm_certificate")
}

func makesRoles(resourceType string) bool {
	return strings.HasSuffix(resourceType, "_iam_role") || strings.Contains(resourceType, "cloudformation_stack") ||
		strings.Contains(resourceType, "provisioned_product") || resourceType == "aws_cloudcontrolapi_resource"
}

func mayBeRole(c planned.Change, name string) bool {
	if !strings.HasSuffix(c.Type, "_iam_role") {
		return makesRoles(c.Type)
	}
	if known := cmp.Or(c.Fields.Get("name"), c.Fields.Get("role_name")); known != "" {
		return strings.EqualFold(known, name)
	}
	return strings.HasPrefix(name, c.Fields.Get("name_prefix"))
}

func (q question) certificate(ctx context.Context, certificate arn.ARN, _ bool) retry.Finding {
	seen := q.lookUp(ctx, certificate.String(), q.firstRefusal, func(ctx context.Context) result {
		return q.imported(ctx, "aws_acm_certificate", certificate)
	})
	if seen.missing {
		return q.absent(certificate, seen, evidence.Missing(fmt.Sprintf("The certificate %s does not exist in ACM, or its validation timed out.", certificate)))
	}
	if q.Planned.May(func(c planned.Change) bool {
		return c.Phase == retry.Update && c.Fields.Get("arn") == certificate.String()
	}) {
		return retry.Finding{} // it may be imported anew
	}
	return evidence.CertificateStatus(seen.fields.Get("status"))
}
