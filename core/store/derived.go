package store

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// derivedDir holds files that only save work: each can be made again from the
// store. A rewrite removes them, since they may hold what it takes out.
const derivedDir = "derived"

// A seal ends a derived file, and says what the file is good for.
type seal struct {
	Seq      uint64
	Origin   [sha256.Size]byte
	Checksum uint32 // of all that precedes the seal
}

// origin identifies this program, since another may derive otherwise, and this
// log up to a change, since a restored store gives its numbers out again.
func (v *View) origin(seq uint64) ([sha256.Size]byte, error) {
	change, err := v.get(logKey(seq))
	return sha256.Sum256(append(change, program...)), errors.Join(err, errProgram)
}

// The program is looked at as it starts, since an upgrade replaces its file while it runs.
var program, errProgram = identifyProgram()

func identifyProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

// SaveDerived keeps what write makes of the store as it stood at change seq. It
// reports false, and saves nothing, if there has been a change since.
func (s *Store) SaveDerived(name string, seq uint64, write func(io.Writer) error) (saved bool, err error) {
	// The view holds off a rewrite until the file is there for it to remove.
	return s.Read(func(v *View) (bool, error) {
		if later, err := v.get(logKey(seq + 1)); later != nil || err != nil {
			return false, err
		}
		origin, err := v.origin(seq)
		if err != nil {
			return false, err
		}
		if err := os.MkdirAll(filepath.Join(s.dir, derivedDir), 0o700); err != nil {
			return false, err
		}
		path := filepath.Join(s.dir, derivedDir, name)
		if err = writeSealed(path+".part", seal{Seq: seq, Origin: origin}, write); err == nil {
			err = atomic.ReplaceFile(path+".part", path)
		}
		return err == nil, errors.Join(err, removeIfThere(path+".part"))
	})
}

// writeSealed does not sync: the checksum tells a file that a power cut has torn.
func writeSealed(path string, end seal, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	if err = write(io.MultiWriter(file, sum)); err == nil {
		end.Checksum = sum.Sum32()
		err = binary.Write(file, binary.BigEndian, end)
	}
	return errors.Join(err, file.Close())
}

// LoadDerived hands read what SaveDerived kept, and returns the change that it
// stands at. That is zero, and read is not called, if there is no such file or
// it is damaged or of another origin.
func (s *Store) LoadDerived(name string, read func(io.Reader) error) (seq uint64, err error) {
	return s.Read(func(v *View) (_ uint64, err error) {
		file, err := os.Open(filepath.Join(s.dir, derivedDir, name))
		if errors.Is(err, fs.ErrNotExist) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		size, end, err := readSeal(file)
		if err != nil || size == 0 {
			return 0, err
		}
		if origin, err := v.origin(end.Seq); err != nil || origin != end.Origin {
			return 0, err
		}
		return end.Seq, read(bufio.NewReader(io.NewSectionReader(file, 0, size)))
	})
}

// readSeal returns the size of what is sealed, or zero if that is not whole.
func readSeal(file *os.File) (size int64, end seal, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, end, err
	}
	if size = info.Size() - int64(binary.Size(end)); size <= 0 {
		return 0, end, nil
	}
	sum := crc32.NewIEEE()
	if _, err = io.CopyN(sum, file, size); err == nil {
		err = binary.Read(file, binary.BigEndian, &end)
	}
	if err != nil || sum.Sum32() != end.Checksum {
		return 0, end, err
	}
	return size, end, nil
}
