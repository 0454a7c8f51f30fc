package elbv2

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// attributeFields declares the listener's attributes. Each argument is named after its key in AWS.
func attributeFields() []field.Field[listener] {
	const idleTimeout, serverHeader = "tcp.idle_timeout.seconds", "routing.http.response.server.enabled"
	https := speaks(types.ProtocolEnumHttps)
	http := speaks(types.ProtocolEnumHttp, types.ProtocolEnumHttps)

	fields := []field.Field[listener]{
		field.IntFunc(argumentName(idleTimeout), "How many seconds a connection to a TCP or Gateway listener may be idle.",
			getAttribute(idleTimeout, func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) }),
			setAttribute(idleTimeout, func(n int64) string { return strconv.FormatInt(n, 10) }),
		).Between(60, 6000).Computed().ChangesWith("protocol").OnlyWhen(speaks(types.ProtocolEnumTcp, types.ProtocolEnumGeneve)),
		field.BoolFunc(argumentName(serverHeader), "Whether responses of an HTTP or HTTPS listener have a `Server` header.",
			getAttribute(serverHeader, strconv.ParseBool), setAttribute(serverHeader, strconv.FormatBool),
		).Computed().ChangesWith("protocol").OnlyWhen(http),
	}
	text := func(key, description string, applies func(*listener) bool) {
		fields = append(fields, field.StringFunc(argumentName(key), description,
			getAttribute(key, func(s string) (string, error) { return s, nil }),
			setAttribute(key, func(s string) string { return s }),
		).Computed().KeepEmpty().ChangesWith("protocol").OnlyWhen(applies))
	}
	for _, header := range []string{
		"X-Amzn-Mtls-Clientcert", "X-Amzn-Mtls-Clientcert-Issuer", "X-Amzn-Mtls-Clientcert-Leaf",
		"X-Amzn-Mtls-Clientcert-Serial-Number", "X-Amzn-Mtls-Clientcert-Subject", "X-Amzn-Mtls-Clientcert-Validity",
		"X-Amzn-Tls-Cipher-Suite", "X-Amzn-Tls-Version",
	} {
		text("routing.http.request."+headerKey(header)+".header_name",
			"Another name for the `"+header+"` header that an HTTPS listener sends to targets. `\"\"` restores it.", https)
	}
	for _, header := range []string{
		"Access-Control-Allow-Credentials", "Access-Control-Allow-Headers", "Access-Control-Allow-Methods",
		"Access-Control-Allow-Origin", "Access-Control-Expose-Headers", "Access-Control-Max-Age",
		"Content-Security-Policy", "Strict-Transport-Security", "X-Content-Type-Options", "X-Frame-Options",
	} {
		text("routing.http.response."+headerKey(header)+".header_value",
			"The `"+header+"` header that an HTTP or HTTPS listener adds to responses. `\"\"` removes it.", http)
	}
	return fields
}

func argumentName(key string) string { return strings.ReplaceAll(key, ".", "_") }

func headerKey(header string) string { return strings.ToLower(strings.ReplaceAll(header, "-", "_")) }

func getAttribute[V any](key string, parse func(string) (V, error)) func(*listener) *V {
	return func(l *listener) *V {
		text, ok := l.attributes[key]
		if value, err := parse(text); ok && err == nil {
			return &value
		}
		return nil
	}
}

func setAttribute[V any](key string, format func(V) string) func(*listener, *V) {
	return func(l *listener, value *V) {
		if value == nil {
			return
		}
		if l.attributes == nil {
			l.attributes = map[string]string{}
		}
		l.attributes[key] = format(*value)
	}
}

// changedAttributes returns the attributes of next that differ from those of prior.
func changedAttributes(prior, next map[string]string) []types.ListenerAttribute {
	var changed []types.ListenerAttribute
	for _, key := range slices.Sorted(maps.Keys(next)) {
		if next[key] != prior[key] {
			changed = append(changed, types.ListenerAttribute{Key: aws.String(key), Value: aws.String(next[key])})
		}
	}
	return changed
}
