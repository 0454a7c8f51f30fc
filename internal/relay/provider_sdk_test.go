//go:build linux || darwin

package relay_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

func serveSDK(name string) {
	resources := map[string]*schema.Resource{}
	for suffix, a := range apis {
		resources[name+suffix] = sdkResource(a)
	}
	plugin.Serve(&plugin.ServeOpts{ProviderAddr: "registry.terraform.io/test/" + name, ProviderFunc: func() *schema.Provider {
		return &schema.Provider{
			Schema:         map[string]*schema.Schema{"region": {Type: schema.TypeString, Optional: true}},
			ResourcesMap:   resources,
			DataSourcesMap: map[string]*schema.Resource{name + "_iam_role": sdkDataSource(apis["_iam_role"])},
			ConfigureContextFunc: func(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
				region := d.Get("region").(string)
				if file, ok := strings.CutPrefix(region, "file:"); ok {
					content, err := os.ReadFile(file)
					return client{region: string(content)}, diag.FromErr(err)
				}
				if region == "hangs" {
					stopped, _ := schema.StopContext(ctx) //nolint:staticcheck // SDKv2 has no other way to hear of Stop.
					_, _ = client{}.send(call{Op: "Configure", Name: region})
					<-stopped.Done()
					return nil, diag.Errorf("gave up on the credentials")
				}
				return client{region: region}, nil
			},
		}
	}})
}

func sdkResource(a api) *schema.Resource {
	attributes := map[string]*schema.Schema{
		"secret": {Type: schema.TypeString, Computed: true, Sensitive: true},
		"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"port": {Type: schema.TypeInt, Required: true},
			"arn":  {Type: schema.TypeString, Computed: true},
		}}},
	}
	for _, name := range slices.Concat(createAttributes, updateAttributes) {
		attributes[name] = &schema.Schema{
			Type: schema.TypeString, Required: name == "name", Optional: name != "name",
			ForceNew: slices.Contains(createAttributes, name), Sensitive: name == "password",
		}
	}
	return &schema.Resource{
		Schema:   attributes,
		Timeouts: &schema.ResourceTimeout{Create: schema.DefaultTimeout(time.Minute)},
		Identity: &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{"name": {Type: schema.TypeString, RequiredForImport: true}}
		}},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.HasChange("note") {
				return d.SetNewComputed("secret")
			}
			return nil
		},
		CreateContext: sdkStep(a, func(c client, d *schema.ResourceData) error {
			_, want := sdkChange(d)
			if err := c.create(want); err != nil {
				return err
			}
			d.SetId(want["name"])
			return sdkUpdate(c, d)
		}),
		ReadContext:   sdkStep(a, sdkRead),
		UpdateContext: sdkStep(a, sdkUpdate),
		DeleteContext: sdkStep(a, func(c client, d *schema.ResourceData) error {
			return c.remove(d.Id())
		}),
	}
}

func sdkDataSource(a api) *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}},
		ReadContext: sdkStep(a, func(c client, d *schema.ResourceData) error {
			object, err := c.get(d.Get("name").(string))
			d.SetId(object["id"])
			return err
		}),
	}
}

func sdkStep(a api, step func(client, *schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) (diags diag.Diagnostics) {
		c, name := meta.(client).in(ctx, a), d.Get("name").(string)
		// SDKv2 cancels the context when it gets the Stop RPC.
		defer context.AfterFunc(ctx, func() { _, _ = c.send(call{Op: "Seen", Name: "stop of " + name}) })()
		for _, text := range errorsIn(step(c, d)) {
			diags = append(diags, diag.Diagnostic{Summary: text})
		}
		return diags
	}
}

func sdkChange(d *schema.ResourceData) (have, want fields) {
	have, want = fields{}, fields{}
	for _, name := range slices.Concat(createAttributes, updateAttributes) {
		before, after := d.GetChange(name)
		have[name], want[name] = before.(string), after.(string)
	}
	return have, want
}

func sdkUpdate(c client, d *schema.ResourceData) error {
	have, want := sdkChange(d)
	if err := c.update(have, want, func(secret string) { _ = d.Set("secret", secret) }); err != nil {
		return err
	}
	object, err := c.get(d.Id())
	if err != nil {
		return err
	}
	return sdkSet(d, object)
}

func sdkRead(c client, d *schema.ResourceData) error {
	object, err := c.send(call{Op: "Get", Name: d.Id()})
	if err != nil {
		return err
	}
	if object == nil {
		d.SetId("")
		return nil
	}
	return sdkSet(d, object)
}

func sdkSet(d *schema.ResourceData, object fields) error {
	for _, name := range readAttributes {
		_ = d.Set(name, object[name])
	}
	if d.Get("secret") == "" {
		_ = d.Set("secret", "")
	}
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	return identity.Set("name", d.Id())
}
