package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
)

const (
	cloud = "cloud" // in the CLI's working directory
	lag   = 4 * time.Second
)

// object is a resource type whose objects are empty files.
type object struct {
	kind      string
	needsRole bool
}

func file(kind, name string) string { return filepath.Join(cloud, kind+"-"+url.PathEscape(name)) }

func (o object) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "toy_" + o.kind
}

func (o object) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	fixed := schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}}
	resp.Schema.Attributes = map[string]schema.Attribute{"name": fixed}
	if o.needsRole {
		resp.Schema.Attributes["role"] = fixed
	}
}

func (o object) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var name, role string
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("name"), &name)...)
	if o.needsRole {
		resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("role"), &role)...)
		if info, err := os.Stat(file("role", role)); err != nil || time.Since(info.ModTime()) < lag {
			resp.Diagnostics.AddError("creating "+o.kind, fmt.Sprintf("role %q does not exist", role))
		}
	}
	if resp.Diagnostics.HasError() {
		return
	}
	made, err := os.OpenFile(file(o.kind, name), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		resp.State.Raw, err = req.Plan.Raw, made.Close()
	}
	report(&resp.Diagnostics, "creating "+o.kind, err)
}

func (object) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

// Update is never called, since every change replaces the object.
func (object) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (o object) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var name string
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("name"), &name)...)
	report(&resp.Diagnostics, "deleting "+o.kind, os.Remove(file(o.kind, name)))
}

func report(diagnostics *diag.Diagnostics, doing string, err error) {
	if err != nil {
		diagnostics.AddError(doing, err.Error())
	}
}
