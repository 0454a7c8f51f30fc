package retrytest

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// AWSError answers a call with an error in the wire format of the AWS service
// that it was meant for: query, EC2, JSON, REST-JSON, REST-XML, S3 or CBOR. The
// request's headers tell which. The backend never sees the call.
type AWSError struct {
	Status        int // the default is 400
	Code, Message string

	// RequestID has a fixed default.
	RequestID string

	// RetryAfter, if set, goes in a Retry-After header, rounded up to whole seconds.
	RetryAfter time.Duration
}

func (e AWSError) strike(req *http.Request, send sender) (*http.Response, error) {
	e.Status = cmp.Or(e.Status, http.StatusBadRequest)
	e.RequestID = cmp.Or(e.RequestID, "00000000-0000-4000-8000-000000000000")
	blame := "Sender"
	if e.Status >= http.StatusInternalServerError {
		blame = "Receiver"
	}

	header := retryAfterHeader(e.RetryAfter)
	header.Set("X-Amzn-Requestid", e.RequestID)
	if req.Header.Get("X-Amzn-Query-Mode") == "true" {
		header.Set("X-Amzn-Query-Error", e.Code+";"+blame)
	}
	fields := fmt.Sprintf("<Code>%s</Code><Message>%s</Message>", escaped(e.Code), escaped(e.Message))
	id := escaped(e.RequestID)

	kind := "text/xml"
	var body string
	switch service := signedFor(req); {
	case req.Header.Get("Smithy-Protocol") == "rpc-v2-cbor":
		header.Set("Smithy-Protocol", "rpc-v2-cbor")
		kind, body = "application/cbor", cborMap("__type", e.Code, "message", e.Message)
	case req.Header.Get("X-Amz-Target") != "":
		kind, body = cmp.Or(req.Header.Get("Content-Type"), "application/x-amz-json-1.1"), e.json()
	case service == "ec2":
		body = fmt.Sprintf("<Response><Errors><Error>%s</Error></Errors><RequestID>%s</RequestID></Response>", fields, id)
	case service == "s3" && req.Header.Get("X-Amz-Account-Id") == "": // with that header it is S3 Control
		header.Set("X-Amz-Request-Id", e.RequestID)
		body = fmt.Sprintf("<Error>%s<RequestId>%s</RequestId></Error>", fields, id)
	case service == "s3", service == "cloudfront", service == "route53",
		strings.HasSuffix(req.Header.Get("Content-Type"), "/xml"), queryAction(req) != "":
		body = fmt.Sprintf("<ErrorResponse><Error><Type>%s</Type>%s</Error><RequestId>%s</RequestId></ErrorResponse>", blame, fields, id)
	default:
		header.Set("X-Amzn-Errortype", e.Code)
		kind, body = "application/json", e.json()
	}
	header.Set("Content-Type", kind)
	return Reply{Status: e.Status, Header: header, Body: body}.strike(req, send)
}

var credentialScope = regexp.MustCompile(`/([^/]+)/aws4_request`)

// signedFor returns the service in a request's signature, or "".
func signedFor(req *http.Request) string {
	if match := credentialScope.FindStringSubmatch(req.Header.Get("Authorization")); match != nil {
		return match[1]
	}
	return ""
}

func (e AWSError) json() string {
	body, _ := json.Marshal(struct { // strings always marshal
		Code    string `json:"__type"`
		Message string `json:"message"`
	}{e.Code, e.Message})
	return string(body)
}

func escaped(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder never fails
	return b.String()
}

// cborMap encodes keys and values, in turn, as a map of text strings (RFC 8949).
func cborMap(texts ...string) string {
	const openMap, text64, closeMap = 0xbf, 0x7b, 0xff
	encoded := []byte{openMap}
	for _, text := range texts {
		encoded = binary.BigEndian.AppendUint64(append(encoded, text64), uint64(len(text)))
		encoded = append(encoded, text...)
	}
	return string(append(encoded, closeMap))
}
