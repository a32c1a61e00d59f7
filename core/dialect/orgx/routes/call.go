package routes

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"
	"regexp"
	"strings"

	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
)

// A call is one request's way to the catalog.
type call struct {
	*server
	w      http.ResponseWriter
	r      *http.Request
	status int

	caller op.Caller
	in     op.InWorkspace
	args   values
	known  map[string]*graph.Entity // what get has read
}

type values = map[string]jsontext.Value

// begin finds who is calling, in which workspace and with which arguments.
func (c *call) begin() (err error) {
	if c.caller, err = c.identify(); err != nil {
		return err
	}
	body, err := dialect.ReadBody(c.w, c.r)
	if err != nil {
		return err
	}
	if err := c.readArgs(body); err != nil {
		return err
	}
	if workspace, named := c.args["workspace_id"]; named && json.Unmarshal(workspace, &c.in.WorkspaceID) != nil {
		return fault.Invalid("workspace_id", "must be a string")
	}
	delete(c.args, "workspace_id")
	return nil
}

// readArgs takes the body and the query alike, as the plugin does.
func (c *call) readArgs(body []byte) error {
	given, err := op.Decode[values](body)
	if err != nil {
		return err
	}
	c.args = values{}
	for name, value := range given {
		if err := c.set(name, value); err != nil {
			return err
		}
	}
	query := c.r.URL.Query()
	query["workspace_id"] = append(query["workspace_id"], c.r.Header.Values("X-Orgx-Workspace-Id")...)
	for name, texts := range query {
		for _, text := range texts {
			value, err := jsontext.AppendQuote(nil, text)
			if err != nil {
				return fault.New(fault.InvalidInput, "the query is not UTF-8; percent-encode it as that")
			}
			if text == "" {
				continue
			}
			if err := c.set(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

var camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// set keeps an argument under its name in snake case, and refuses spellings that disagree.
func (c *call) set(name string, value jsontext.Value) error {
	name = strings.ToLower(camelHump.ReplaceAllString(name, "${1}_$2"))
	spellings := "in camel or snake case, in the query or the body"
	if name == "workspace_id" || name == "command_center_id" || name == "project_id" {
		if value.Kind() == 'n' || string(value) == `""` {
			return nil
		}
		name, spellings = "workspace_id", "as itself, command_center_id, project_id or the header X-OrgX-Workspace-Id"
	}
	if earlier, ok := c.args[name]; ok && string(earlier) != string(value) {
		return fault.Invalid(graph.Clip(name, 60), "is given twice with different values (%s); give one", spellings)
	}
	c.args[name] = value
	return nil
}

// open is embedded in arguments that may hold more than they name. Any others
// refuse an unknown one, which might have been a limit or a dry run.
type open struct {
	Others values `json:",embed"`
}

// with gives a route its arguments, checked by the rules of their tags and without the hub's keys.
func with[Args any](do func(*call, Args) (object, error)) route {
	return decoding(do, (*op.Catalog).Clean)
}

// withSecrets is with, for a route that is given a key.
func withSecrets[Args any](do func(*call, Args) (object, error)) route {
	return decoding(do, func(_ *op.Catalog, text []byte) []byte { return text })
}

func decoding[Args any](do func(*call, Args) (object, error), clean func(*op.Catalog, []byte) []byte) route {
	return func(c *call) (object, error) {
		text, err := json.Marshal(c.args)
		if err != nil {
			return nil, err
		}
		args, err := op.Decode[Args](clean(c.Catalog, text))
		if err == nil {
			err = op.Check(args)
		}
		if err != nil {
			return nil, err
		}
		return do(c, args)
	}
}

// do runs an operation as the caller.
func (c *call) do[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return c.Catalog.Call(c.r.Context(), op.Request{Caller: c.caller}, o, in)
}

// once is do for a route's one write, which takes the request's idempotency key.
func (c *call) once[In, Out any](o op.Op[In, Out], in In) (Out, error) {
	return c.Catalog.Call(c.r.Context(), op.Request{Caller: c.caller, Key: c.r.Header.Get("Idempotency-Key")}, o, in)
}

func (c *call) standing() (Standing, error) {
	return c.Status(c.r.Context(), op.Request{Caller: c.caller}, c.in)
}

func (c *call) at(id string) op.Target { return op.Target{InWorkspace: c.in, ID: id} }
