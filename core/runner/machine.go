package runner

import (
	"context"
	"errors"
	"runtime"

	"github.com/shirou/gopsutil/v4/load"
	"github.com/shirou/gopsutil/v4/mem"
)

// Machine is this computer.
type Machine struct{}

// Reap ends the processes that bear a run's mark, and their descendants. No
// process id is remembered, so none that has been reused can be hit.
func (Machine) Reap(ctx context.Context, runID, _ string) error {
	if runID == "" {
		return errors.New("there is no run to reap")
	}
	return reap(ctx, runID)
}

// Load is the last minute's load average for each core, and the memory available.
func (Machine) Load() (perCore float64, freeMiB int64, err error) {
	average, err := load.Avg()
	if err != nil {
		return 0, 0, err
	}
	memory, err := mem.VirtualMemory()
	if err != nil {
		return 0, 0, err
	}
	return average.Load1 / float64(runtime.NumCPU()), int64(memory.Available >> 20), nil
}
