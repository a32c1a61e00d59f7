package api

import (
	"reflect"

	"orghub/core/graph"
	"orghub/core/op"
)

type object = map[string]any

// shared are the types that many operations mention, so the document names them.
var shared = []reflect.Type{reflect.TypeFor[graph.Entity](), reflect.TypeFor[graph.Change](), reflect.TypeFor[ErrorReply]()}

// OpenAPI describes the catalog as an OpenAPI 3.1 document.
func OpenAPI(cat *op.Catalog, version string) map[string]any {
	refs := map[reflect.Type]string{}
	for _, t := range shared {
		refs[t] = "#/components/schemas/" + t.Name()
	}
	schemas := object{}
	for _, t := range shared {
		schemas[t.Name()] = op.Schema(t, refs)
	}
	content := func(t reflect.Type) object {
		return object{"application/json": object{"schema": op.Schema(t, refs)}}
	}

	paths := object{}
	for _, entry := range cat.Entries() {
		post := object{
			"operationId": entry.Name,
			"summary":     entry.Summary,
			"requestBody": object{"content": content(entry.In)},
			"responses": object{
				"200":     object{"description": "It succeeded. A write is on disk.", "content": content(entry.Out)},
				"default": object{"description": "It failed.", "content": content(reflect.TypeFor[*ErrorReply]())},
			},
			"security":     []object{{"token": entry.Needs}},
			"x-owner-only": entry.OwnerOnly != "",
		}
		if entry.Writes {
			post["parameters"] = []object{{
				"name": "Idempotency-Key", "in": "header", "schema": object{"type": "string", "maxLength": 255},
				"description": "For 7 days, repeating the call with this key returns the first result and changes nothing.",
			}}
		}
		paths[OperationsPath+entry.Name] = object{"post": post}
	}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "orghub", "version": version},
		"paths":   paths,
		"components": object{
			"schemas":         schemas,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}
}
