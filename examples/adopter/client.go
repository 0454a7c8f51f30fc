package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry" // adopt
)

var teamNotVisible = retry.Rule{ // adopt
	Name: "team-not-visible", Message: "no such team", Phases: retry.Create, // adopt
	Budget: 2 * time.Minute, Reason: "The team is not visible yet.", // adopt
} // adopt

type client struct {
	endpoint string
	http     *http.Client
	engine   *retry.Engine // adopt
}

func newClient(endpoint string) (*client, error) {
	engine, err := retry.New(append([]retry.Rule{teamNotVisible}, retry.TransportRules()...), retry.Options{}) // adopt
	return &client{endpoint, &http.Client{Timeout: 30 * time.Second}, engine}, err                             // adopt
}

// object is a team or a member, as the API spells it.
type object struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
}

// apiError is the body of a refusal.
type apiError struct {
	status  int
	Message string `json:"message"`
	About   string `json:"about"` // the id of the object at fault
}

func (e *apiError) Error() string { return fmt.Sprintf("status %d: %s", e.status, e.Message) }

func notFound(err error) bool {
	refusal, ok := errors.AsType[*apiError](err)
	return ok && refusal.status == http.StatusNotFound
}

func (c *client) call(ctx context.Context, method, path string, in *object) (out object, err error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return out, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.endpoint+path, &body)
	if err != nil {
		return out, err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return out, err
	}
	defer func() { _ = resp.Body.Close() }()

	if resp.StatusCode >= http.StatusBadRequest {
		refusal := &apiError{status: resp.StatusCode, Message: http.StatusText(resp.StatusCode)}
		_ = json.NewDecoder(resp.Body).Decode(refusal) // a proxy's error page leaves the default message

		pause := retry.ParseRetryAfter(resp.Header.Get("Retry-After"))                                               // adopt
		return out, &retry.Failure{Err: refusal, Status: resp.StatusCode, Subject: refusal.About, RetryAfter: pause} // adopt
	}
	err = json.NewDecoder(resp.Body).Decode(&out)
	return out, err
}
