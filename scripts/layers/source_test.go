package layers_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"
)

const module = "gitreview/"

// source is a Go file that is not a test.
type source struct {
	name, dir string
	imports   []string
	syntax    *ast.File
}

// sources reads the module's files, whatever their build constraints.
func sources(t *testing.T) (files []source) {
	top := os.DirFS("../..")
	err := fs.WalkDir(top, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "testdata" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		data, err := fs.ReadFile(top, name)
		if err != nil {
			return err
		}
		f := source{name: name, dir: path.Dir(name)}
		if f.syntax, err = parser.ParseFile(token.NewFileSet(), name, data, parser.SkipObjectResolution); err != nil {
			return err
		}
		for _, spec := range f.syntax.Imports {
			f.imports = append(f.imports, text(spec.Path))
		}
		files = append(files, f)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// selectors lists each use of the form package.Name.
func (f source) selectors() (names []string) {
	for node := range ast.Preorder(f.syntax) {
		if name := selector(node); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func selector(node ast.Node) string {
	if s, ok := node.(*ast.SelectorExpr); ok {
		if left, ok := s.X.(*ast.Ident); ok {
			return left.Name + "." + s.Sel.Name
		}
	}
	return ""
}

// text returns the value of a string literal, and "" for anything else.
func text(expr ast.Expr) (value string) {
	if literal, ok := expr.(*ast.BasicLit); ok {
		value, _ = strconv.Unquote(literal.Value)
	}
	return value
}
