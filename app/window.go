//go:build desktop || dev

package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	goruntime "runtime"
	"slices"
	"sync/atomic"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"orghub/app/window"
	"orghub/core/client"
	"orghub/core/hub"
	"orghub/core/settings"
	"orghub/frontend"
)

const (
	hasWindow = true
	isMac     = goruntime.GOOS == "darwin"
)

// proxyTo calls a data folder's hub as the owner. It starts a hub if that one
// has gone, but not for a request that has ended with the window.
func proxyTo(dir settings.DataDir) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite:   func(*httputil.ProxyRequest) {},
		Transport: client.NewLink(dir),
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil {
				slog.Warn("the window could not reach the hub", "error", err)
			}
			w.WriteHeader(http.StatusBadGateway)
		},
	}
}

// liveAssets is set by window_dev.go.
var liveAssets fs.FS

// showWindow shows a hub's dashboard until the owner quits or ctx ends. Call it
// once, from the main goroutine.
func showWindow(ctx context.Context, opts window.Options) (err error) {
	defer func() {
		// Wails panics when the display is named but does not answer.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("opening the window: %v; to use a browser instead, run \"orghub serve\"", cause)
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	icon, err := fs.ReadFile(frontend.Files(), "icon.svg")
	if err != nil {
		slog.Warn("the window has no icon", "error", err)
	}

	f, place := &frame{started: make(chan struct{})}, window.LastPlace(opts.Data)
	f.window = window.New(opts, f)
	f.hidden.Store(opts.Hidden)
	app := &options.App{
		Title: cmp.Or(opts.Title, "orghub"),
		Width: place.Width, Height: place.Height, MinWidth: window.MinWidth, MinHeight: window.MinHeight,
		StartHidden: opts.Hidden,
		// A Mac's apps stay in the dock when their window closes.
		HideWindowOnClose:        isMac && !opts.Throwaway,
		EnableDefaultContextMenu: true,
		Menu:                     f.menus(ctx),
		AssetServer:              &assetserver.Options{Assets: liveAssets, Handler: windowHandler(ctx, proxyTo(opts.Data)), Middleware: withStartPage},
		OnStartup:                func(wails context.Context) { f.start(ctx, wails) },
		OnDomReady:               func(wails context.Context) { runtime.WindowExecJS(wails, comeBack) },
		OnBeforeClose:            func(context.Context) bool { return f.stayOpen(ctx) },
		// With some graphics drivers an accelerated WebKitGTK shows a blank page.
		Linux: &linux.Options{ProgramName: "orghub", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac: &mac.Options{
			About:     &mac.AboutInfo{Title: "orghub", Message: hub.Version},
			OnUrlOpen: func(link string) { go f.followLink(link) },
		},
	}
	if opts.Throwaway {
		app.Linux.ProgramName = "orghub-demo" // WebKit keeps the page's drafts and choices under this name
	}
	if place.Maximised {
		app.WindowStartState = options.Maximised
	}
	return wails.Run(app)
}

// browse opens one of the page's links in the browser. Wails' own call for that
// refuses any address with a bracket or a tilde.
func browse(link string) {
	address, err := url.Parse(link)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, address.Scheme) {
		slog.Warn("only web and mail links are opened", "link", link)
		return
	}
	openBrowser(link)
}

// comeBack leaves a page that is not the window's own.
const comeBack = `if (!/^wails(\.localhost)?$/.test(location.hostname)) history.back()`

// A frame is the window.Frame that Wails draws.
type frame struct {
	window *window.Window

	started chan struct{} // closed once the next two are set
	wails   context.Context
	notify  func(window.Notice) error

	hidden, quitting atomic.Bool
}

func (f *frame) start(ctx, wails context.Context) {
	f.wails, f.notify = wails, newNotifier(ctx, wails, f.window.Reveal)
	runtime.EventsOn(wails, "ready", func(...any) { f.window.PageReady() })
	runtime.EventsOn(wails, "browse", func(data ...any) { go browse(fmt.Sprint(data...)) })
	// This returns once the toolkit's loop runs, which would miss a Quit before then.
	runtime.WindowGetSize(wails)
	close(f.started)
	confinePage()
	f.putBack()
	go f.window.Follow(ctx)
}

func (f *frame) putBack() {
	place := window.LastPlace(f.window.Data)
	screens, err := runtime.ScreenGetAll(f.wails)
	if err != nil {
		slog.Warn("could not put the window where it was", "error", err)
	}
	for _, screen := range screens {
		if screen.IsCurrent && !place.Maximised && place.IsOn(screen.Size.Width, screen.Size.Height) {
			runtime.WindowSetPosition(f.wails, place.X, place.Y)
		}
	}
}

// stayOpen is asked about the close button, a Mac's Quit, a signal and our own Quit alike.
func (f *frame) stayOpen(ctx context.Context) bool {
	if f.quitting.Load() {
		return false
	}
	command := window.CloseCommand
	if isMac {
		command = window.QuitCommand
	}
	go f.run(ctx, window.Item{Command: command})
	return true
}

func (f *frame) run(ctx context.Context, item window.Item) {
	<-f.started
	switch {
	case ctx.Err() != nil: // Follow is quitting
	case item.Command == window.QuitCommand:
		f.window.Quit(ctx)
	case item.Command != window.CloseCommand:
		f.Send(item.Command, item.Argument)
	case isMac:
		f.Hide()
	default:
		f.window.Close(ctx)
	}
}

func (f *frame) followLink(link string) {
	<-f.started
	id, err := window.ParseLink(link)
	if err != nil {
		slog.Warn("could not follow a link", "error", err)
	}
	f.window.Reveal(id)
}

func (f *frame) menus(ctx context.Context) *menu.Menu {
	bar := menu.NewMenu()
	add := func(label string, items []window.Item) {
		list := bar.AddSubmenu(label)
		for _, item := range items {
			var key *keys.Accelerator
			if item.Key != "" {
				key = keys.CmdOrCtrl(item.Key)
			}
			if item.Label == "" {
				list.AddSeparator()
			} else if !isMac || item.Command != window.QuitCommand { // a Mac's own menu has it
				list.AddText(item.Label, key, func(*menu.CallbackData) { go f.run(ctx, item) })
			}
		}
	}
	addOnMac := func(role *menu.MenuItem) {
		if isMac {
			bar.Append(role)
		}
	}
	addOnMac(menu.AppMenu())
	add("File", window.FileMenu)
	addOnMac(menu.EditMenu()) // without it a Mac has no keys to copy and paste
	add("Go", window.GoMenu)
	addOnMac(menu.WindowMenu())
	add("Help", window.HelpMenu)
	return bar
}

func (f *frame) Show() {
	if f.hidden.Swap(false) {
		f.putBack() // or the desktop places it as a new window
	}
	runtime.Show(f.wails)
	runtime.WindowShow(f.wails)
	runtime.WindowUnminimise(f.wails) // which also raises it
}

func (f *frame) Hide() {
	f.savePlace()
	f.hidden.Store(!isMac) // the dock shows it again without telling us
	runtime.Hide(f.wails)
}

func (f *frame) Quit() {
	if !f.quitting.Swap(true) {
		f.savePlace()
		dismissDialogs()
		runtime.Quit(f.wails)
	}
}

func (f *frame) savePlace() {
	if f.hidden.Load() || runtime.WindowIsMinimised(f.wails) || runtime.WindowIsFullscreen(f.wails) {
		return
	}
	place := window.LastPlace(f.window.Data)
	if place.Maximised = runtime.WindowIsMaximised(f.wails); !place.Maximised {
		place.X, place.Y = runtime.WindowGetPosition(f.wails)
		place.Width, place.Height = runtime.WindowGetSize(f.wails)
	}
	if err := place.Save(f.window.Data); err != nil {
		slog.Warn("could not remember the window's place", "error", err)
	}
}

// Ask must be given no text but our own: on Linux, Wails makes it a printf format.
func (f *frame) Ask(title, question string) bool {
	answer, err := runtime.MessageDialog(f.wails, runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: title, Message: question, Buttons: []string{"Yes", "No"}, DefaultButton: "No",
	})
	if err != nil {
		slog.Error("could not ask", "question", question, "error", err)
	}
	return answer == "Yes"
}

func (f *frame) Notify(n window.Notice) error { return f.notify(n) }

func (f *frame) Send(command, argument string) {
	runtime.EventsEmit(f.wails, "command", command, argument)
}
