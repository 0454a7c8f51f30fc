package lookup

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Provider is a configured provider.
type Provider interface {
	Call(ctx context.Context, rpc wire.RPC, request []byte) (response []byte, record func() diagnose.Record, err error)
	Schema(ctx context.Context, t schema.Type) (schema.Block, error)
}

const (
	// patience bounds a lookup, which the provider itself might retry for minutes.
	patience = 5 * time.Second

	// freshness is how long a lookup of a missing object serves all who ask, and
	// lasting how long any other does.
	freshness = 3 * time.Second
	lasting   = 30 * time.Second
)

// result is what a lookup found. With neither fields nor missing, it failed.
type result struct {
	fields    ledger.Fields
	missing   bool
	everFound bool
	began     time.Time
}

// Cache shares lookups among the changes of one provider instance. The zero value is empty.
type Cache struct {
	mu    sync.Mutex
	slots map[string]*slot
}

type slot struct {
	turn chan struct{}
	last result
}

// lookUp returns a recent result that began no earlier than notBefore.
func (a Asker) lookUp(ctx context.Context, subject string, notBefore time.Time, fetch func(context.Context) result) result {
	c := a.Cache
	c.mu.Lock()
	if c.slots == nil {
		c.slots = map[string]*slot{}
	}
	s := c.slots[subject]
	if s == nil {
		s = &slot{turn: make(chan struct{}, 1)}
		c.slots[subject] = s
	}
	c.mu.Unlock()

	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return result{}
	}
	if age := time.Since(s.last.began); !s.last.began.Before(notBefore) && (age < freshness || age < lasting && !s.last.missing) {
		return s.last
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	began, everFound := time.Now(), s.last.everFound
	s.last = fetch(ctx)
	s.last.began, s.last.everFound = began, everFound || s.last.fields != nil
	return s.last
}

// account returns the id of the account that the provider works in, or "".
func (a Asker) account(ctx context.Context) string {
	return a.lookUp(ctx, "account", time.Time{}, func(ctx context.Context) result {
		return a.dataSource(ctx, "aws_caller_identity")
	}).fields.Get("account_id")
}

func (a Asker) dataSource(ctx context.Context, name string, arguments ...ledger.Field) result {
	block, err := a.Provider.Schema(ctx, schema.Type{Name: name, Data: true})
	if err != nil {
		return result{}
	}
	config, err := block.Encode(block.Config(arguments...))
	if err != nil {
		return result{}
	}
	response, record, err := a.Provider.Call(ctx, wire.ReadData, wire.DataRequest{Type: name, Config: config}.Encode())
	answer, parseErr := wire.ParseAnswer(wire.ReadData, response)
	switch {
	case err != nil || parseErr != nil:
		return result{}
	case answer.Diagnostics.Failed():
		return result{missing: record().FoundNothing()}
	}
	return decoded(block, answer.Data())
}

// imported reads an object by its ARN, as an import would, and keeps nothing of it.
func (a Asker) imported(ctx context.Context, resourceType string, id arn.ARN) result {
	block, err := a.Provider.Schema(ctx, schema.Type{Name: resourceType})
	if err != nil {
		return result{}
	}
	response, _, err := a.Provider.Call(ctx, wire.Import, wire.ImportRequest(resourceType, id.String()))
	answer, parseErr := wire.ParseAnswer(wire.Import, response)
	object, objectErr := answer.Imported()
	if err != nil || parseErr != nil || objectErr != nil || answer.Diagnostics.Failed() {
		return result{}
	}
	// Before version 6, the provider looks only in its own region.
	sameRegion := strings.EqualFold(decoded(block, object.State).fields.Get("region"), id.Region)

	response, _, err = a.Provider.Call(ctx, wire.Read, wire.ReadRequest{Type: resourceType, Current: object}.Encode())
	read, parseErr := wire.ParseReadResponse(response)
	switch {
	case err != nil || parseErr != nil || read.Diagnostics.Failed() || read.Deferred:
		return result{}
	case read.New.State.IsNull():
		return result{missing: sameRegion}
	}
	return decoded(block, read.New.State)
}

func decoded(block schema.Block, state wire.Value) result {
	value, err := block.Decode(state)
	if err != nil {
		return result{}
	}
	return result{fields: block.Fields(value)}
}
