package resourcekit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func (r *managed[T]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	diags := &resp.Diagnostics
	config, planned := valueOf(req.Config.Raw, shape.Null(), diags), valueOf(req.Plan.Raw, shape.Pending(), diags)
	if diags.HasError() {
		return
	}
	err := r.create(ctx, config, planned, func(state shape.Value) {
		resp.State.Raw = state.ToTerraform(r.tfType)
		r.setIdentity(resp.Identity, state, true)
	})
	if err != nil {
		diags.Append(r.concealedFailure("create", planned, err, config))
	}
}

func (r *managed[T]) create(ctx context.Context, config, planned shape.Value, save func(shape.Value)) error {
	call, err := r.call(planned)
	if err != nil {
		return err
	}
	wanted := r.fields.Decode(r.fields.Wanted(planned, config))
	c := &Creation[T]{Call: call, New: &wanted.object, Tags: r.initialTags(wanted.tags)}
	complete := func(object *T) {
		c.ID = cmp.Or(r.def.ID(object), c.ID)
		made := &record[T]{object: *object, id: c.ID, region: c.Region, tagsAll: r.provider.Tags.Visible(c.Tags)}
		save(r.fields.Complete(planned, r.fields.Encode(made)))
	}
	c.created = func() { complete(c.New) }
	c.exists = func(importID string) error {
		if !r.def.Global && c.Region != c.Clients.Region() {
			importID += "@" + c.Region
		}
		return &existsError{noun: r.def.Noun, typeName: typePrefix + r.def.Name, importID: importID}
	}
	if err := r.def.Create(ctx, c); err != nil {
		return err
	}
	c.Created()
	remote, err := r.readBack(ctx, c.Call, c.New)
	if err == nil {
		complete(remote)
	}
	return err
}

func (r *managed[T]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	prior := valueOf(req.State.Raw, shape.Null(), diags)
	importing := importStage(ctx, req.Private, diags) == stageUnread
	if diags.HasError() {
		return
	}
	// The identity names the account even if no ARN in the state does.
	if req.Identity != nil {
		if err := r.checkAccount(valueOf(req.Identity.Raw, shape.Null(), diags).Get(attrAccount).Text()); err != nil {
			diags.Append(r.failure("read", prior, err))
			return
		}
	}
	// The framework wants an identity even for an object that is gone.
	r.setIdentity(resp.Identity, prior, false)
	if r.provider.Clients == nil && !importing {
		diags.AddWarning("Not refreshed: "+r.def.Noun+" "+prior.Get(attrID).Text(),
			"The provider's configuration depends on values that are not known yet, so this plan rests on the last known state.")
		return
	}
	remote, err := r.read(ctx, prior, importing)
	switch {
	case r.gone(err) && importing:
		diags.AddError("Cannot import non-existent remote object",
			fmt.Sprintf("AWS has no %s %s in this account and region.", r.def.Noun, prior.Get(attrID).Text()))
	case r.gone(err):
		tflog.Info(ctx, "The object no longer exists, and leaves the state")
		resp.State.RemoveResource(ctx)
	case err != nil:
		diags.Append(r.failure("read", prior, err))
	default:
		if importing {
			prior = shape.Null()
			diags.Append(resp.Private.SetKey(ctx, importKey, []byte(stageRead))...)
		}
		state := r.fields.Refresh(prior, remote)
		resp.State.Raw = state.ToTerraform(r.tfType)
		r.setIdentity(resp.Identity, state, importing || r.def.Renamable)
	}
}

func (r *managed[T]) read(ctx context.Context, prior shape.Value, importing bool) (shape.Value, error) {
	call, err := r.callExisting(prior)
	if err != nil {
		return shape.Null(), err
	}
	known := r.fields.Decode(prior)
	object, err := r.def.Read(ctx, call, &known.object)
	if err != nil {
		return shape.Null(), err
	}
	if importing {
		call.ID = cmp.Or(r.def.ID(object), call.ID)
	}
	remote := &record[T]{object: *object, id: call.ID, region: call.Region}
	if r.def.Tags != nil {
		found, err := r.def.Tags.List(ctx, call, object)
		if err != nil {
			return shape.Null(), err
		}
		remote.tags, remote.tagsAll = r.provider.Tags.Own(found, known.tags, known.tagsAll), r.provider.Tags.Visible(found)
	}
	return r.fields.Encode(remote), nil
}

