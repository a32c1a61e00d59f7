//go:build (desktop || dev) && !linux

package main

import (
	"context"
	"log/slog"
	"sync"
	"uuid"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"orghub/app/window"
)

// Here the page keeps itself in place, and OnDomReady brings back one that has strayed.
func confinePage()    {}
func dismissDialogs() {}

func newNotifier(_, wails context.Context, onClick func(id string)) func(window.Notice) error {
	// A Mac asks the owner's leave, so this waits until there is something to show.
	prepare := sync.OnceValue(func() error {
		if err := runtime.InitializeNotifications(wails); err != nil {
			return err
		}
		runtime.OnNotificationResponse(wails, func(result runtime.NotificationResult) {
			if result.Error != nil {
				slog.Warn("could not read a click on a notification", "error", result.Error)
				return
			}
			id, _ := result.Response.UserInfo["id"].(string)
			onClick(id)
		})
		_, err := runtime.RequestNotificationAuthorization(wails)
		return err
	})
	return func(n window.Notice) error {
		if err := prepare(); err != nil {
			return err
		}
		return runtime.SendNotification(wails, runtime.NotificationOptions{
			ID: uuid.NewV4().String(), Title: n.Heading, Body: n.Text, Data: map[string]any{"id": n.ID},
		})
	}
}
