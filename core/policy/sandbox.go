package policy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// A sandbox is one module's compiled code in a runtime of its own, so that
// closing it frees everything the module had and touches no other.
type sandbox struct {
	cache    wazero.CompilationCache
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// newSandbox compiles code, or loads it from cacheDir, which is this module's alone.
func newSandbox(ctx context.Context, code []byte, cacheDir string, trusted bool) (*sandbox, error) {
	config := wazero.NewRuntimeConfig().
		WithMemoryLimitPages(maxMemoryBytes / wasmPageBytes).
		WithDebugInfoEnabled(false)
	if !trusted {
		// Being able to stop a module makes it about eight times slower.
		config = config.WithCloseOnContextDone(true)
		ctx = experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(
			func(api.FunctionDefinition) experimental.FunctionListener {
				return experimental.FunctionListenerFunc(stopIfDone)
			}))
	}

	if cacheDir != "" {
		s, err := compileCached(ctx, config, code, cacheDir)
		if err == nil || ctx.Err() != nil {
			return s, err
		}
		// A damaged cache or a full disk must not stop work. If the fault is the
		// module's own, compiling it without the cache reports that.
		if err := os.RemoveAll(cacheDir); err != nil {
			slog.WarnContext(ctx, "a policy's cache is unusable and cannot be removed", "error", err)
		}
	}
	return compile(ctx, config, code, wazero.NewCompilationCache())
}

// stopIfDone runs as each function of a guest is entered. wazero itself looks at
// ctx only in loops, so a recursion that branches would never stop, and would
// hang the hub at its next garbage collection. wazero returns the panic as an error.
func stopIfDone(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator) {
	if err := ctx.Err(); err != nil {
		panic(err)
	}
}

func compileCached(ctx context.Context, config wazero.RuntimeConfig, code []byte, dir string) (*sandbox, error) {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	return compile(ctx, config, code, cache)
}

func compile(ctx context.Context, config wazero.RuntimeConfig, code []byte, cache wazero.CompilationCache) (*sandbox, error) {
	s := &sandbox{cache: cache, runtime: wazero.NewRuntimeWithConfig(ctx, config.WithCompilationCache(cache))}
	_, err := wasi_snapshot_preview1.Instantiate(ctx, s.runtime)
	if err == nil {
		// With more than one worker the compiler also stops when ctx ends.
		s.compiled, err = s.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, 2), code)
	}
	if err == nil {
		err = checkExports(s.compiled)
	}
	if err != nil {
		return nil, errors.Join(err, s.close(ctx))
	}
	return s, nil
}

func checkExports(compiled wazero.CompiledModule) error {
	const i32, i64 = api.ValueTypeI32, api.ValueTypeI64
	exports := func(name string, result api.ValueType, params ...api.ValueType) bool {
		f, ok := compiled.ExportedFunctions()[name]
		return ok && slices.Equal(f.ParamTypes(), params) && slices.Equal(f.ResultTypes(), []api.ValueType{result})
	}
	var missing string
	switch {
	case compiled.ExportedMemories()["memory"] == nil:
		missing = "memory"
	case !exports("alloc", i32, i32):
		missing = "alloc(len i32) i32"
	case !exports("evaluate", i64, i32, i32):
		missing = "evaluate(ptr i32, len i32) i64"
	default:
		return nil
	}
	return fmt.Errorf("it does not export %s", missing)
}

func (s *sandbox) close(ctx context.Context) error {
	return errors.Join(s.runtime.Close(ctx), s.cache.Close(ctx))
}
