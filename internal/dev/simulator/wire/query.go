package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
)

// DecodeQuery fills in from an awsQuery or ec2Query form.
func DecodeQuery(form url.Values, in any) error {
	root := &node{}
	for key := range form {
		n := root
		for part := range strings.SplitSeq(key, ".") {
			if part != "member" && part != "entry" {
				n = n.child(part)
			}
		}
		n.text = form.Get(key)
	}
	root.sort()
	return root.assign(reflect.ValueOf(in).Elem())
}

// sort puts list indexes in numeric order.
func (n *node) sort() {
	slices.SortFunc(n.children, func(a, b *node) int {
		return cmp.Or(cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
	})
	for _, c := range n.children {
		c.sort()
	}
}

// EncodeQuery returns the awsQuery reply to an operation.
func EncodeQuery(operation, requestID string, out any) []byte {
	e := xmlEncoder{item: func(_, _ reflect.Type) string { return "member" }}
	fmt.Fprintf(&e, "<%sResponse>", operation)
	e.element(operation+"Result", reflect.ValueOf(out), nil)
	fmt.Fprintf(&e, "<ResponseMetadata><RequestId>%s</RequestId></ResponseMetadata></%sResponse>", requestID, operation)
	return e.Bytes()
}

// EncodeXMLError returns the error document of awsQuery and restXml.
func EncodeXMLError(status int, code, message, requestID string) []byte {
	party := "Sender"
	if status >= 500 {
		party = "Receiver"
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "<ErrorResponse><Error><Type>%s</Type><Code>%s</Code><Message>%s</Message></Error><RequestId>%s</RequestId></ErrorResponse>",
		party, Escape(code), Escape(message), requestID)
	return b.Bytes()
}

// EncodeEC2Error returns the error document of ec2Query.
func EncodeEC2Error(code, message, requestID string) []byte {
	return fmt.Appendf(nil, "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors><RequestID>%s</RequestID></Response>",
		Escape(code), Escape(message), requestID)
}
