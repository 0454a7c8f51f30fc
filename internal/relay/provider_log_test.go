//go:build linux || darwin

package relay_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

var statusAndCode = regexp.MustCompile(`StatusCode: (\d+), RequestID: \w+, (?:api error )?([\w.]+):`)

// logCall logs a request as hashicorp/aws does, and returns what logs the answer.
// The status and the code are those in a scripted error's text.
func (c client) logCall(op string, body []byte) (answered func(answer)) {
	operation := c.api.operations[op]
	if providerName != "aws" || operation == "" || c.region == "unlogged" {
		return func(answer) {}
	}
	ctx := tflog.SetField(c.ctx, "rpc.method", c.api.service+"/"+operation)
	tflog.Debug(ctx, "HTTP Request Sent", map[string]any{"http.method": "POST", "http.request.body": clip(body)})
	return func(out answer) {
		status, code := http.StatusOK, ""
		switch m := statusAndCode.FindStringSubmatch(out.Err); {
		case out.Err == "crash", strings.Contains(out.Err, "request send failed"):
			return
		case m != nil:
			status, _ = strconv.Atoi(m[1])
			code = m[2]
		case strings.Contains(out.Err, "couldn't find resource"), out.Err == "" && op == "Get" && out.Object == nil:
			status, code = http.StatusNotFound, "ResourceNotFoundException"
		case out.Err != "":
			status, code = http.StatusBadRequest, "InvalidRequestException"
		}
		body, _ := json.Marshal(out.Object)
		if code != "" {
			body = fmt.Appendf(nil, `{"__type":%q,"message":%q}`, code, out.Err)
		}
		tflog.Debug(ctx, "HTTP Response Received", map[string]any{"http.status_code": status, "http.response.body": clip(body)})
	}
}

func clip(body []byte) string { return string(body[:min(len(body), 4096)]) }
