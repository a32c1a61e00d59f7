// Package hub wires orghub together, and starts and stops it.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"orghub/core/access"
	"orghub/core/api"
	"orghub/core/bridge"
	"orghub/core/client"
	"orghub/core/dialect/missioncontrol"
	"orghub/core/dialect/orgstudio"
	"orghub/core/dialect/orgx"
	"orghub/core/dialect/orgx/plugin"
	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/judge"
	"orghub/core/op"
	"orghub/core/pipeline"
	"orghub/core/policy"
	"orghub/core/roadmap/topics"
	"orghub/core/secret"
	"orghub/core/settings"
	"orghub/core/store"
	"orghub/frontend"
)

// Version is stamped by the build.
var Version = "dev"

const (
	defaultAddress  = "127.0.0.1:7789"
	shutdownTimeout = 5 * time.Second
)

// Options say where and how a hub runs.
type Options struct {
	Data settings.DataDir
	// Listen is a loopback address. Empty means port 7789, or any if that is taken.
	Listen string
	// StudioListen is a second loopback address to serve on, for Org Studio's clients.
	StudioListen string
	// Plugins names the folder of policy modules, for this start and later ones.
	Plugins string

	Runtimes    map[string]worker.Runtime // nil means the real ones
	Telegram    topics.Bot                // nil means the real service
	Services    pipeline.Services         // the real ones unless given
	PolicyCache string                    // empty means one in the data folder
	Now         func() time.Time          // nil means the real clock

	// Demo, if set, seals the hub off from all that lies outside its data folder.
	Demo *Demo
}

// A Hub is a running orghub.
type Hub struct {
	Address   client.Address
	StudioURL string // empty without Options.StudioListen

	data     settings.DataDir
	demo     bool
	store    *store.Store
	health   *health.Tracker
	policies *policy.Host
	keys     *secret.Keys
	gate     *access.Gate
	catalog  *op.Catalog

	modulesChanged chan struct{}

	life    context.Context // ends when the hub should stop
	stop    context.CancelFunc
	workers sync.WaitGroup
	undo    []func() error // what Close must do, last first
}

// Start opens the data folder and serves it. It fails with store.ErrLocked if
// another hub has the folder. Once it returns, hub.json is written.
func Start(ctx context.Context, opts Options) (_ *Hub, err error) {
	h := &Hub{data: opts.Data, demo: opts.Demo != nil, health: new(health.Tracker)}
	h.life, h.stop = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			err = errors.Join(err, h.Close())
		}
	}()
	if err := cmp.Or(checkLoopback("--listen", opts.Listen), checkLoopback("--org-studio", opts.StudioListen)); err != nil {
		return nil, err
	}
	if h.store, err = store.Open(opts.Data.Store(), store.Options{Now: opts.Now}); err != nil {
		return nil, err
	}
	h.undo = append(h.undo, h.store.Close)
	workspace, plugins, err := h.prepare(opts.Plugins)
	if err != nil {
		return nil, err
	}
	if err := h.openPolicies(cmp.Or(opts.PolicyCache, opts.Data.PolicyCache()), plugins); err != nil {
		return nil, err
	}
	if h.keys, err = secret.Open(h.life, h.store); err != nil {
		return nil, err
	}
	listener, err := listen(ctx, opts.Listen)
	if err != nil {
		return nil, err
	}

	h.gate = access.NewGate(h.store, workspace, func(code string) string { return h.link("") + "#code=" + code })
	h.Address = client.Address{URL: "http://" + listener.Addr().String(), Token: h.gate.OwnerToken(), PID: os.Getpid()}
	for name, work := range h.wire(opts) {
		h.run(name, work)
	}
	h.shareStudioKey()
	if err := h.serveStudio(ctx, h.serve(listener), opts.StudioListen); err != nil {
		return nil, err
	}
	if err := h.Address.Publish(h.data); err != nil {
		return nil, fmt.Errorf("write hub.json: %w", err)
	}
	// Withdrawn last, so that its absence means the data folder is free.
	h.undo = slices.Insert(h.undo, 0, func() error { return h.Address.Withdraw(h.data) })
	return h, nil
}

