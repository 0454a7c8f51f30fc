package apidomain

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Status is a domain's status, and what AWS says about it.
type Status struct{ Code, Message string }

// Lookup reads a domain and its status.
type Lookup[T any] func(context.Context) (*T, Status, error)

const available = "AVAILABLE"

func (s Status) busy() bool { return s.Code == "UPDATING" || s.Code == "PENDING" }

// err explains a status that is not busy. Emulators report none at all.
func (s Status) err(name string) error {
	if s.Code == available || s.Code == "" {
		return nil
	}
	text := fmt.Sprintf("%s is %s, which waiting will not change.", subject(name), s.Code)
	if s.Message != "" {
		text += " API Gateway says: " + strings.TrimSuffix(s.Message, ".") + "."
	}
	switch s.Code {
	case "PENDING_OWNERSHIP_VERIFICATION":
		text += " Set ownership_verification_certificate_arn to a valid certificate that ACM issued for this name."
	case "PENDING_CERTIFICATE_REIMPORT":
		text += " Reimport the certificate into ACM, or use another one."
	}
	return errors.New(text)
}

// AwaitAvailable waits for a change to take effect. A status that only the user can mend is an error at once.
func AwaitAvailable[T any](ctx context.Context, call resourcekit.Call, lookup Lookup[T]) error {
	status, err := awaitIdle(ctx, call, lookup)
	if err != nil {
		return err
	}
	return status.err(call.ID)
}

// awaitIdle waits until AWS is not working on the domain, and returns the status that it was left in.
func awaitIdle[T any](ctx context.Context, call resourcekit.Call, lookup Lookup[T]) (Status, error) {
	wait := retry.Wait[string]{Subject: subject(call.ID), Target: []string{available}}
	return retry.Poll(ctx, call.Clients.Engine(), wait, func(ctx context.Context) (Status, string, error) {
		_, status, err := lookup(ctx)
		if status.busy() {
			return status, status.Code, err
		}
		return status, available, err
	})
}

func subject(name string) string { return "domain name " + name }
