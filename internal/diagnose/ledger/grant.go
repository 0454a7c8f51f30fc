package ledger

import (
	"slices"
	"strings"
)

// Everyone is the grantee of a Kubernetes binding to a group, since a denial
// does not say which groups its user is in.
const Everyone = "system:authenticated"

func (k kind) blocksAccess() bool { return strings.HasSuffix(string(k), "access block") }

// grants reports whether objects of this kind exist to allow something.
func (k kind) grants() bool {
	words := k.words()
	switch singular(k.noun()) {
	case "policy":
		return !slices.ContainsFunc(words, func(w string) bool { return among(w, "lifecycle autoscaling appautoscaling redrive backup network") })
	case "attachment", "association", "exclusive":
		return k.has("policy")
	case "permission", "binding", "membership", "member", "grant", "assignment":
		return true
	case "acl":
		return k.has("bucket")
	}
	return k.blocksAccess() || strings.HasSuffix(string(k), "access entry") || strings.HasSuffix(string(k), "ownership controls")
}

// grants returns the principals that a change gave something to, and the
// objects whose policy it set.
func grants(k kind, ids []string, c Change) (principals, objects []string) {
	after := c.After
	if !k.grants() {
		// A policy can also be an argument of the object that it is for.
		changed := slices.ContainsFunc(c.Planned, func(f Field) bool {
			root, _, _ := strings.Cut(f.Path, ".")
			return among(root, "policy inline_policy managed_policy_arns access_policies") && f.Text != "" && !slices.Contains(c.Before, f)
		})
		switch {
		case !changed:
			return nil, nil
		case k.noun() == "role":
			return ids, nil
		}
		return nil, ids
	}

	isPrincipal := func(f Field) bool {
		return among(singular(f.Path), "user role group member user_name role_name group_name principal_arn principal_id grantee_principal") ||
			among(f.Path, "subject.name manifest.subjects.name")
	}
	for _, principal := range after.collect(isPrincipal) {
		principals = append(principals, principal, principalName(principal))
	}
	if slices.ContainsFunc(after, func(f Field) bool { return among(f.Path, "subject.kind manifest.subjects.kind") && f.Text == "Group" }) {
		principals = append(principals, Everyone)
	}
	objects = after.collect(func(f Field) bool {
		return !isPrincipal(f) && !strings.Contains(f.Path, ".") && !strings.HasPrefix(f.Path, "policy") && (f.refers() || among(f.Path, "bucket arn scope"))
	})
	if len(principals)+len(objects) == 0 {
		objects = ids // a log gives only the id, which is often that of the object concerned
	}
	if len(principals) == 0 && k.has("iam") {
		// In a log, the id of an inline policy is PRINCIPAL:NAME.
		if principal, _, inline := strings.Cut(after.Get("id"), ":"); inline && principal != "arn" {
			principals = append(principals, principal)
		}
	}
	return principals, objects
}

// principalName returns the name by which a policy is attached to a principal,
// from the form in which a denial gives it.
func principalName(principal string) string {
	if _, session, assumed := strings.Cut(principal, ":assumed-role/"); assumed {
		role, _, _ := strings.Cut(session, "/")
		return role
	}
	return principal[strings.LastIndexAny(principal, "/:")+1:]
}
