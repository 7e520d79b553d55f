package plugin

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero/experimental"

	"neuralis/internal/compiler"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/testenv"
)

const evalSource = `module.exports.run = async () => void Host.outputString(String(await eval(Host.inputString())));`

func TestMain(m *testing.M) { testenv.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var embedded, _ = compiler.New(compiler.Embedded)

func build(t *testing.T, source string) []byte {
	t.Helper()
	result, err := embedded.Compile(t.Context(), compiler.Program{
		Source:    []byte(source),
		Interface: []byte(`declare module "main" { export function run(): I32; }`),
	})
	must(t, err)
	return result.Module
}

func open(t *testing.T, binary []byte, options Options) *Module {
	t.Helper()
	module, err := Open(t.Context(), binary, options)
	must(t, err)
	t.Cleanup(module.Close)
	return module
}

func start(t *testing.T, module *Module) *Instance {
	t.Helper()
	instance, err := module.Instantiate(t.Context())
	must(t, err)
	return instance
}

func expect(t *testing.T, instance *Instance, input, want string) {
	t.Helper()
	if output, err := instance.Call(t.Context(), "run", []byte(input)); err != nil || string(output) != want {
		t.Errorf("%s gives %q, %v; want %q", input, output, err, want)
	}
}

// foreignModule has none of the compiler's marks. Its export "status" returns 3, and "spin" never does.
func foreignModule() []byte {
	return []byte("\x00asm\x01\x00\x00\x00" +
		"\x01\x05\x01\x60\x00\x01\x7f" + "\x03\x03\x02\x00\x00" +
		"\x07\x11\x02\x06status\x00\x00\x04spin\x00\x01" +
		"\x0a\x0f\x02\x04\x00\x41\x03\x0b\x08\x00\x03\x40\x0c\x00\x0b\x00\x0b")
}

func expectTimeout(t *testing.T, instance *Instance, export, input string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := instance.Call(ctx, export, []byte(input)); !errors.Is(err, context.DeadlineExceeded) || !instance.Dead() {
		t.Errorf("%s %s gives %v", export, input, err)
	}
	if _, err := instance.Call(t.Context(), export, nil); !errors.Is(err, ErrDead) {
		t.Errorf("the next call gives %v", err)
	}
}

func TestDeadlineEndsEveryKindOfLoop(t *testing.T) {
	module := open(t, build(t, evalSource), Options{})
	for _, loop := range []string{
		`for (;;) try { for (;;); } catch {}`,
		`(async () => { for (;;) await 0; })()`,
		`/(a+)+b/.test("a".repeat(99))`,
		`Array.prototype.includes.call({length: 2 ** 53}, 1)`,
		`const big = new Uint8Array(2e7); for (;;) big.copyWithin(1, 0);`,
	} {
		instance := start(t, module)
		expect(t, instance, "1 + 1", "2")
		expectTimeout(t, instance, "run", loop)
	}
}

func TestWhichFailuresEndTheInstance(t *testing.T) {
	module := open(t, build(t, evalSource), Options{})
	instance := start(t, module)
	_, err := instance.Call(t.Context(), "run", []byte(`throw new Error("boom")`))
	if thrown, ok := errors.AsType[*GuestError](err); !ok || !strings.HasPrefix(thrown.Message, "Error: boom\n") {
		t.Errorf("a throw gives %v", err)
	}
	if _, err := instance.Call(t.Context(), "absent", nil); err == nil {
		t.Error("an absent export was called")
	}
	expect(t, instance, "1", "1")

	_, err = instance.Call(t.Context(), "run", []byte(`try { Http.request({url: "http://127.0.0.1:1/"}) } catch {}`))
	if !errors.Is(err, ErrHostNotAllowed) || !instance.Dead() {
		t.Errorf("a request to a host that is not allowed gives %v", err)
	}
	instance = start(t, module)
	if _, err = instance.Call(t.Context(), "run", []byte(`new ArrayBuffer(1e9)`)); !instance.Dead() {
		t.Errorf("the instance lives after %v", err)
	}
}

func TestInstancesAreFreshAndApart(t *testing.T) {
	type caller struct{}
	options := Options{Log: func(ctx context.Context, level, text string) {
		if level != "warn" || text != ctx.Value(caller{}) {
			t.Errorf("%v got the log line %s %q", ctx.Value(caller{}), level, text)
		}
	}}
	module := open(t, build(t, `let seen = "";
		module.exports.run = () => { __neuralisEngine.log("warn", Host.inputString()); Host.outputString(seen += Host.inputString()); };`), options)
	var callers sync.WaitGroup
	for i := range 32 {
		callers.Go(func() {
			name := fmt.Sprint("caller ", i)
			ctx := context.WithValue(t.Context(), caller{}, name)
			instance, err := module.Instantiate(ctx)
			if err != nil {
				t.Error(err)
				return
			}
			defer instance.Close()
			if output, err := instance.Call(ctx, "run", []byte(name)); string(output) != name {
				t.Errorf("%s got %q, %v", name, output, err)
			}
		})
	}
	callers.Wait()
}

func TestANewSnapshotIsNotCompiledAgain(t *testing.T) {
	small := build(t, `module.exports.run = () => void Host.outputString("small");`)
	large := build(t, `const table = new Uint8Array(3e6).fill(7); module.exports.run = () => void Host.outputString(String(table.at(-1)));`)
	cacheDir := t.TempDir()
	for want, binary := range map[string][]byte{"small": small, "7": wasm.WithCustomSection(large, "stamp", []byte("1"))} {
		module, err := Open(testenv.WithCache(t, cacheDir), binary, Options{})
		must(t, err)
		t.Cleanup(module.Close)
		expect(t, start(t, module), "", want)
	}
	if entries, _ := filepath.Glob(filepath.Join(cacheDir, "entries", "[0-9a-f]*")); len(entries) != 1 {
		t.Errorf("the cache has %d entries", len(entries))
	}
}

func TestForeignModule(t *testing.T) {
	instance := start(t, open(t, foreignModule(), Options{}))
	if _, err := instance.Call(t.Context(), "status", nil); err == nil || !strings.Contains(err.Error(), "status 3") {
		t.Errorf("a bare status gives %v", err)
	}
	expectTimeout(t, instance, "spin", "")
}

func TestDamagedModuleIsAnError(t *testing.T) {
	whole := build(t, evalSource)
	for _, binary := range [][]byte{nil, []byte("text"), whole[:len(whole)/2]} {
		if _, err := Open(t.Context(), binary, Options{}); err == nil {
			t.Errorf("%d bytes were opened", len(binary))
		}
	}
}

func TestSlowMemoryStaysFlatOver50000Calls(t *testing.T) {
	module := open(t, build(t, `module.exports.run = async () => {
		const cycle = { text: Host.inputString(), random: Math.random() };
		cycle.self = cycle;
		if (cycle.text.endsWith("7")) throw new Error(cycle.text);
		Host.outputString(await cycle.text);
	};`), Options{})
	var memories []*wasm.Memory // the arena's and the guest's
	watched := experimental.WithMemoryAllocator(t.Context(), experimental.MemoryAllocatorFunc(func(capacity, limit uint64) experimental.LinearMemory {
		memories = append(memories, allocator(module.image.newMemory())(capacity, limit).(*wasm.Memory))
		return memories[len(memories)-1]
	}))
	plugin, err := module.compiled.Instance(watched, extism.PluginInstanceConfig{})
	must(t, err)
	instance, settled := &Instance{plugin: plugin}, 0
	size := func() int { return len(*memories[0]) + len(*memories[1]) }
	for i := range 50_000 {
		text := fmt.Sprint("call number ", i)
		output, err := instance.Call(t.Context(), "run", []byte(text))
		if fails := i%10 == 7; fails != (err != nil) || !fails && string(output) != text {
			t.Fatalf("%s gives %q, %v", text, output, err)
		}
		if i == 10_000 {
			settled = size()
		}
	}
	if size() > settled {
		t.Errorf("memory grew from %d to %d bytes", settled, size())
	}
}
