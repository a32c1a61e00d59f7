package window

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"orghub/core/settings"
)

// The smallest window in which the dashboard is of use.
const (
	MinWidth  = 640
	MinHeight = 480
)

// A Place is where the window was last.
type Place struct {
	X         int  `json:"x"`
	Y         int  `json:"y"`
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

func placeFile(dir settings.DataDir) string { return filepath.Join(string(dir), "window.json") }

// LastPlace returns the remembered place, or else a first size that is on no screen.
func LastPlace(dir settings.DataDir) Place {
	var p Place
	data, err := os.ReadFile(placeFile(dir))
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the window's last place is forgotten", "file", placeFile(dir), "error", err)
	}
	const largest = 16_000 // a toolkit crashes on a window larger than it can draw
	if err != nil || p.Width < MinWidth || p.Height < MinHeight || max(p.Width, p.Height) > largest {
		return Place{X: -1, Y: -1, Width: 1280, Height: 800}
	}
	return p
}

// IsOn reports whether enough of the window's top lies on a screen of this size to take hold of it.
func (p Place) IsOn(width, height int) bool {
	const grip = 100
	return p.X >= 0 && p.Y >= 0 && p.X <= width-grip && p.Y <= height-grip
}

// Save remembers the place.
func (p Place) Save(dir settings.DataDir) error {
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return atomic.WriteFile(placeFile(dir), bytes.NewReader(data))
}
