package typecheck

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"

	"neuralis/internal/cache"
	"neuralis/internal/pinned"
	"neuralis/internal/process"
	"neuralis/internal/safewrite"
)

// timeLimit is how long TypeScript may take over one package.
const timeLimit = 5 * time.Minute

// installing keeps the packages of a workspace from each fetching the compiler.
var installing sync.Mutex

// install returns the folder of the pinned compiler and its standard declarations.
func install(ctx context.Context) (dir string, release func(), err error) {
	pkg, ok := pinned.TypeScript()
	if !ok {
		return "", nil, fmt.Errorf("no TypeScript is pinned for %s/%s; run `neuralis types` and your own tsc", runtime.GOOS, runtime.GOARCH)
	}
	installing.Lock()
	defer installing.Unlock()
	return cache.Folder(ctx, cache.Key([]byte("program"), []byte(pkg.Digest)), func() (tree []safewrite.File, err error) {
		files, err := pkg.Load(ctx)
		for name, data := range files {
			if name, ok := strings.CutPrefix(name, "lib/"); ok {
				tree = append(tree, safewrite.File{Path: name, Data: data, Executable: strings.HasPrefix(name, "tsc")})
			}
		}
		return tree, err
	})
}

// A server is a running `tsc --api`. Unlike plain tsc, it asks before it reads a file, and takes files that are on no disk.
type server struct{ conn jsonrpc2.Conn }

// serve runs the compiler in dir for as long as use takes.
func serve(ctx context.Context, dir string, read func(path string) fileAnswer, use func(context.Context, server) error) error {
	// Without --runExternalCode it starts no plugin that a tsconfig.json names.
	cmd := exec.Command(filepath.Join(dir, "tsc"), "--api", "--async", "--callbacks=readFile,writeFile:noop,removeFile:noop",
		fmt.Sprint("--useCaseSensitiveFileNames=", runtime.GOOS == "linux"))
	cmd.Dir, cmd.Env = dir, []string{"GOGC=400"} // nearly all that it allocates stays in use
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	running, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() {
		_, err := process.Run(ctx, timeLimit, cmd)
		ended <- err
		stop()
	}()
	conn.Go(running, func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		var path string
		if err := json.Unmarshal(request.Params(), &path); err != nil {
			return nil, err
		}
		answer, err := json.Marshal(read(filepath.Clean(path)))
		return jsonrpc2.RawMessage(answer), err
	})
	err = use(running, server{conn})
	_ = conn.Close() // the compiler ends with its input
	if failure := <-ended; err != nil && failure != nil {
		err = failure
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return fmt.Errorf("TypeScript %s: %w", pinned.TypeScriptVersion, err)
	}
	return err
}

type fileAnswer struct {
	Kind  string  `json:"kind"` // "value", "missing", or "useOS" to have the compiler read the disk
	Value *string `json:"value,omitzero"`
}

type object = map[string]any

func (s server) call(ctx context.Context, method string, params object, result any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	var answer jsonrpc2.RawMessage
	if _, err := s.conn.Call(ctx, method, jsonrpc2.RawMessage(encoded), &answer); err != nil || len(answer) == 0 {
		return err
	}
	return json.Unmarshal(answer, result)
}
