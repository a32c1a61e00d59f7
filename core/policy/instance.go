package policy

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"orghub/policies/builtin"
)

// An instance is a running copy of a module. It serves one call at a time, and
// after any error its memory cannot be trusted.
type instance struct {
	guest           api.Module
	alloc, evaluate api.Function
	stderr          stderrHead
	rules           *builtin.Rules // what it was started with; nil for a plugin
}

// instantiate grants nothing but rules: by default wazero gives a guest no files, sockets,
// arguments or environment, and a fake clock and random source.
func (s *sandbox) instantiate(ctx context.Context, limit timeLimit, rules *builtin.Rules) (*instance, error) {
	inst := &instance{rules: rules}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithStderr(&inst.stderr)
	if rules != nil {
		encoded, err := json.Marshal(rules)
		if err != nil {
			return nil, fmt.Errorf("its rules cannot be encoded: %w", err)
		}
		config = config.WithEnv(builtin.RulesVariable, string(encoded))
	}
	err := limit.run(ctx, func(ctx context.Context) error {
		guest, err := s.runtime.InstantiateModule(ctx, s.compiled, config)
		if err != nil {
			return inst.explain(err)
		}
		inst.guest = guest
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, inst.close(ctx))
	}
	inst.alloc, inst.evaluate = inst.guest.ExportedFunction("alloc"), inst.guest.ExportedFunction("evaluate")
	return inst, nil
}

// call returns a view of the guest's memory, valid until the next call.
func (inst *instance) call(ctx context.Context, question []byte) ([]byte, error) {
	inst.stderr = inst.stderr[:0]
	size := uint64(len(question))
	results, err := inst.alloc.Call(ctx, size)
	if err != nil {
		return nil, inst.explain(err)
	}
	address := results[0]
	if !inst.guest.Memory().Write(api.DecodeU32(address), question) {
		return nil, errors.New("alloc returned an address outside its memory")
	}
	if results, err = inst.evaluate.Call(ctx, address, size); err != nil {
		return nil, inst.explain(err)
	}

	answerAddress, answerSize := api.DecodeU32(results[0]>>32), api.DecodeU32(results[0])
	if answerSize > maxAnswerBytes {
		return nil, fmt.Errorf("its answer is longer than %d KiB", maxAnswerBytes>>10)
	}
	answer, ok := inst.guest.Memory().Read(answerAddress, answerSize)
	if !ok {
		return nil, errors.New("evaluate returned an address outside its memory")
	}
	return answer, nil
}

// explain swaps wazero's stack trace for what the guest printed, which is where
// Go and Rust say why they panicked or that memory ran out.
func (inst *instance) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if printed := firstLine(string(inst.stderr)); printed != "" {
		return fmt.Errorf("%s (it printed %q)", firstLine(err.Error()), printed)
	}
	return errors.New(firstLine(err.Error()))
}

func (inst *instance) close(ctx context.Context) error {
	if inst.guest == nil {
		return nil
	}
	return inst.guest.Close(ctx)
}

// A stderrHead keeps the start of what is written to it and drops the rest.
type stderrHead []byte

func (h *stderrHead) Write(p []byte) (int, error) {
	const keep = 256
	*h = append(*h, p[:min(len(p), keep-len(*h))]...)
	return len(p), nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.ToValidUTF8(line, "?")
}
