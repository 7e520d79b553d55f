package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"neuralis/internal/build/abi"
	"neuralis/internal/compiler"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/process"
	"neuralis/internal/safewrite"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

// hostBuildTimeout leaves the builder room to report its own limit, which is 30 seconds for extism-js.
const hostBuildTimeout = 50 * time.Second

// BuildThere is the advice for a project's package that reaches a host without a module.
const BuildThere = "build it on the host, with its Build button or the host's `neuralis package build`; both need extism-js on the server, as in the Docker image"

const builderFile = "dist/src/cli/neuralis-build.js"

// A HostBuild is the kernel's `neuralis-build`.
type HostBuild struct {
	Kernel *hostkit.Kit
	// OwnCompiler puts this program first on the builder's PATH, as extism-js.
	OwnCompiler bool
	Timeout     time.Duration // 0 for DefaultTimeout
	// OnStart, if set, is told the command line before it runs.
	OnStart func(command string)
}

// A hostFailure is a build that the builder refused or did not finish.
type hostFailure struct {
	Message string // with all that the builder printed
	Folder  string // what it was given, which stays until the next build
}

func (f *hostFailure) Error() string { return f.Message }

// Command is the command line that Build runs, for people to read.
func (b HostBuild) Command() string {
	return "node " + diag.Printable(b.Kernel.Path(builderFile))
}

// Usable says what the machine lacks to run the builder, or gives nil.
func (b HostBuild) Usable() error {
	if _, err := exec.LookPath("node"); err != nil {
		return fmt.Errorf("the builder of %s needs Node, and node is not on the PATH; install it from nodejs.org", hostkit.Name)
	}
	if !vfs.Exists(b.Kernel.Path(builderFile)) {
		return fmt.Errorf("%s in %s has no %s; install it again, or name another with --kernel", b.Kernel, b.Kernel.Dir, builderFile)
	}
	return nil
}

// Build lays the files out as a package below dir's .neuralis/, builds that, and gives the artifacts.
// Any error but a *Failure is the environment's.
func (b HostBuild) Build(ctx context.Context, dir string, files []safewrite.File) (Artifacts, error) {
	if err := b.Usable(); err != nil {
		return nil, err
	}
	work := filepath.Join(dir, WorkFolder, "portable")
	unlock, err := safewrite.LockWithin(ctx, dir, work+".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	root, err := layOut(work, files)
	if err != nil {
		return nil, err
	}
	output, err := b.run(ctx, root)
	if err != nil {
		return nil, err
	}
	artifacts, lack := readArtifacts(root)
	if lack != "" {
		return nil, &hostFailure{Message: process.WithOutput("the host's builder reported success, but "+lack, output), Folder: root}
	}
	return artifacts, nil
}

// layOut names the folder for its content, so that a builder that outlived a killed build cannot write into another source's.
func layOut(work string, files []safewrite.File) (string, error) {
	var content []byte
	for _, file := range files {
		content = append(content, file.Data...)
	}
	root := filepath.Join(work, abi.Hash(content)[:8])
	if err := os.RemoveAll(work); err != nil {
		return "", err
	}
	// Without this, the builder's esbuild would take the author's, from a folder above.
	return root, safewrite.Fill(root, append([]safewrite.File{{Path: "tsconfig.json", Data: []byte("{}\n")}}, files...))
}

// run gives what the builder printed. Nothing that it started outlives it.
func (b HostBuild) run(ctx context.Context, root string) (string, error) {
	cmd := exec.Command("node", b.Kernel.Path(builderFile), ".")
	cmd.Dir = root
	if b.OwnCompiler {
		remove, err := lendCompiler(ctx, cmd)
		if err != nil {
			return "", fmt.Errorf("cannot give the host's builder this program as %s: %w", compiler.ExtismJS, err)
		}
		defer remove()
	}
	if b.OnStart != nil {
		b.OnStart(b.Command())
	}
	output, err := process.Run(ctx, cmp.Or(b.Timeout, hostBuildTimeout), cmd)
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		return "", &hostFailure{Message: "the host's builder " + failure.Error(), Folder: root}
	}
	return output, err
}

// readArtifacts gives all four, or else a clause that says what is wrong.
func readArtifacts(root string) (artifacts Artifacts, lack string) {
	artifacts = Artifacts{}
	for _, name := range ArtifactNames {
		content, err := vfs.Disk.ReadFile(filepath.Join(root, DistFolder, name), math.MaxInt64)
		if err != nil {
			return nil, "wrote no " + DistFolder + "/" + name
		}
		artifacts[name] = []byte(content)
	}
	if !wasm.IsModule(artifacts[ModuleFile]) {
		return nil, diag.Quote(ModuleFile) + " is not a WebAssembly module"
	}
	return artifacts, ""
}

// lendCompiler puts this program first on cmd's PATH, under the name at which it acts as extism-js.
// The folder is a temporary one, because the package's path may hold the PATH's separator.
func lendCompiler(ctx context.Context, cmd *exec.Cmd) (remove func(), err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	folder, remove, err := safewrite.TempDir("bin")
	if err != nil {
		return nil, err
	}
	if err := alias(program, filepath.Join(folder, compiler.ExtismJS)); err != nil {
		remove()
		return nil, err
	}
	cmd.Env = append(cmd.Environ(), "PATH="+vfs.RealPath(folder)+string(os.PathListSeparator)+os.Getenv("PATH"))
	cmd.Env = append(cmd.Env, self.PathsOf(ctx).Environ()...)
	return remove, nil
}

func alias(program, name string) error {
	if runtime.GOOS != "windows" {
		return os.Symlink(program, name)
	}
	content, err := os.ReadFile(program) // there, a link takes a privilege
	if err != nil {
		return err
	}
	return os.WriteFile(name+".exe", content, 0o700)
}
