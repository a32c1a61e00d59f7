package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func cacheAsSmallPages(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	const step = 128 << 10 // one call reads no more than the device's read-ahead
	for offset := int64(0); offset < memTableSize && err == nil; offset += step {
		err = unix.Fadvise(int(file.Fd()), offset, step, unix.FADV_WILLNEED)
	}
	return errors.Join(err, file.Close())
}
