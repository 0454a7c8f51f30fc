package simulator

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

var (
	credentialScope = regexp.MustCompile(`Credential=([^/]*)/\d+/([^/]+)/`)
	certificateRef  = regexp.MustCompile(`arn:[\w-]+:acm:[\w-]*:\d*:certificate/[\w-]+` +
		`|arn:[\w-]+:iam::\d*:server-certificate/[\w+=.@/-]+|\bASCA[0-9A-Z]{17}\b`)
)

// request is an HTTP request, matched to its operation.
type request struct {
	service           Service
	operation         operation // lacks run if the simulator does not serve it
	region, accessKey string
	body              []byte
	params            url.Values // the form, or a REST call's labels, query and If-Match
}

func parseRequest(r *http.Request, body []byte) request {
	req := request{body: body, params: url.Values{}}
	if m := credentialScope.FindStringSubmatch(r.Header.Get("Authorization")); m != nil {
		req.accessKey, req.region = m[1], m[2]
	}
	name := r.Method + " " + r.URL.Path
	switch target, isACM := strings.CutPrefix(r.Header.Get("X-Amz-Target"), "CertificateManager."); {
	case isACM:
		req.service, name = ACM, target
	case strings.HasPrefix(r.URL.Path, "/2020-05-31/"):
		req.service = CloudFront
	case strings.HasPrefix(r.URL.Path, "/v2/"):
		req.service = APIGatewayV2
	case strings.Trim(r.URL.Path, "/") != "":
		req.service = APIGateway
	default:
		req.params, _ = url.ParseQuery(string(body)) // what cannot be parsed names no operation
		maps.Copy(req.params, r.URL.Query())
		name = req.params.Get("Action")
		for service, d := range services {
			if d.version != "" && d.version == req.params.Get("Version") {
				req.service = service
			}
		}
	}
	req.operation.name = name
	for _, op := range operations[req.service] {
		if params, ok := matchRoute(op.route, r); ok {
			req.operation, req.params = op, params
			break
		}
		if op.name == name {
			req.operation = op
			break
		}
	}
	return req
}

func matchRoute(route string, r *http.Request) (url.Values, bool) {
	pattern, ok := strings.CutPrefix(route, r.Method+" ")
	pattern, marker, _ := strings.Cut(pattern, "?")
	want, got := strings.Split(pattern, "/"), strings.Split(r.URL.EscapedPath(), "/")
	if !ok || len(want) != len(got) {
		return nil, false
	}
	params := r.URL.Query()
	if key, value, _ := strings.Cut(marker, "="); key != "" && (!params.Has(key) || params.Get(key) != value) {
		return nil, false
	}
	for i, part := range want {
		value, err := url.PathUnescape(got[i])
		if label, ok := strings.CutPrefix(part, "{"); ok && err == nil {
			params.Set(strings.TrimSuffix(label, "}"), value)
		} else if part != value {
			return nil, false
		}
	}
	params["IfMatch"] = r.Header.Values("If-Match")
	return params, true
}

// input decodes the SDK input, anew each time: handlers keep and change theirs.
func (r request) input() (any, error) {
	if r.operation.run == nil {
		return nil, refusef("InvalidAction", "The simulator does not serve %s %q", r.service, r.operation.name)
	}
	in := r.operation.newInput()
	var err error
	switch services[r.service].protocol {
	case awsQuery, ec2Query:
		err = wire.DecodeQuery(r.params, in)
	case awsJSON, restJSON:
		err = errors.Join(wire.DecodeJSON(r.body, in), wire.Bind(in, r.params))
	case restXML:
		err = errors.Join(wire.DecodeXML(r.body, in), wire.Bind(in, r.params))
	}
	if err == nil {
		err = wire.CheckEnums(in)
	}
	if err != nil {
		return in, refusef(services[r.service].invalid, "1 validation error detected: %v", err)
	}
	return in, nil
}

func certificatesIn(input any) []string {
	text, _ := json.Marshal(input) // SDK inputs always encode
	return union(nil, certificateRef.FindAllString(string(text), -1)...)
}

// reply is an answer, and what the network does to it.
type reply struct {
	status   int
	header   http.Header
	body     []byte
	delivery delivery
}

// rawXML is an output that is already encoded.
type rawXML string

func (r request) encode(out any, requestID string) (reply, error) {
	rep := r.newReply(r.operation.status, requestID)
	var err error
	switch d := services[r.service]; {
	case rep.status == http.StatusNoContent:
	case d.protocol == awsQuery:
		rep.body = wire.EncodeQuery(r.operation.name, requestID, out)
	case d.protocol == ec2Query:
		rep.body = []byte(*out.(*rawXML))
	case d.protocol == restXML:
		rep.body = wire.EncodeXML(out, rep.header)
	default:
		rep.body, err = d.json.Encode(out)
	}
	return rep, err
}

func (r request) encodeError(e *apiError, requestID string) reply {
	rep := r.newReply(e.status, requestID)
	switch services[r.service].protocol {
	case awsQuery, restXML:
		rep.body = wire.EncodeXMLError(e.status, e.code, e.message, requestID)
	case ec2Query:
		rep.body = wire.EncodeEC2Error(e.code, e.message, requestID)
	case awsJSON, restJSON:
		rep.header.Set("X-Amzn-Errortype", e.code)
		rep.body = wire.EncodeJSONError(e.code, e.message)
	}
	return rep
}

func (r request) newReply(status int, requestID string) reply {
	contentType := "text/xml"
	switch services[r.service].protocol {
	case awsJSON:
		contentType = "application/x-amz-json-1.1"
	case restJSON:
		contentType = "application/json"
	}
	return reply{status: status, header: http.Header{"Content-Type": {contentType}, "X-Amzn-Requestid": {requestID}}}
}
