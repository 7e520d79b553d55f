// Package typecheck reports TypeScript's errors in a package. It runs the pinned compiler, on declarations that it
// keeps in memory, and lets it read only what an import may read.
package typecheck

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// maxFileSize is the limit, in bytes, on a file that the compiler reads.
const maxFileSize = 256 << 20

// A checker checks one package.
type checker struct {
	*project.Package
	compilerDir string
	generated   map[string]string // the declarations and default settings, by path

	mutex    sync.Mutex // the compiler's requests come on another goroutine
	findings diag.List
	sources  map[string]*diag.Source
}

// Check returns the type errors in a package's handlers, tests and UI code. It writes nothing in the package.
func Check(ctx context.Context, pkg *project.Package) (diag.List, error) {
	c := &checker{Package: pkg, generated: map[string]string{}, sources: map[string]*diag.Source{}}
	programs := c.programs()
	// Declarations that are made from a broken schema would add only false errors to its own.
	if len(programs) == 0 || pkg.Overrides.ForCheck().Merge(project.TypeFaults(pkg.Package)).HasErrors() {
		return nil, nil
	}
	dir, release, err := install(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	c.compilerDir = vfs.RealPath(dir)
	for _, file := range project.Declarations(pkg.Package) {
		c.generated[pkg.Abs(project.TypesFolder+"/"+file.Path)] = string(file.Data)
	}
	err = serve(ctx, c.compilerDir, c.read, func(ctx context.Context, tsc server) error {
		for _, program := range programs {
			if err := c.check(ctx, tsc, program); err != nil {
				return err
			}
		}
		return nil
	})
	return c.findings, err
}

// read answers the compiler's request for a file.
func (c *checker) read(path string) fileAnswer {
	if text, ok := c.generated[path]; ok {
		return fileAnswer{"value", &text}
	} else if vfs.Within(c.compilerDir, path) {
		return fileAnswer{Kind: "useOS"}
	}
	info, err := c.Files.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize || c.refuses(path, vfs.AsCode) {
		return fileAnswer{Kind: "missing"}
	}
	if text, ok := c.Files.Unsaved(path); ok {
		return fileAnswer{"value", new(strings.TrimPrefix(text, diag.BOM))}
	}
	return fileAnswer{Kind: "useOS"}
}

// refuses applies the read rule, and reports a file that it withholds.
func (c *checker) refuses(path string, use vfs.Use) bool {
	withheld := c.Files.CheckReference(path, use)
	if withheld != nil {
		name := diag.QuotePath(bundler.RelativeName(c.Dir, path))
		c.add(document.RuleFileWithheld.At(diag.InFile(c.Dir), "%s is not read for its types: %s", name, withheld.Reason).WithHint("%s", withheld.Hint))
	}
	return withheld != nil
}

func (c *checker) add(finding diag.Finding) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.findings.Add(finding)
}

func (c *checker) check(ctx context.Context, tsc server, program program) error {
	var config struct {
		FileNames []string
		Options   struct{ Lib []string }
	}
	if c.read(program.config).Kind == "missing" {
		c.add(ruleTypeError.At(diag.InFile(program.config), "the settings cannot be read, so no types are checked").WithHint("make it an ordinary file of the package"))
		return nil
	} else if err := tsc.call(ctx, "parseConfigFile", object{"file": program.config}, &config); err != nil {
		return err
	}
	// The author's settings are extended, so that a narrow "include" or a setting for output leaves nothing unchecked.
	options := object{"noEmit": true, "noCheck": false}
	for _, name := range outputOptions {
		options[name] = nil
	}
	if program.isSandboxed && config.Options.Lib == nil {
		options["lib"] = []string{"ES2023"} // the default has the DOM
	}
	roots := c.roots(program, config.FileNames)
	if len(roots) == 0 {
		return nil
	}
	extended, err := json.Marshal(object{"extends": "./" + filepath.Base(program.config), "compilerOptions": options, "files": roots, "include": []string{}})
	if err != nil {
		return err
	}
	files := maps.Clone(c.generated)
	files[program.extendedConfig()] = string(extended)
	var snapshot struct {
		Snapshot int
		Projects []struct{ Handle int }
	}
	err = tsc.call(ctx, "createSnapshot", object{"openProjects": []string{program.extendedConfig()}, "fileSystem": object{"kind": "layer", "files": files}}, &snapshot)
	for _, opened := range snapshot.Projects {
		if err == nil {
			err = c.diagnose(ctx, tsc, program, object{"snapshot": snapshot.Snapshot, "project": opened.Handle})
		}
	}
	return err
}

var outputOptions = []string{"composite", "incremental", "tsBuildInfoFile", "rootDir", "outDir", "declarationDir", "emitDeclarationOnly"}

func (c *checker) diagnose(ctx context.Context, tsc server, program program, opened object) error {
	var names []string
	if err := tsc.call(ctx, "getSourceFileNames", opened, &names); err != nil {
		return err
	}
	// A package.json may be read as settings where it may not be imported as data, whose keys an error would quote.
	if slices.ContainsFunc(names, func(name string) bool {
		return filepath.Ext(name) == ".json" && c.refuses(filepath.Clean(name), vfs.AsData)
	}) {
		return nil
	}
	for _, kind := range []string{"ConfigFileParsing", "Program", "Syntactic", "Semantic", "Global"} {
		var diagnostics []diagnostic
		if err := tsc.call(ctx, "get"+kind+"Diagnostics", opened, &diagnostics); err != nil {
			return err
		}
		for _, d := range diagnostics {
			c.report(d, program)
		}
		if kind == "Syntactic" && len(diagnostics) > 0 {
			break // as tsc does: the other errors would follow from these
		}
	}
	return nil
}
