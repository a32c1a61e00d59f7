//go:build desktop || bindings || dev

package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"
)

const hasWindow = true

// showWindow shows the dashboard that proxy serves, until the window closes or
// ctx ends. Call it once, from the main goroutine.
func showWindow(ctx context.Context, proxy http.Handler) (err error) {
	defer func() {
		// Wails panics when the display is named but does not answer.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("opening the window: %v; to use a browser instead, run \"orghub serve\"", cause)
		}
	}()
	// Ended last, it releases the requests that the closed window left waiting.
	requests, endRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer endRequests()

	return wails.Run(&options.App{
		Title:                    "orghub",
		Width:                    1280,
		Height:                   800,
		MinWidth:                 640,
		MinHeight:                480,
		EnableDefaultContextMenu: true,
		AssetServer:              &assetserver.Options{Handler: windowHandler(requests, proxy)},
		// At OnStartup the main loop may not be running yet, and would miss a Quit.
		OnDomReady: func(window context.Context) {
			go func() {
				select {
				case <-ctx.Done():
					wailsruntime.Quit(window)
				case <-requests.Done():
				}
			}()
		},
		// With some graphics drivers an accelerated WebKitGTK shows a blank page.
		Linux: &linux.Options{ProgramName: "orghub", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		// Without these options the zoom button is disabled.
		Mac: &mac.Options{},
	})
}
