// Package apidomain holds what the two API Gateway domain name resources share. The two APIs are views of
// the same objects, with the same statuses and the same quota of one write in 30 seconds. Because of that
// quota, a read is used in place of a write wherever one can give the answer.
package apidomain

import (
	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
)

// ARN returns the ARN of a public domain name, for a reply that lacks it.
func ARN(call resourcekit.Call, name string) string {
	return arn.ARN{Partition: call.Clients.Partition(), Service: "apigateway", Region: call.Region, Resource: "/domainnames/" + name}.String()
}
