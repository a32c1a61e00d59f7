// Package api is the HTTP door: the catalog, the dashboard's files, and the
// gate in front of every other door that speaks HTTP.
package api

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"strconv"
	"sync"

	"orghub/core/access"
	"orghub/core/fault"
	"orghub/core/op"
)

// The paths that other packages build addresses from.
const (
	OperationsPath = "/orgx/api/v1/"
	PluginPath     = "/orgx/api/"
	StudioPath     = "/api/"
	ControlPath    = "/ext/mission-control/api/"
	DashboardPath  = "/orgx/live/"
	HealthPath     = "/healthz"
	MCPPath        = "/mcp"
	SSEPath        = "/sse"
	PluginMCPPath  = "/orgx/mcp"
)

// Options are the parts that a handler serves.
type Options struct {
	Catalog   *op.Catalog
	Gate      *access.Gate
	Dashboard fs.FS
	MCP       http.Handler
	SSE       http.Handler
	PluginMCP http.Handler
	Plugin    http.Handler // it asks the gate itself
	Studio    http.Handler // so does this
	Control   http.Handler // and this
	Version   string
}

// Handler returns the hub's whole route table.
func Handler(o Options) http.Handler {
	s := server{o}
	openAPI := sync.OnceValue(func() any { return OpenAPI(o.Catalog, o.Version) })
	mux := http.NewServeMux()

	mux.HandleFunc("GET "+HealthPath, s.health)
	mux.Handle("GET /{$}", http.RedirectHandler(DashboardPath, http.StatusFound))
	mux.Handle("GET "+DashboardPath, dashboard(o.Dashboard))
	mux.Handle("GET /orgx/live", dashboard(o.Dashboard))
	for _, path := range []string{"", "/{$}", "/dashboard", "/dashboard/{$}"} {
		mux.Handle("GET /ext/mission-control"+path, http.RedirectHandler(DashboardPath+"pipeline/", http.StatusFound))
	}
	mux.HandleFunc("POST /orgx/session", s.signIn) // its token is the link's code
	s.routeOAuth(mux)

	mux.Handle("POST "+OperationsPath+"{operation}", s.guard(s.call))
	mux.Handle("GET "+OperationsPath+"openapi.json", s.guard(func(w http.ResponseWriter, _ *http.Request, _ op.Caller) {
		reply(w, http.StatusOK, openAPI())
	}))
	for path, door := range map[string]http.Handler{MCPPath: o.MCP, SSEPath: o.SSE, PluginMCPPath: o.PluginMCP, PluginMCPPath + "/{domain...}": o.PluginMCP} {
		mux.Handle(path, s.guard(func(w http.ResponseWriter, r *http.Request, caller op.Caller) {
			door.ServeHTTP(w, r.WithContext(access.WithCaller(r.Context(), caller)))
		}))
	}
	mux.Handle(PluginPath, o.Plugin)
	mux.Handle(StudioPath, o.Studio)
	mux.Handle(ControlPath, o.Control)
	unknown := s.guard(func(w http.ResponseWriter, r *http.Request, _ op.Caller) {
		replyError(w, fault.New(fault.UnknownOperation, "there is no route for %s %.80q; operations are POST %s<name>", r.Method, r.URL.Path, OperationsPath))
	})
	mux.Handle(OperationsPath, unknown)
	mux.Handle("/", unknown)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := access.CheckOrigin(r); err != nil {
			replyError(w, err)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

type server struct{ Options }

// guard lets through only requests that bear a valid token.
func (s server) guard(next func(http.ResponseWriter, *http.Request, op.Caller)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.Gate.Identify(r)
		if err != nil {
			w.Header().Set("WWW-Authenticate", access.Challenge(r))
			replyError(w, err)
			return
		}
		next(w, r, caller)
	})
}

// Health is the reply of /healthz.
type Health struct {
	OK    bool   `json:"ok"`
	Proof string `json:"proof,omitzero"` // for the challenge in the query; see access.Proof
}

func (s server) health(w http.ResponseWriter, r *http.Request) {
	health := Health{OK: true}
	if challenge := r.URL.Query().Get("challenge"); challenge != "" {
		health.Proof = access.Proof(s.Gate.OwnerToken(), challenge)
	}
	reply(w, http.StatusOK, health)
}

func (s server) signIn(w http.ResponseWriter, r *http.Request) {
	token, err := s.Gate.Redeem(r)
	if err != nil {
		replyError(w, err)
		return
	}
	reply(w, http.StatusOK, map[string]string{"token": token})
}

var errTooLarge = fault.New(fault.TooLarge, "the request is over the limit of %d MiB; send less in one call", op.MaxRequest>>20)

func (s server) call(w http.ResponseWriter, r *http.Request, caller op.Caller) {
	body := buffers.Get().(*bytes.Buffer)
	defer recycle(body)
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, op.MaxRequest)); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			replyError(w, errTooLarge)
		} else {
			replyError(w, fault.New(fault.InvalidInput, "the request's body could not be read (%v); send it again", err))
		}
		return
	}
	req := op.Request{Caller: caller, Key: r.Header.Get("Idempotency-Key"), Replayed: new(bool)}
	out, err := s.Catalog.CallJSON(r.Context(), req, r.PathValue("operation"), body.Bytes())
	if err != nil {
		replyError(w, err)
		return
	}
	if *req.Replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	reply(w, http.StatusOK, out)
}

// ErrorReply is the body of every failure.
type ErrorReply struct {
	Error *fault.Error `json:"error"`
}

func replyError(w http.ResponseWriter, err error) {
	known := fault.From(err)
	switch known.Code {
	case fault.Internal:
		slog.Error("a call failed", "error", err)
	case fault.Unauthenticated:
		w.Header().Set("WWW-Authenticate", cmp.Or(w.Header().Get("WWW-Authenticate"), "Bearer"))
	}
	reply(w, known.Code.Status(), ErrorReply{known})
}

func reply(w http.ResponseWriter, status int, value any) {
	body := buffers.Get().(*bytes.Buffer)
	defer recycle(body)
	if err := json.MarshalWrite(body, value, op.Lenient); err != nil {
		replyError(w, err)
		return
	}
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(body.Len()))
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	if _, err := w.Write(body.Bytes()); err != nil {
		slog.Debug("a client left before its reply", "error", err)
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(b *bytes.Buffer) {
	if b.Cap() <= 256<<10 {
		b.Reset()
		buffers.Put(b)
	}
}
