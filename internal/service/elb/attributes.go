package elb

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

const (
	desyncKey              = "elb.http.desyncmitigationmode"
	defaultDrainingTimeout = 300
)

type attributes struct {
	accessLog                    *types.AccessLog
	crossZone, draining          *bool
	idleTimeout, drainingTimeout *int32
	desyncMode                   *string
}

func attributeFields() []field.Field[attributes] {
	type log = types.AccessLog
	return []field.Field[attributes]{
		field.Bool("cross_zone_load_balancing", "Whether each node sends traffic to instances in every zone.",
			func(a *attributes) **bool { return &a.crossZone }).Default(true),
		field.Int("idle_timeout", "Seconds that a connection may stay idle.",
			func(a *attributes) **int32 { return &a.idleTimeout }).Default(60).Between(1, 4000),
		field.Bool("connection_draining", "Whether requests in flight may finish on an instance that is leaving.",
			func(a *attributes) **bool { return &a.draining }).Default(false),
		field.Int("connection_draining_timeout", "Seconds that those requests are given.",
			func(a *attributes) **int32 { return &a.drainingTimeout }).Default(defaultDrainingTimeout),
		field.String("desync_mitigation_mode", "How to treat requests that could be used for HTTP desync attacks.",
			func(a *attributes) **string { return &a.desyncMode }).Default("defensive").OneOf("monitor", "defensive", "strictest"),
		field.Block("access_logs", "Where to write access logs. Without this block, they are turned off.",
			func(a *attributes) **log { return &a.accessLog },
			field.String("bucket", "The S3 bucket to write to.", func(l *log) **string { return &l.S3BucketName }).Required(),
			field.String("bucket_prefix", "The start of each log's key.", func(l *log) **string { return &l.S3BucketPrefix }),
			field.Int("interval", "Minutes between logs: 5 or 60.", func(l *log) **int32 { return &l.EmitInterval }).Default(60).Validate(validInterval),
			field.BoolFunc("enabled", "Whether logs are written.",
				func(l *log) *bool { return &l.Enabled }, func(l *log, on *bool) { l.Enabled = aws.ToBool(on) }).Default(true),
		).AbsentWhen(func(l *log) bool { return !l.Enabled }),
	}
}

func validInterval(minutes int32) error {
	if minutes != 5 && minutes != 60 {
		return fmt.Errorf("must be 5 or 60, not %d", minutes)
	}
	return nil
}

// request sets every attribute. AWS keeps the parts of an access log that a request omits.
func (a attributes) request() *types.LoadBalancerAttributes {
	var log types.AccessLog
	if a.accessLog != nil {
		log = *a.accessLog
		log.S3BucketPrefix = cmp.Or(log.S3BucketPrefix, new(""))
	}
	draining := types.ConnectionDraining{Enabled: aws.ToBool(a.draining)}
	if draining.Enabled {
		draining.Timeout = a.drainingTimeout
	}
	return &types.LoadBalancerAttributes{
		AccessLog:              &log,
		AdditionalAttributes:   []types.AdditionalAttribute{{Key: new(desyncKey), Value: a.desyncMode}},
		ConnectionDraining:     &draining,
		ConnectionSettings:     &types.ConnectionSettings{IdleTimeout: a.idleTimeout},
		CrossZoneLoadBalancing: &types.CrossZoneLoadBalancing{Enabled: aws.ToBool(a.crossZone)},
	}
}

func attributesFrom(reply *types.LoadBalancerAttributes) attributes {
	draining := field.Ensure(&reply.ConnectionDraining)
	a := attributes{
		accessLog:   reply.AccessLog,
		crossZone:   &field.Ensure(&reply.CrossZoneLoadBalancing).Enabled,
		idleTimeout: field.Ensure(&reply.ConnectionSettings).IdleTimeout,
		draining:    &draining.Enabled, drainingTimeout: draining.Timeout,
	}
	for _, extra := range reply.AdditionalAttributes {
		if aws.ToString(extra.Key) == desyncKey {
			a.desyncMode = extra.Value
		}
	}
	return a
}

func (e *editor) setAttributes(ctx context.Context) error {
	want, have := e.want.attributes, e.have.attributes
	if !aws.ToBool(want.draining) && aws.ToInt32(want.drainingTimeout) != aws.ToInt32(have.drainingTimeout) {
		// AWS takes a timeout only while draining is on.
		briefly := want
		briefly.draining = new(true)
		if err := e.modifyAttributes(ctx, briefly); err != nil {
			return err
		}
	}
	return e.modifyAttributes(ctx, want)
}

func (e *editor) modifyAttributes(ctx context.Context, a attributes) error {
	_, err := e.client.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{LoadBalancerName: e.name, LoadBalancerAttributes: a.request()})
	if err == nil {
		e.have.attributes = a
	}
	return err
}
