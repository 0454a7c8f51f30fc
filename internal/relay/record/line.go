package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
)

// The messages that matter. terraform-plugin-go writes the first two, and aws-sdk-go-base the others.
const (
	rpcReceived  = "Received request"
	rpcServed    = "Served request"
	callSent     = "HTTP Request Sent"
	callAnswered = "HTTP Response Received"
)

// longestLine is far above what the provider writes, which cuts bodies short.
const longestLine = 1 << 20

// entry is a line of the log, with the fields of every known version.
type entry struct {
	Message    string `json:"@message"`
	ID         string `json:"tf_req_id"`
	RPC        string `json:"tf_rpc"`
	Resource   string `json:"tf_resource_type"`
	DataSource string `json:"tf_data_source_type"`

	Service      string `json:"rpc.service"`
	Method       string `json:"rpc.method"` // "CreateTopic", or with no service "SNS/CreateTopic"
	OldService   string `json:"aws.service"`
	OldOperation string `json:"aws.operation"`

	Status    int    `json:"http.status_code"`
	NewStatus int    `json:"http.response.status_code"`
	ErrorType string `json:"http.response.header.x_amzn_errortype"`
	Body      string `json:"http.response.body"`
}

func (e entry) typeName() string { return cmp.Or(e.Resource, e.DataSource) }

var errorCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:<Code>|"(?:__type|[Cc]ode)" ?: ?"(?:[\w.]*#)?)([A-Za-z][\w.]{0,80})[<":]`)
})

// call keeps nothing of the body but an error's code.
func (e entry) call() diagnose.Call {
	c := diagnose.Call{
		Service: cmp.Or(e.Service, e.OldService), Operation: cmp.Or(e.Method, e.OldOperation),
		Status: cmp.Or(e.Status, e.NewStatus), At: time.Now(),
	}
	if service, operation, joined := strings.Cut(c.Operation, "/"); joined {
		c.Service, c.Operation = service, operation
	}
	if c.Status >= http.StatusMultipleChoices {
		if m := errorCode().FindStringSubmatch(`"code":"` + e.ErrorType + `"` + e.Body); m != nil {
			c.Code = strings.Clone(m[1])
		}
	}
	return c
}

// Write takes the provider's standard error, in pieces of any size.
func (r *Recorder) Write(piece []byte) (int, error) {
	for part := range bytes.Lines(piece) {
		if len(r.partial) < longestLine {
			r.partial = append(r.partial, part...)
		}
		if bytes.HasSuffix(part, []byte("\n")) {
			r.read(r.partial)
			clear(r.partial)
			r.partial = r.partial[:0]
		}
	}
	return len(piece), nil
}

func (r *Recorder) read(line []byte) {
	if !slices.ContainsFunc([]string{rpcReceived, rpcServed, callSent, callAnswered}, func(message string) bool {
		return bytes.Contains(line, []byte(message))
	}) {
		return
	}
	var e entry
	if err := json.Unmarshal(line, &e); err != nil {
		r.doubt()
		return
	}
	r.take(e)
}
