package policy

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// The WebAssembly instructions that the test guests use.
const (
	opUnreachable = "\x00"
	opLoop        = "\x03\x40"
	opIf          = "\x04\x40"
	opEnd         = "\x0b"
	opBranchBack  = "\x0c\x00"
	opCall        = "\x10"
	opDrop        = "\x1a"
	opLocalGet    = "\x20"
	opLoad32      = "\x28\x02\x00"
	opStore32     = "\x36\x02\x00"
	opMemoryGrow  = "\x40\x00"
	opI32Const    = "\x41"
	opI64Const    = "\x42"
	opSubtract32  = "\x6b"
	opEqual32     = "\x46"
)

// A guest is a tiny module, assembled here so that a test can make it misbehave
// in ways no compiler would. Its zero value is valid, and answers with no bytes.
type guest struct {
	answer     string // stored at address 0
	before     string // instructions that evaluate runs first
	result     int64  // what evaluate returns, if not the place of answer
	allocAt    int64  // what alloc returns, if not a free part of its memory
	initialize string // the instructions of _initialize
	exportAs   string // another name for evaluate
	imports    string // the name of a function to import from "env"
}

// callEvaluate is the instruction by which evaluate calls itself.
const callEvaluate = opCall + "\x01"

func answering(answer string) []byte { return guest{answer: answer}.wasm() }

func (g guest) wasm() []byte {
	var imports []string
	if g.imports != "" {
		imports = []string{sized("env") + sized(g.imports) + "\x00\x02"}
	}
	exportFunc := func(name string, index int) string { return sized(name) + "\x00" + unsigned(len(imports)+index) }
	body := func(code string) string { return sized("\x00" + code + opEnd) }

	return slices.Concat(
		[]byte("\x00asm\x01\x00\x00\x00"),
		section(1, "\x60\x01\x7f\x01\x7f", "\x60\x02\x7f\x7f\x01\x7e", "\x60\x00\x00"), // types
		section(2, imports...),
		section(3, "\x00", "\x01", "\x02"), // the type of each function
		section(5, "\x00\x01"),             // one page of memory
		section(7, sized("memory")+"\x02\x00",
			exportFunc("alloc", 0), exportFunc(cmp.Or(g.exportAs, "evaluate"), 1), exportFunc("_initialize", 2)),
		section(10,
			body(i32(cmp.Or(g.allocAt, 32<<10))),
			body(g.before+opI64Const+signed(cmp.Or(g.result, int64(len(g.answer))))),
			body(g.initialize)),
		section(11, "\x00"+i32(0)+opEnd+sized(g.answer)), // data
	)
}

func section(id byte, items ...string) []byte {
	content := unsigned(len(items))
	for _, item := range items {
		content += item
	}
	return append([]byte{id}, sized(content)...)
}

func sized(content string) string { return unsigned(len(content)) + content }

func i32(n int64) string { return opI32Const + signed(n) }

func unsigned(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

// signed encodes n as signed LEB128.
func signed(n int64) string {
	var out []byte
	for n < -64 || n > 63 {
		out = append(out, byte(n)|0x80)
		n >>= 7
	}
	return string(append(out, byte(n)&0x7f))
}
