package cache

import (
	"bytes"
	"context"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

const sealSuffix = ".crc"

// Compile calls compile, which is to compile that WebAssembly module with the
// given context and configuration, so that its machine code comes from the cache
// or goes into it. If compile fails it is called once more, without the cache.
//
// wazero checks only part of what it reads back, and would run the rest. So each
// of its files gets a checksum beside it, and is removed unless the two agree.
func Compile(ctx context.Context, module []byte, compile func(context.Context, wazero.RuntimeConfig) error) error {
	ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	// wazero's own key tells apart the modules that share a folder, so a fast hash will do.
	dir := locate(ctx, Key(checksum(module)))
	if dir == "" {
		return compile(ctx, config)
	}
	whole := removeDamaged(dir)
	if len(whole) == 0 {
		compilationCaches.Delete(dir) // with the code in memory, wazero would not write its file again
	}
	cache, err := compilationCache(dir)
	if err != nil || whole == nil || compile(ctx, config.WithCompilationCache(cache)) != nil {
		return compile(ctx, config)
	}
	for _, path := range codeFiles(dir) {
		if !whole[path] {
			_ = os.WriteFile(path+sealSuffix, fileChecksum(path), 0o600)
			trim(filepath.Dir(dir), budget)
		}
	}
	return nil
}

// compilationCaches has one cache for each folder, so that a process reads a module's machine code only once.
var compilationCaches sync.Map

func compilationCache(dir string) (wazero.CompilationCache, error) {
	open, _ := compilationCaches.LoadOrStore(dir, sync.OnceValues(func() (wazero.CompilationCache, error) {
		return wazero.NewCompilationCacheWithDir(dir)
	}))
	return open.(func() (wazero.CompilationCache, error))()
}

// removeDamaged gives the files that remain, or nil if a damaged one does.
func removeDamaged(dir string) map[string]bool {
	whole := map[string]bool{}
	for _, path := range codeFiles(dir) {
		seal, _ := os.ReadFile(path + sealSuffix)
		if len(seal) > 0 && bytes.Equal(seal, fileChecksum(path)) {
			whole[path] = true
		} else if os.RemoveAll(path) != nil {
			return nil
		}
	}
	return whole
}

// codeFiles lists wazero's finished files, which it keeps in a folder for each of its versions.
func codeFiles(dir string) []string {
	var paths []string
	names, _ := fs.Glob(os.DirFS(dir), "*/*")
	for _, name := range names {
		if isKey(filepath.Base(name)) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// fileChecksum gives nil for a file that cannot be read.
func fileChecksum(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	hash := crc32.NewIEEE()
	if _, err := io.Copy(hash, file); err != nil {
		return nil
	}
	return hash.Sum(nil)
}
