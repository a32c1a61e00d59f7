package runner

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"orghub/core/graph"
	"orghub/core/runner/runnertest"
)

func TestReadLinesKeepsTheStartOfAnyLine(t *testing.T) {
	long := strings.Repeat("x", 200<<10)
	var lengths []int
	err := ReadLines(iotest.HalfReader(strings.NewReader("ab\r\n\n"+long+"\n"+strings.Repeat(long, 50)+"\nend")),
		func(line []byte) { lengths = append(lengths, len(line)) })
	if want := []int{2, 0, len(long), MaxLine, 3}; err != nil || !slices.Equal(lengths, want) {
		t.Errorf("the lines have the lengths %v (%v), want %v", lengths, err, want)
	}
}

func TestSince(t *testing.T) {
	earlier := graph.Usage{InputTokens: 100, CachedTokens: 20, OutputTokens: 10, CostUSD: Price(0.25)}
	for want, total := range map[string]graph.Usage{
		"50/0/5 $0.75000": {InputTokens: 150, CachedTokens: 20, OutputTokens: 15, CostUSD: Price(1)},
		"50/0/5 unpriced": {InputTokens: 150, CachedTokens: 20, OutputTokens: 15, CostUSD: Price(0)},
		"40/0/4 $0.10000": {InputTokens: 40, OutputTokens: 4, CostUSD: Price(0.1)},
	} {
		if got := runnertest.Usage(Since(total, earlier)); got != want {
			t.Errorf("Since = %s, want %s", got, want)
		}
	}
}

func TestBatchLine(t *testing.T) {
	got, err := batchLine(`C:\Users\Équipe Nord\codex.cmd`, []string{"", `{"a":"b & c"}`, `C:\dir\`, `\"`, "%PATH%"})
	want := `cmd.exe /d /e:on /v:off /s /c ""C:\Users\Équipe Nord\codex.cmd" "" "{""a"":""b & c""}" "C:\dir\\" "\\""" "%%cd:~,%PATH%%cd:~,%""`
	if got != want {
		t.Errorf("batchLine = %s (%v), want %s", got, err, want)
	}
	if _, err := batchLine("codex.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line break was let through")
	}
}
