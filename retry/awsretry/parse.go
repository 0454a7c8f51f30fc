package awsretry

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Parse describes one AWS error from its text. It reads the wording of the Go
// SDKs v1 and v2, the AWS CLI and boto, the Java SDKs and CloudFormation, and
// network faults, under any prefix and however the lines were wrapped.
//
// If the text names no service, Parse infers one from the words before the
// error, or from a resource address. To supply that, append a last line as
// Terraform prints it: "with aws_lb_listener.name,".
//
// The error events of an Elastic Beanstalk environment get the code "ErrorEvent".
// An error from a CloudFormation or Cloud Control handler gets the handler's
// code if the service's own is missing.
//
// Text in no known form becomes the message as a whole. Its outcome is
// [retry.Unknown] if it tells of a timeout, an interruption or a 5xx status,
// and is otherwise left unset. Names, paths and URLs decide nothing.
func Parse(text string) retry.Failure {
	text, resourceType := cutAddress(unwrapLines(text))
	f, lead := parseForm(text)
	if f.Service == "" || f.Service == anyHandler && f.Status == 0 && strings.HasPrefix(resourceType, "awscc_") {
		f.Service = cmp.Or(inferService(resourceType, lead), f.Service)
	}
	f.Subject = subjectIn(f.Message)
	return f
}

// parseForm returns the failure, and the words that came before it. One error
// can quote another, so the forms that are never quoted are tried first.
func parseForm(text string) (f retry.Failure, lead string) {
	for _, form := range [...]func(string) (retry.Failure, string, bool){
		parseSDKv2, parseBeanstalkEvents, parseCLI, parseSDKv1, parseJava, parseBareCode, parseHandler,
	} {
		if f, lead, ok := form(text); ok {
			return f, lead
		}
	}
	f = retry.Failure{Message: strings.ReplaceAll(text, "\n", " ")}
	f.Code, f.Outcome = networkFaultIn(text)
	return f, firstParagraph(text)
}

// unwrapLines joins words with single spaces, and paragraphs with single line breaks.
func unwrapLines(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	gap := byte(' ')
	for line := range strings.Lines(text) {
		blank := true
		for word := range strings.FieldsSeq(line) {
			if out.Len() > 0 {
				out.WriteByte(gap)
			}
			out.WriteString(word)
			gap, blank = ' ', false
		}
		if blank {
			gap = '\n'
		}
	}
	return out.String()
}

// firstParagraph leaves off what follows an error: a diagnostic's detail, a
// source excerpt, advice.
func firstParagraph(text string) string {
	paragraph, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(paragraph)
}

var addressLine = regexp.MustCompile(
	`(?:^|\s)with (?:module\.[\w-]+(?:\[[^\]]*\])?\.)*(?:data\.)?([a-z0-9]+_\w+)\.[\w-]+(?:\[[^\]]*\])?,(?: on [^\n]* line \d+[^\n]*)?(?:\n|$)`)

// cutAddress takes Terraform's "with ADDRESS," and its source excerpt out of the text.
func cutAddress(text string) (rest, resourceType string) {
	m := addressLine.FindStringSubmatchIndex(text)
	if m == nil {
		return text, ""
	}
	return strings.TrimSpace(text[:m[0]] + "\n" + text[m[1]:]), text[m[2]:m[3]]
}

// answered completes a failure that the service itself reported.
func answered(f retry.Failure, status string) retry.Failure {
	f.Status, _ = strconv.Atoi(status) // 0 if the text has none
	accepted := f.Status >= http.StatusOK && f.Status < http.StatusMultipleChoices
	switch {
	case accepted, f.Status >= http.StatusInternalServerError, f.Status == 0 && slices.Contains(serverErrorCodes(), f.Code):
		f.Outcome = retry.Unknown
	default:
		f.Outcome = retry.Refused
	}
	return f
}
