package change

import (
	"bytes"
	"context"
	"crypto/sha256"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lookup"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// plans holds what only the plan of an update carries: the prior private data and
// identity, and the configuration after ignore_changes. The CLI plans each change
// once more just before it applies it, even from a saved plan.
type plans struct {
	mu      sync.Mutex
	updates map[planKey][]notedPlan
}

type planKey struct {
	resourceType string
	prior        [sha256.Size]byte
}

type notedPlan struct {
	request wire.PlanRequest
	planned wire.Value
}

func (p *plans) add(plan notedPlan) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.updates == nil {
		p.updates = map[planKey][]notedPlan{}
	}
	key := planKey{plan.request.Type, sha256.Sum256(plan.request.Prior.State)}
	p.updates[key] = append(p.updates[key], plan)
}

func (p *plans) of(request wire.ApplyRequest) []notedPlan {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.updates[planKey{request.Type, sha256.Sum256(request.Prior)}]
}

// notePlan keeps a plan that is for an update, or for an object that a lookup may ask about.
func (s *Session) notePlan(ctx context.Context, request, response []byte) {
	asked, askedErr := wire.ParsePlanRequest(request)
	answer, err := wire.ParsePlanResponse(response)
	after := answer.Planned.State
	if askedErr != nil || err != nil || after.IsNull() || bytes.Equal(after, asked.Prior.State) {
		return
	}
	phase := retry.Create
	if !asked.Prior.State.IsNull() {
		phase = retry.Update
		s.plans.add(notedPlan{asked, after})
	}
	if !lookup.Watches(asked.Type) {
		return
	}
	change := planned.Change{Type: asked.Type, Phase: phase}
	if block, err := s.resourceSchema(ctx, asked.Type); err == nil {
		before, _ := block.Decode(asked.Prior.State)
		if value, err := block.Decode(after); err == nil && value.RawEquals(before) {
			return
		} else if err == nil {
			change.Fields = block.Fields(value)
		}
	}
	s.Planned.Add(change)
}
