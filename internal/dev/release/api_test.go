package release_test

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var publicPackages = []string{"provider", "retry", "retry/awsretry", "retry/retrytest", "retry/tfretry", "settletest"}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = root, t.Output()
	out, err := cmd.Output()
	check(t, err)
	return strings.Fields(string(out))
}

func parseDir(t *testing.T, fset *token.FileSet, dir string) []*ast.File {
	t.Helper()
	pkg, err := build.ImportDir(filepath.Join(root, dir), 0)
	check(t, err)
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(pkg.Dir, name), nil, 0)
		check(t, err)
		files = append(files, file)
	}
	return files
}

// exportedAPI reads the packages' source, so that the test cache notices an edit.
func exportedAPI(t *testing.T) []string {
	archives := map[string]string{}
	for _, entry := range goList(t, "-deps", "-export", "-f", "{{.ImportPath}}={{urlquery .Export}}", "./provider", "./retry/...", "./settletest") {
		path, escaped, _ := strings.Cut(entry, "=")
		archive, err := url.QueryUnescape(escaped)
		check(t, err)
		archives[path] = archive
	}
	fset := token.NewFileSet()
	config := types.Config{
		IgnoreFuncBodies: true,
		Importer:         importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) }),
	}

	var lines []string
	for _, dir := range publicPackages {
		pkg, err := config.Check(module+"/"+dir, fset, parseDir(t, fset, dir), nil)
		check(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, dir+": "+line)
				}
			}
		}
	}
	return lines
}

func describe(object types.Object) []string {
	qualify := func(other *types.Package) string {
		if other == object.Pkg() {
			return ""
		}
		return other.Name()
	}
	line := types.ObjectString(object, qualify)
	if constant, ok := object.(*types.Const); ok {
		return []string{line + " = " + constant.Val().ExactString()}
	}
	named, ok := object.Type().(*types.Named)
	if !ok || named.Obj() != object {
		return []string{line}
	}

	var lines []string
	if fields, ok := named.Underlying().(*types.Struct); ok {
		line = "type " + types.TypeString(named, qualify) + " struct"
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("%s, %s %s", line, field.Name(), types.TypeString(field.Type(), qualify)))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, types.ObjectString(method.Obj(), qualify))
		}
	}
	return append(lines, line)
}

// jsonFields lists the json tags of a package, with their Go types.
func jsonFields(t *testing.T, dir string) []string {
	t.Helper()
	var fields []string
	for _, file := range parseDir(t, token.NewFileSet(), dir) {
		for node := range ast.Preorder(file) {
			if field, ok := node.(*ast.Field); ok && field.Tag != nil {
				if tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"); tag != "" && tag != "-" {
					fields = append(fields, tag+" "+types.ExprString(field.Type))
				}
			}
		}
	}
	return fields
}

func TestEveryImportablePackageIsInTheSnapshot(t *testing.T) {
	var importable []string
	for _, path := range goList(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...") {
		if !strings.Contains(path, "/internal/") {
			importable = append(importable, strings.TrimPrefix(path, module+"/"))
		}
	}
	if !reflect.DeepEqual(importable, publicPackages) {
		t.Errorf("other modules can import %v, but the snapshot covers %v", importable, publicPackages)
	}
}

func TestBinaryLinksNoTestSupport(t *testing.T) {
	unwanted := []string{
		module + "/internal/dev/", module + "/retry/retrytest", module + "/settletest",
		"github.com/hashicorp/terraform-plugin-sdk", "github.com/hashicorp/terraform-plugin-testing", "pgregory.net/rapid",
	}
	linked := goList(t, "-deps", ".")
	if !slices.Contains(linked, module+"/provider") {
		t.Fatalf("the provider is not among the binary's packages: %v", linked)
	}
	for _, path := range linked {
		for _, prefix := range unwanted {
			if strings.HasPrefix(path, prefix) {
				t.Errorf("the binary links %s", path)
			}
		}
	}
}