func (r *managed[T]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	diags := &resp.Diagnostics
	config, prior := valueOf(req.Config.Raw, shape.Null(), diags), valueOf(req.State.Raw, shape.Null(), diags)
	planned := valueOf(req.Plan.Raw, shape.Pending(), diags)
	if importStage(ctx, req.Private, diags) != "" {
		prior, _ = r.fields.AssumeSecrets(prior, config)
	}
	if diags.HasError() {
		return
	}
	err := r.update(ctx, config, prior, planned, func(state shape.Value) {
		resp.State.Raw = state.ToTerraform(r.tfType)
		r.setIdentity(resp.Identity, state, r.def.Renamable)
		diags.Append(resp.Private.SetKey(ctx, importKey, nil)...)
	})
	if err != nil {
		diags.Append(r.concealedFailure("update", planned, err, config, prior))
	}
}

// update saves after each step that succeeds, so that the state is true wherever it stops.
func (r *managed[T]) update(ctx context.Context, config, prior, planned shape.Value, save func(shape.Value)) error {
	prior = prior.With(attrRegion, prior.Get(attrRegion).Or(planned.Get(attrRegion)))
	call, err := r.callExisting(prior)
	if err != nil {
		return err
	}
	if prior, err = r.readNewlyManaged(ctx, call, prior, planned); err != nil {
		return err
	}
	old, wanted := r.fields.Decode(prior), r.fields.Decode(r.fields.Wanted(planned, config))
	change := &Change[T]{Call: call, comparison: comparison{r.fields.Object, prior, planned}, Old: &old.object, New: &wanted.object}
	interim := r.fields.Complete(planned, prior)
	change.applied = func() {
		save(interim.With(attrTags, prior.Get(attrTags)).With(attrTagsAll, prior.Get(attrTagsAll)))
	}
	if change.ChangedExcept() {
		if r.def.Update == nil {
			return errors.New("it cannot be changed in place; replace it with terraform apply -replace")
		}
		if err := r.def.Update(ctx, change); err != nil {
			if change.partial {
				save(r.fields.Refresh(prior, r.fields.Encode(old)))
			}
			return err
		}
	}

	interim = r.written(change, interim)
	if r.def.Tags != nil && change.Changed(attrTags, attrTagsAll) {
		change.Applied()
		settings := r.provider.Tags
		if diff := tags.Compare(settings.Visible(old.tagsAll), settings.Visible(settings.Merge(wanted.tags))); !diff.Empty() {
			if err := r.def.Tags.Update(ctx, call, &r.fields.Decode(interim).object, diff); err != nil {
				return err
			}
		}
	}
	save(interim)
	if planned.IsWhollyKnown() {
		return nil
	}
	remote, err := r.readBack(ctx, call, &r.fields.Decode(interim).object)
	if err == nil {
		wanted.object = *remote
		save(r.fields.Complete(planned, r.fields.Encode(wanted)))
	}
	return err
}

// readNewlyManaged reads the object if the update starts to manage a block that was left to AWS.
func (r *managed[T]) readNewlyManaged(ctx context.Context, call Call, prior, planned shape.Value) (_ shape.Value, err error) {
	revealed := r.fields.Reveal(prior, planned, sync.OnceValue(func() shape.Value {
		var remote *T
		if remote, err = r.def.Read(ctx, call, &r.fields.Decode(prior).object); err != nil {
			return shape.Null()
		}
		return r.fields.Encode(&record[T]{object: *remote})
	}))
	return revealed, err
}

// written returns the state after Update: the plan, then whatever Update wrote into New where the plan was
// unknown, then the old values. A new name must be saved before anything else can fail.
func (r *managed[T]) written(change *Change[T], interim shape.Value) shape.Value {
	written := r.fields.Encode(&record[T]{object: *change.New})
	for _, s := range r.fields.Fields {
		if value := written.Get(s.Name); !change.next.Get(s.Name).IsKnown() && !value.IsZero() {
			interim = r.fields.Complete(interim.With(s.Name, shape.Pending()), written)
		}
	}
	return interim
}

func (r *managed[T]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := valueOf(req.State.Raw, shape.Null(), &resp.Diagnostics)
	if r.def.Delete == nil || resp.Diagnostics.HasError() {
		return
	}
	call, err := r.callExisting(prior)
	if err == nil {
		err = r.def.Delete(ctx, call, &r.fields.Decode(prior).object)
	}
	if err != nil && !r.gone(err) {
		resp.Diagnostics.Append(r.concealedFailure("delete", prior, err, prior))
	}
}
