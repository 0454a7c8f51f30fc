package awsretry

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Each function here reads one form of error from unwrapped text. It returns
// the words before the error too, and false if the text is not in its form.

var (
	v2Operation = regexp.MustCompile(`operation error ([A-Za-z][\w -]*): ?([A-Z]\w*),`)
	v2Response  = regexp.MustCompile(`response error StatusCode: ?(\d{1,3}),(?: ?RequestID: ?([^,:]*?) ?,)?(?: ?HostID:[^,:]*,)? ?`)
	v2Code      = regexp.MustCompile(`^(?:(?:api )?error ([\w.#-]+)|([A-Z][\w.#-]*))(?::|\n|$)`)
	v2Shortened = regexp.MustCompile(`((?:[\w-]+ ){0,3}[\w-]+): ([A-Z]\w*), https $`)
	v2APIError  = regexp.MustCompile(`api error [A-Z][\w.#-]*:`)
)

func parseSDKv2(text string) (f retry.Failure, lead string, ok bool) {
	operation := v2Operation.FindStringSubmatchIndex(text)
	response := v2Response.FindStringSubmatchIndex(text)
	rest := text
	if operation != nil && (response == nil || operation[1] <= response[0]) {
		f.Service, f.Operation = group(text, operation, 1), group(text, operation, 2)
		lead, rest = text[:operation[0]], strings.TrimSpace(text[operation[1]:])
	}
	call, status := rest, ""
	if response != nil {
		status, f.RequestID, rest = group(text, response, 1), group(text, response, 2), text[response[1]:]
	} else if at := v2APIError.FindStringIndex(rest); at != nil {
		rest = rest[at[0]:]
	} else if f.Service == "" {
		return f, "", false
	}
	before := call[:max(len(call)-len(rest), 0)]
	if f.Service == "" {
		lead = before
		if response != nil {
			f.Service, f.Operation = shortenedCall(text[:response[0]])
		}
	}

	if code := v2Code.FindStringSubmatchIndex(rest); code != nil {
		f.Code = group(rest, code, 1) + group(rest, code, 2)
		f.Message = firstParagraph(strings.TrimPrefix(rest[max(code[3], code[5]):], ":"))
		f = answered(f, status)
	} else {
		f = withoutCode(answered(f, status), firstParagraph(call))
	}
	if strings.HasPrefix(call, "get identity: ") || strings.HasPrefix(call, "failed to sign request: ") {
		f.Outcome = retry.NotSent // fetching credentials failed, not the call
	}
	return f, lead, true
}

// shortenedCall reads the service and operation where a tool has removed the
// words "operation error". The service is "" unless it is a known one.
func shortenedCall(text string) (service, operation string) {
	m := v2Shortened.FindStringSubmatch(text)
	if m == nil {
		return "", ""
	}
	for words := strings.Fields(m[1]); len(words) > 0 && service == ""; words = words[1:] {
		service = serviceNamed(strings.Join(words, ""))
	}
	return service, m[2]
}

// withoutCode describes a call that failed without an error code.
func withoutCode(f retry.Failure, text string) retry.Failure {
	f.Message = text
	code, outcome := networkFaultIn(text)
	switch {
	case f.Status >= http.StatusMultipleChoices:
	case f.Status != 0:
		f.Code = retry.CodeConnectionLost // the call went through, but its reply cannot be read
	case code != "":
		f.Code, f.Outcome = code, outcome
	case strings.Contains(text, "validation error(s) found"):
		f.Outcome = retry.NotSent
	default:
		f.Outcome = retry.Unknown
	}
	return f
}

// codeErrorEvent stands for the errors that Elastic Beanstalk reports in
// events, after the call itself has succeeded.
const codeErrorEvent = "ErrorEvent"

const eventTime = `(?:\* )?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? [+-]\d{4} [\w+-]+(?: \(e-\w+\) )?:? `

var (
	beanstalkEvents = regexp.MustCompile(`(?i)Elastic Beanstalk Environment \([^)]*\)([a-z ]*):\s(?:\d+ errors? occurred:\s)?(` + eventTime + `)`)
	updating        = regexp.MustCompile(`(?i)\bupdat(?:e|ed|ing)\b`)
	eventTimes      = regexp.MustCompile(eventTime)
)

