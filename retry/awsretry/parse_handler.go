package awsretry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// CloudFormation and the Cloud Control API make their calls through resource
// handlers. A handler passes the service's message on, but mostly puts a code
// of its own in place of the service's.
const (
	codeInvalidRequest = "InvalidRequest"
	codeServiceError   = "GeneralServiceException" // any error that the handler has no other code for

	anyHandler = "CloudFormation" // the service of a handler's error that names none
)

const handlerLead = `returned message: "|StatusMessage: |failed with "\w+": `

var (
	handlerCodeAfter  = regexp.MustCompile(`ErrorCode: ?(\w+)`)
	handlerCodeBefore = regexp.MustCompile(`operation [A-Z]+ failed with "(\w+)": `)
	handlerDenied     = regexp.MustCompile(`(?:` + handlerLead + `|request provided: )User: \S+ is not authorized`)
	handlerMessage    = regexp.MustCompile(
		`(?:handler returned message: "|StatusMessage: |operation [A-Z]+ failed with "\w+": )(.*?)(?:"? \(RequestToken: |\.? ErrorCode: |"?(?:\n|$))`)
)

// handlerCode returns a handler's code from the text up to the end of its
// message and the text after that, or "" if nothing points to a handler.
func handlerCode(before, after string) string {
	if handlerDenied.MatchString(before) {
		return "AccessDenied" // some handlers report the caller's own denial with a vaguer code
	}
	if m := handlerCodeAfter.FindStringSubmatch(firstParagraph(after)); m != nil {
		return m[1]
	}
	if m := handlerCodeBefore.FindStringSubmatch(before); m != nil {
		return m[1]
	}
	switch {
	case strings.Contains(before, "Invalid request provided: "): // how a handler words this code
		return codeInvalidRequest
	case mentions(before, "handler returned message: ", "StatusMessage: "): // the text was cut short
		return codeServiceError
	}
	return ""
}

// parseHandler reads a handler's message that does not say which call failed.
func parseHandler(text string) (f retry.Failure, lead string, ok bool) {
	m := handlerMessage.FindStringSubmatchIndex(text)
	if m == nil {
		return f, "", false
	}
	f = retry.Failure{
		Service: anyHandler, Code: handlerCode(text[:m[3]], text[m[3]:]), Message: group(text, m, 1),
		Outcome: retry.Unknown, // the handler's earlier calls may have taken effect
	}
	// The other codes, such as InternalFailure, tell of the handler and not of a service.
	fromService := []string{codeInvalidRequest, codeServiceError, "AccessDenied", "ResourceConflict", "ServiceLimitExceeded", "Throttling"}
	if fault, _ := networkFaultIn(text); fault != "" || !slices.Contains(fromService, f.Code) {
		return retry.Failure{}, "", false
	}
	return f, "", true
}
