package build

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"neuralis/internal/compiler"
	"neuralis/internal/safewrite"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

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