func parseBeanstalkEvents(text string) (f retry.Failure, lead string, ok bool) {
	m := beanstalkEvents.FindStringSubmatchIndex(text)
	if m == nil {
		return f, "", false
	}
	lead = text[:m[0]]
	f = retry.Failure{
		Service: "Elastic Beanstalk", Operation: "CreateEnvironment", Code: codeErrorEvent,
		Message: eventTimes.ReplaceAllString(firstParagraph(text[m[4]:]), ""),
		Outcome: retry.Unknown, // an environment that fails to launch is left behind
	}
	if updating.MatchString(withoutNames(lead) + group(text, m, 1)) {
		f.Operation, f.Outcome = "UpdateEnvironment", retry.Refused // a failed update is rolled back
	}
	return f, lead, true
}

var cliError = regexp.MustCompile(`An error occurred \(([\w.#-]*)\) when calling the (\w+) operation(?: \(reached max retries: \d+\))?:?`)

func parseCLI(text string) (f retry.Failure, lead string, ok bool) {
	m := cliError.FindStringSubmatchIndex(text)
	if m == nil {
		return f, "", false
	}
	f = retry.Failure{Code: group(text, m, 1), Operation: group(text, m, 2), Message: firstParagraph(text[m[1]:])}
	status := ""
	if len(f.Code) == len("503") {
		status = f.Code // a reply with no body has its status for a code
	}
	return answered(f, status), text[:m[0]], true
}

// A code has two capitals or more, or is one of a few single words.
const codeWord = `[A-Z]+[a-z0-9]+\.?[A-Z][\w.]*|[A-Z]{2,}[a-z]+|AWS\.[\w.]+|Throttling|Conflict|Forbidden|Unavailable|Unsupported`

// sureCode matches the codes that an object's name is unlikely to resemble.
const sureCode = `[A-Z][\w.]*(?:Exception|Fault|Error|Failure|NotFound|Exceeded|Denied|Exists|InUse|Violation|Aborted|Modification)|` +
	`(?:NoSuch|Invalid|Malformed|Unauthorized|Incorrect|TooMany)[A-Z][\w.]*|Throttling`

var (
	v1Trailer = regexp.MustCompile(
		`\sstatus code: ?(\d{3}), ?request id: ?\[?([\w-]*)|\s\{ RespMetadata: \{ StatusCode: ?(\d{3}), RequestID: ?"([^"]*)"`)
	codeAfterColon = regexp.MustCompile(`(?:^|\n|[:*] "?)(` + codeWord + `):(?:\s|$)`)
	codeAfterWord  = regexp.MustCompile(` ((?:NoSuch|Invalid)[A-Z][\w.]*|[A-Z]\w+(?:Exception|Fault)):(?:\s|$)`)
	codeAnywhere   = regexp.MustCompile(`(?:^|[\s"(\[:])(` + codeWord + `):(?:\s|$)`)
	codeAlone      = regexp.MustCompile(`^(?:Error: )?(?:(?i:(?:error )?[a-z]+ing) (?:\([^)]*\)|[^:(])*: )?(` + sureCode + `)(?:\n|$)`)
	isSureCode     = regexp.MustCompile(`^(?:` + sureCode + `)$`)
)

// findCode finds the first "Code:" after a colon. A name can look like that, so
// one that might be a name gives way to a sure code that follows it directly.
func findCode(text string) []int {
	m := codeAfterColon.FindStringSubmatchIndex(text)
	if m == nil || isSureCode.MatchString(group(text, m, 1)) {
		return m
	}
	rest := text[m[3]:]
	if next := codeAfterColon.FindStringSubmatchIndex(rest); next != nil && next[0] == 0 && isSureCode.MatchString(group(rest, next, 1)) {
		return []int{m[3], m[3] + next[1], m[3] + next[2], m[3] + next[3]}
	}
	return m
}

