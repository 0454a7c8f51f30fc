package awsclient

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// tryTimeout bounds one HTTP exchange, from dialling to the end of the reply.
const tryTimeout = 30 * time.Second

func newHTTPClient(cfg *Config) (*awshttp.BuildableClient, error) {
	for name, proxy := range map[string]*string{"http_proxy": cfg.HTTPProxy, "https_proxy": cfg.HTTPSProxy} {
		if proxy == nil {
			continue
		}
		// The parser's own error would repeat a password in the URL.
		if _, err := url.Parse(*proxy); err != nil {
			return nil, fmt.Errorf("%s is not a valid URL", name)
		}
	}
	options, err := cfg.HTTPTransportOptions()
	if err != nil {
		return nil, err
	}
	return awshttp.NewBuildableClient().WithTransportOptions(options).WithTimeout(tryTimeout), nil
}

// userAgent appends to the header directly: the SDK's own option would mangle
// the spaces and brackets that TF_APPEND_USER_AGENT usually holds.
func userAgent(products awsbase.UserAgentProducts) func(*middleware.Stack) error {
	extra := strings.TrimSpace(products.BuildUserAgentString() + " " + os.Getenv("TF_APPEND_USER_AGENT"))
	add := middleware.BuildMiddlewareFunc("SettleUserAgent", func(
		ctx context.Context, in middleware.BuildInput, next middleware.BuildHandler,
	) (middleware.BuildOutput, middleware.Metadata, error) {
		if req, ok := in.Request.(*smithyhttp.Request); ok {
			req.Header.Set("User-Agent", strings.TrimSpace(req.Header.Get("User-Agent")+" "+extra))
		}
		return next.HandleBuild(ctx, in)
	})
	return func(stack *middleware.Stack) error { return stack.Build.Add(add, middleware.After) }
}

// A gate is the last middleware before the network. It is not an HTTP client
// because the SDK applies CA bundles only to a client of its own type.
type gate struct {
	isolation isolation
	transport http.RoundTripper // replaces the network, if set
	service   string            // for the metadata clients, which do not name themselves
}

func (g gate) install(stack *middleware.Stack) error {
	return stack.Deserialize.Add(g, middleware.After)
}

func (gate) ID() string { return "SettleGate" }

func (g gate) HandleDeserialize(
	ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
) (out middleware.DeserializeOutput, metadata middleware.Metadata, err error) {
	req, ok := in.Request.(*smithyhttp.Request)
	if !ok {
		return out, metadata, fmt.Errorf("unexpected request type %T", in.Request)
	}
	service, operation := g.service, "GetCredentials"
	if service == "" {
		service, operation = middleware.GetServiceID(ctx), middleware.GetOperationName(ctx)
	}
	if err := g.isolation.check(service, req.URL); err != nil {
		if g.service != "" {
			// The metadata client discards an error that comes without a response.
			out.RawResponse = &smithyhttp.Response{Response: &http.Response{Header: http.Header{}, Body: http.NoBody}}
		}
		return out, metadata, err
	}

	start := time.Now()
	if g.transport != nil {
		next = sender{&http.Client{Transport: g.transport, Timeout: tryTimeout}}
	}
	out, metadata, err = next.HandleDeserialize(ctx, in)

	fields := map[string]any{
		"service": service, "operation": operation, "host": req.URL.Host,
		"duration_ms": time.Since(start).Milliseconds(),
	}
	if resp, ok := out.RawResponse.(*smithyhttp.Response); ok && err == nil {
		fields["status"] = resp.StatusCode
		fields["request_id"] = requestID(resp.Header)
		if token := req.Header.Get("X-Amz-Security-Token"); token != "" && resp.StatusCode >= http.StatusBadRequest {
			err = redact(resp, token)
		}
	}
	tflog.Debug(ctx, "AWS request", fields)
	return out, metadata, err
}

// A sender ends a middleware chain by sending the request.
type sender struct{ client smithyhttp.ClientDo }

func (s sender) HandleDeserialize(ctx context.Context, in middleware.DeserializeInput) (middleware.DeserializeOutput, middleware.Metadata, error) {
	resp, metadata, err := smithyhttp.NewClientHandlerWithOptions(s.client).Handle(ctx, in.Request)
	return middleware.DeserializeOutput{RawResponse: resp}, metadata, err
}

func requestID(header http.Header) string {
	if id := header.Get("X-Amzn-Requestid"); id != "" {
		return id
	}
	return header.Get("X-Amz-Request-Id")
}

// redact removes the session token from an error reply. When a signature does
// not match, AWS quotes the signed headers in its message.
func redact(resp *smithyhttp.Response, token string) error {
	// Emulators are given tokens such as "test", which are also ordinary words.
	const shortestRealToken = 16
	if len(token) < shortestRealToken {
		return nil
	}
	body, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	resp.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(token), []byte("[redacted]"))))
	return nil
}

// containerClient leaves out the provider's proxy and CA settings, as the SDK
// does: the endpoint is on the same host.
func containerClient() *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().WithTimeout(tryTimeout)
}
