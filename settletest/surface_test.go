package settletest_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/settletest"
)

func keepsMethods[S any](t *testing.T, wrap func(testing.TB, map[string]func() (S, error), ...retry.Rule) map[string]func() (S, error), servers ...S) {
	t.Helper()
	methods := func(server S) (names []string) {
		for method := range reflect.TypeOf(server).Methods() {
			names = append(names, method.Name)
		}
		return names
	}
	for _, server := range servers {
		wrapped, err := wrap(t, map[string]func() (S, error){"p": func() (S, error) { return server, nil }})["p"]()
		if err != nil || !slices.Equal(methods(wrapped), methods(server)) {
			t.Errorf("%T is wrapped with methods %v, error %v", server, methods(wrapped), err)
		}
	}
	if _, err := wrap(t, map[string]func() (S, error){"p": func() (none S, _ error) { return none, io.EOF }})["p"](); !errors.Is(err, io.EOF) {
		t.Errorf("a factory's error came back as %v", err)
	}
}

func TestKeepsOptionalInterfaces(t *testing.T) {
	type (
		base5    = tfprotov5.ProviderServer
		lists5   = tfprotov5.ListResourceServer
		actions5 = tfprotov5.ActionServer
		base     = tfprotov6.ProviderServer
		lists    = tfprotov6.ListResourceServer
		actions  = tfprotov6.ActionServer
		stores   = tfprotov6.StateStoreServer

		withLists5 struct {
			base5
			lists5
		}
		withLists struct {
			base
			lists
		}
		withActions struct {
			base
			actions
		}
		withBoth struct {
			withLists
			actions
		}
	)
	keepsMethods[base5](t, settletest.ProtoV5, struct{ base5 }{}, withLists5{}, struct {
		base5
		actions5
	}{}, struct {
		withLists5
		actions5
	}{})
	keepsMethods[base](t, settletest.ProtoV6, struct{ base }{}, withLists{}, withActions{}, withBoth{}, struct {
		base
		stores
	}{}, struct {
		withLists
		stores
	}{}, struct {
		withActions
		stores
	}{}, struct {
		withBoth
		stores
	}{})
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}

// An upgrade of terraform-plugin-go can add an optional interface, which the wrappers would hide.
func TestKnowsEveryOptionalInterface(t *testing.T) {
	for protocol, want := range map[string][]string{
		"tfprotov5": {"Actions", "ListResource"},
		"tfprotov6": {"Actions", "ListResource", "StateStores"},
	} {
		dir := strings.Join(goList(t, "-f", "{{.Dir}}", "github.com/hashicorp/terraform-plugin-go/"+protocol), " ")
		files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		var got []string
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range regexp.MustCompile(`(?m)^type \w+ServerWith(\w+) interface`).FindAllSubmatch(source, -1) {
				got = append(got, string(m[1]))
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s has the optional interfaces %v, and the wrapper forwards %v", protocol, got, want)
		}
	}
}

func TestLinksNoServiceClientOrSDK(t *testing.T) {
	unwanted := regexp.MustCompile(`aws-sdk-go-v2/service/|terraform-plugin-(sdk|testing|framework)`)
	for _, path := range goList(t, "-deps", "-test", ".") {
		if unwanted.MatchString(path) {
			t.Errorf("links %s", path)
		}
	}
}
