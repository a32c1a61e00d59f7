package secret

import (
	"fmt"

	"github.com/godbus/dbus/v5"
)

// reachKeychain fails if there is no session bus. go-keyring would launch one,
// find no keychain on it, and leave its daemons running.
func reachKeychain() error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return fmt.Errorf("%w (%w)", errNoKeychain, err)
	}
	return bus.Close()
}
