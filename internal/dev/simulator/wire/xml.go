package wire

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"
)

// itemNames holds the CloudFront lists whose items are not named after their Go type,
// by the struct that holds the list.
var itemNames = map[string]string{
	"ActiveTrustedKeyGroups":      "KeyGroup",
	"Aliases":                     "CNAME",
	"CookieNames":                 "Name",
	"GeoRestriction":              "Location",
	"Headers":                     "Name",
	"KeyPairIds":                  "KeyPairId",
	"QueryStringCacheKeys":        "Name",
	"StagingDistributionDnsNames": "DnsName",
	"StatusCodes":                 "StatusCode",
	"TenantConfig":                "member",
	"TrustedKeyGroups":            "KeyGroup",
	"TrustedSigners":              "AwsAccountNumber",
}

// DecodeXML fills the field of in that the root element of a restXml body names.
func DecodeXML(body []byte, in any) error {
	stack := []*node{{}}
	for decoder := xml.NewDecoder(bytes.NewReader(body)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return stack[0].assign(reflect.ValueOf(in).Elem())
		}
		if err != nil {
			return err
		}
		top := stack[len(stack)-1]
		switch token := token.(type) {
		case xml.StartElement:
			n := &node{name: token.Name.Local}
			top.children = append(top.children, n)
			stack = append(stack, n)
		case xml.EndElement:
			stack = stack[:len(stack)-1]
		case xml.CharData:
			top.text += string(token)
		}
	}
}

// EncodeXML returns the body of a restXml reply. The string fields of out, such as ETag, go to header.
func EncodeXML(out any, header http.Header) []byte {
	e := xmlEncoder{item: func(holder, item reflect.Type) string {
		if name, ok := itemNames[holder.Name()]; ok {
			return name
		}
		return item.Name()
	}}
	for name, field := range members(reflect.ValueOf(out).Elem()) {
		if field = reflect.Indirect(field); field.Kind() == reflect.String {
			header.Set(name, field.String())
		} else {
			e.element(name, field, nil)
		}
	}
	return e.Bytes()
}

// Escape returns text as XML character data.
func Escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder never fails
	return b.String()
}

type xmlEncoder struct {
	bytes.Buffer
	item func(holder, item reflect.Type) string
}

func (e *xmlEncoder) element(name string, v reflect.Value, holder reflect.Type) {
	v = reflect.Indirect(v)
	e.WriteString("<" + name + ">")
	switch v.Kind() {
	case reflect.Struct:
		if t, ok := reflect.TypeAssert[time.Time](v); ok {
			e.WriteString(t.UTC().Format(isoMillis))
			break
		}
		for name, field := range members(v) {
			e.element(name, field, v.Type())
		}
	case reflect.Slice:
		for i := range v.Len() {
			e.element(e.item(holder, v.Type().Elem()), v.Index(i), holder)
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			e.WriteString("<entry>")
			e.element("key", key, holder)
			e.element("value", v.MapIndex(key), holder)
			e.WriteString("</entry>")
		}
	default:
		e.WriteString(Escape(fmt.Sprint(v)))
	}
	e.WriteString("</" + name + ">")
}