func parseSDKv1(text string) (f retry.Failure, lead string, ok bool) {
	m := v1Trailer.FindStringSubmatchIndex(text)
	if m == nil {
		return f, "", false
	}
	body := text[:m[0]]
	f = retry.Failure{Message: strings.ReplaceAll(body, "\n", " "), RequestID: group(text, m, 2) + group(text, m, 4)}
	code := findCode(body)
	if code == nil {
		code = codeAnywhere.FindStringSubmatchIndex(body)
	}
	if lead = body; code != nil {
		lead, f.Code, f.Message = body[:code[2]], group(body, code, 1), f.Message[code[1]:]
	}
	f = answered(f, group(text, m, 1)+group(text, m, 3))
	if f.Code == "SerializationError" && f.Status < http.StatusMultipleChoices {
		f.Code = retry.CodeConnectionLost
	}
	return f, lead, true
}

var (
	javaTrailer = regexp.MustCompile(
		`\(Service: ?(\w[\w .]*)[;,] ?Status Code: ?(\d{3})(?:; ?Error Code: ?([\w.#-]+))?(?:[;,] ?Request ID: ?([\w-]*))?[^)]*\)`)
	javaLead = regexp.MustCompile(`^(?s:.*)(?:` + handlerLead + `|\b[a-z]+\.[a-z0-9.]+\.(\w+Exception): )`)
)

// maxQuoted is how deep services may quote each other.
const maxQuoted = 4

func parseJava(text string) (f retry.Failure, lead string, ok bool) {
	trailers := javaTrailer.FindAllStringSubmatchIndex(text, maxQuoted)
	if trailers == nil {
		return f, "", false
	}
	m := trailers[0]
	for _, next := range trailers[1:] {
		if text[m[1]:next[0]] == " " { // each service that passes an error on adds its own
			m = next
		}
	}
	body := text[:m[0]]
	f = retry.Failure{Service: serviceNamed(group(text, m, 1)), Code: group(text, m, 3), RequestID: group(text, m, 4)}
	if at := javaLead.FindStringSubmatchIndex(body); at != nil {
		if body = body[at[1]:]; f.Code == "" {
			f.Code = group(text, at, 1)
		}
	} else if code := findCode(body); code != nil {
		if group(body, code, 1) != f.Code {
			return retry.Failure{}, "", false // another service's error, which quotes this one
		}
		body = body[code[1]:]
	}
	if f.Code == "" {
		// Many services share a handler's codes, so even an unknown name must rule the others out.
		f.Code, f.Service = handlerCode(text[:m[0]], text[m[1]:]), cmp.Or(f.Service, group(text, m, 1))
	}
	f.Message = strings.TrimSpace(strings.ReplaceAll(body, "\n", " "))
	if f = answered(f, group(text, m, 2)); strings.Contains(strings.ToLower(withoutNames(text[:m[0]])), "waiting for") {
		f.Outcome = retry.Unknown // the reason why a change failed after it was accepted
	}
	return f, "", true
}

// parseBareCode reads "Code: message" with nothing to show which SDK wrote it.
func parseBareCode(text string) (f retry.Failure, lead string, ok bool) {
	m := findCode(text)
	if m == nil {
		m = codeAlone.FindStringSubmatchIndex(text)
	}
	if m == nil {
		if m = codeAfterWord.FindStringSubmatchIndex(text); m == nil {
			return f, "", false
		}
		if fault, _ := networkFaultIn(text); fault != "" {
			return f, "", false
		}
	}
	lead = text[:m[2]]
	f = retry.Failure{Code: group(text, m, 1), Message: firstParagraph(strings.TrimPrefix(text[m[3]:], ":"))}
	switch f.Code {
	case "RequestError", "RequestCanceled", "SerializationError", "ResponseTimeout": // SDK v1's own
		f.Code = ""
		return withoutCode(f, f.Message), lead, true
	}
	if f = answered(f, ""); inDoubt(withoutNames(lead)) || serverStatus.MatchString(withoutNames(text)) {
		f.Outcome = retry.Unknown
	}
	if lead != "" && inferService("", lead) == "" {
		f.Message = strings.ReplaceAll(text, "\n", " ") // perhaps not from AWS: let rules see all of it
	}
	return f, lead, true
}

// group returns the text of a submatch, or "" if it took no part.
func group(text string, match []int, n int) string {
	if match[2*n] < 0 {
		return ""
	}
	return text[match[2*n]:match[2*n+1]]
}
