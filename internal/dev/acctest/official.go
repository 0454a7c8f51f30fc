package acctest

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// absentOfficial answers at the address of hashicorp/aws. Terraform wants every
// provider that a state names to be installed, even if all its resources are
// moving away and it is asked nothing.
type absentOfficial struct{}

func (absentOfficial) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "aws"
}

func (absentOfficial) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (absentOfficial) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (absentOfficial) Resources(context.Context) []func() resource.Resource { return nil }

func (absentOfficial) DataSources(context.Context) []func() datasource.DataSource { return nil }
