// Reads lines of JSON, each [file name, [text, ...]], and answers each with a list: a hash of every text's syntax tree,
// or null for one that Go's parser refuses.
package main

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"reflect"
)

func describe(value reflect.Value, out io.Writer) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		if value.IsNil() {
			fmt.Fprint(out, "nil ")
		} else if group, ok := value.Interface().(*ast.ParenExpr); ok {
			describe(reflect.ValueOf(group.X), out)
		} else {
			describe(value.Elem(), out)
		}
	case reflect.Slice:
		fmt.Fprint(out, "[")
		for index := range value.Len() {
			if _, isEmpty := value.Index(index).Interface().(*ast.EmptyStmt); !isEmpty {
				describe(value.Index(index), out)
			}
		}
		fmt.Fprint(out, "]")
	case reflect.Struct:
		fmt.Fprint(out, value.Type().Name(), "{")
		for index := range value.NumField() {
			name := value.Type().Field(index).Name
			if position, ok := value.Field(index).Interface().(token.Pos); !ok {
				describe(value.Field(index), out)
			} else if name == "Ellipsis" || name == "Assign" { // These say whether the token is there.
				fmt.Fprint(out, position.IsValid())
			}
		}
		fmt.Fprint(out, "}")
	default:
		fmt.Fprintf(out, "%#v ", value.Interface())
	}
}

func meaning(name, text string) any {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	digest := sha1.New()
	describe(reflect.ValueOf(file), digest)
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var name string
	var texts []string
	for in.Decode(&[]any{&name, &texts}) == nil {
		var meanings []any
		for _, text := range texts {
			meanings = append(meanings, meaning(name, text))
		}
		out.Encode(meanings)
	}
}
