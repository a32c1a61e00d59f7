package window

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// A Notifier shows notifications through the session's D-Bus. Wails' own takes
// dismissing one for a click, and passes text on as markup.
type Notifier struct {
	OnClick func(id string)

	mu    sync.Mutex
	bus   *dbus.Conn
	shown map[uint32]string // the entity of each notification
}

// Report tells the owner why there is no window.
func Report(ctx context.Context, failure error) {
	n := Notifier{OnClick: func(string) {}}
	if err := n.Notify(ctx, Notice{Heading: "orghub could not open", Text: failure.Error()}); err != nil {
		slog.Debug("could not show a notification", "error", err) // the failure is printed too
	}
}

var escapeMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// Notify shows a notice. The first call connects, until its ctx ends.
func (n *Notifier) Notify(ctx context.Context, notice Notice) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.bus == nil || !n.bus.Connected() {
		if err := n.connect(ctx); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	service := n.bus.Object(notifications, notificationsPath)
	var abilities []string
	if err := service.CallWithContext(ctx, notifications+".GetCapabilities", 0).Store(&abilities); err != nil {
		return err
	}
	text := strings.ReplaceAll(notice.Text, "\x00", "") // D-Bus cannot carry one
	if slices.Contains(abilities, "body-markup") {
		text = escapeMarkup(text)
	}
	const replacesNone, usualTimeout = uint32(0), int32(-1)
	var number uint32
	err := service.CallWithContext(ctx, notifications+".Notify", 0, "orghub", replacesNone, "orghub", notice.Heading, text,
		[]string{"default", "Open"}, map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("orghub")}, usualTimeout).Store(&number)
	if err == nil {
		n.shown[number] = notice.ID
	}
	return err
}

func (n *Notifier) connect(ctx context.Context) error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil {
		err = bus.AddMatchSignal(dbus.WithMatchSender(notifications), dbus.WithMatchInterface(notifications))
	}
	if err != nil {
		return errors.Join(err, bus.Close())
	}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	n.bus, n.shown = bus, map[uint32]string{}
	go func() {
		for signal := range signals {
			n.hear(signal)
		}
	}()
	return nil
}

// hear takes a click on any program's notification, or its closing.
func (n *Notifier) hear(signal *dbus.Signal) {
	clicked := signal.Name == notifications+".ActionInvoked"
	if len(signal.Body) == 0 || !clicked && signal.Name != notifications+".NotificationClosed" {
		return
	}
	number, _ := signal.Body[0].(uint32)
	n.mu.Lock()
	id, ours := n.shown[number]
	delete(n.shown, number)
	n.mu.Unlock()
	if ours && clicked {
		n.OnClick(id)
	}
}