// prepare gives a new store its first workspace, and settles the plugins folder.
// An ordinary start writes nothing, so it works on a full disk.
func (h *Hub) prepare(namedPlugins string) (workspace, plugins string, err error) {
	err = h.store.View(func(v *store.View) (err error) {
		if workspace, err = settings.DefaultWorkspace.Get(v); err == nil {
			plugins, err = settings.PluginDir.Get(v)
		}
		return err
	})
	if err == nil && workspace == "" {
		err = h.store.Update(h.life, store.ByHub, func(tx *store.Tx) error {
			first := &graph.Entity{Type: graph.Workspace, Title: "My company"}
			if err := tx.Create(first); err != nil {
				return err
			}
			workspace = first.ID
			return settings.DefaultWorkspace.Set(tx, workspace)
		})
	}
	if err == nil && namedPlugins != "" && namedPlugins != plugins {
		plugins = namedPlugins
		err = h.store.Update(h.life, store.ByHub, func(tx *store.Tx) error { return settings.PluginDir.Set(tx, plugins) })
	}
	return workspace, cmp.Or(plugins, h.data.Plugins()), err
}

func (h *Hub) openPolicies(cache, plugins string) error {
	config, err := h.store.Read(judge.Config.Get)
	if err != nil {
		return err
	}
	h.modulesChanged = make(chan struct{}, 1)
	h.policies, err = policy.Open(policy.Options{CacheDir: cache, PluginDir: plugins, Health: h.health, Config: config, Changed: func() {
		select {
		case h.modulesChanged <- struct{}{}:
		default:
		}
	}})
	if err == nil {
		h.undo = append(h.undo, h.policies.Close)
	}
	return err
}

func checkLoopback(flag, address string) error {
	if host, _, err := net.SplitHostPort(cmp.Or(address, defaultAddress)); err != nil || !access.IsLoopback(host) {
		return fmt.Errorf("%s must be a loopback address and a port, such as %s, not %q", flag, defaultAddress, address)
	}
	return nil
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	var config net.ListenConfig
	listener, err := config.Listen(ctx, "tcp", cmp.Or(address, defaultAddress))
	if err != nil && address == "" {
		// Clients read the port from hub.json, so any will do.
		return config.Listen(ctx, "tcp", "127.0.0.1:0")
	}
	return listener, err
}

// run keeps a background job going for the hub's life. If it fails the hub
// serves on, and says what has stopped.
func (h *Hub) run(name string, work func(context.Context) error) {
	h.workers.Go(func() {
		if err := work(h.life); err != nil && h.life.Err() == nil {
			slog.Error("a background job stopped", "job", name, "error", err)
			h.health.Set(health.Warning{
				Code: "stopped:" + name, Severity: health.SeverityError,
				Message: fmt.Sprintf("The %s stopped: %v", name, err), Remedy: "Restart orghub.",
			})
		}
	})
}

func (h *Hub) serve(listener net.Listener) *http.Server {
	hosted := missioncontrol.WithTools(plugin.WithSignal(orgx.Dialect()))
	hosted.Widget = frontend.Widget
	server := &http.Server{
		Handler: api.Handler(api.Options{
			Catalog: h.catalog, Gate: h.gate, Dashboard: frontend.Files(), Plugin: h.pluginRoutes(), Version: Version,
			MCP: bridge.Handler(h.catalog, hosted, Version), SSE: bridge.SSEHandler(h.catalog, hosted, Version),
			Studio:    orgstudio.Handler(h.catalog, h.gate),
			Control:   missioncontrol.Handler(h.catalog, h.gate),
			PluginMCP: bridge.PlainHandler(h.catalog, plugin.Dialect(), Version),
		}),
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		BaseContext:       func(net.Listener) context.Context { return h.life }, // so that stopping ends long waits
	}
	h.run("web server", func(context.Context) error { return server.Serve(listener) })
	h.undo = append(h.undo, func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(h.life), shutdownTimeout)
		defer cancel()
		err := server.Shutdown(ctx)
		if errors.Is(err, context.DeadlineExceeded) {
			err = server.Close() // a client that stalls must not keep the hub up
		}
		h.workers.Wait()
		return err
	})
	return server
}

// link is the dashboard's address for an entity, or for the inbox.
func (h *Hub) link(entityID string) string {
	if entityID == "" {
		return h.Address.URL + api.DashboardPath
	}
	return h.Address.URL + api.DashboardPath + "e/" + entityID
}

// SignInLink returns a link that signs one browser in as the owner.
func (h *Hub) SignInLink() string { return h.gate.NewLink().URL }

// Context ends when the hub has been told to stop.
func (h *Hub) Context() context.Context { return h.life }

// Close stops the hub and releases the data folder.
func (h *Hub) Close() (err error) {
	h.stop()
	for ; len(h.undo) > 0; h.undo = h.undo[:len(h.undo)-1] {
		err = errors.Join(err, h.undo[len(h.undo)-1]())
	}
	return err
}
