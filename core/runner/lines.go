package runner

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// MaxLine is the most that is kept of one line.
const MaxLine = 4 << 20

// ReadLines calls each for every line, without its ending, until r ends. The
// bytes are valid only during the call. What a line has beyond MaxLine is dropped.
func ReadLines(r io.Reader, each func(line []byte)) error {
	reader := bufio.NewReaderSize(r, 64<<10)
	var long []byte // the start of a line that outgrew the reader's buffer
	for {
		line, err := reader.ReadSlice('\n')
		full := errors.Is(err, bufio.ErrBufferFull)
		if full || len(long) > 0 {
			long = append(long, line[:min(len(line), MaxLine-len(long))]...)
			if full {
				continue
			}
			line, long = long, long[:0]
		}
		if len(line) > 0 {
			each(bytes.TrimRight(line, "\r\n"))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
