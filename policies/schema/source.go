package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
)

// A source is what reflection cannot tell about the types of a Go file.
type source struct {
	comments  map[string]string // by "Type" or "Type.Field"
	constants map[string][]any  // the values of each string type
}

func readSource(path string) (source, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		return source{}, err
	}
	src := source{comments: map[string]string{}, constants: map[string][]any{}}
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				src.addType(spec, decl.Doc)
			case *ast.ValueSpec:
				src.addConstant(spec)
			}
		}
	}
	return src, nil
}

func (src source) addType(spec *ast.TypeSpec, doc *ast.CommentGroup) {
	src.comments[spec.Name.Name] = oneLine(doc.Text())
	if object, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range object.Fields.List {
			src.comments[spec.Name.Name+"."+field.Names[0].Name] = oneLine(field.Doc.Text() + field.Comment.Text())
		}
	}
}

func (src source) addConstant(spec *ast.ValueSpec) {
	typ, typed := spec.Type.(*ast.Ident)
	if !typed || len(spec.Values) != 1 {
		return
	}
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
		src.constants[typ.Name] = append(src.constants[typ.Name], strings.Trim(literal.Value, `"`))
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
