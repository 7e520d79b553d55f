package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
	"neuralis/internal/process"
)

const (
	linkMode = "120000"
	// maxLinkDepth is how many links to folders are followed within one another. They can form a loop.
	maxLinkDepth = 2
)

// A revision is a commit, as seen from one folder of the working tree.
type revision struct {
	dir, commit string
	bytesLeft   int
}

// readRevision returns the files below dir in a commit. It asks for objects, since `git archive` obeys export-ignore.
func readRevision(ctx context.Context, name, dir string) ([]archive.File, error) {
	r := &revision{dir: dir, bytesLeft: archive.MaxSize}
	commit, err := r.git(ctx, "", "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("%s is no folder, archive or git revision (%w); a shallow clone may have to fetch it", diag.Quote(name), err)
	}
	r.commit = strings.TrimSpace(string(commit))
	return r.readTree(ctx, "", 0, r.commit)
}

// readTree reads what `git ls-tree` lists for the arguments, and puts prefix before each path.
func (r *revision) readTree(ctx context.Context, prefix string, linkDepth int, args ...string) (files []archive.File, err error) {
	listing, err := r.git(ctx, "", append([]string{"ls-tree", "-r", "-z"}, args...)...)
	if err != nil {
		return nil, err
	}
	var wanted []string
	var requests strings.Builder
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		name = path.Join(prefix, name)
		switch fields := strings.Fields(about); {
		case len(fields) != 3 || fields[1] != "blob" || slices.Contains(strings.Split(name, "/"), "node_modules"):
		case fields[0] == linkMode && !strings.ContainsAny(name, "\r\n"):
			wanted = append(wanted, name)
			fmt.Fprintf(&requests, "%s:./%s\n", r.commit, name)
		case isCompared(name):
			wanted = append(wanted, name)
			fmt.Fprintln(&requests, fields[2])
		default:
			files = append(files, archive.File{Path: name})
		}
	}
	answers, err := r.git(ctx, requests.String(), "cat-file", "--batch", "--follow-symlinks")
	if err != nil {
		return nil, err
	}
	for _, name := range wanted {
		var id, kind string
		var content []byte
		switch id, kind, content, answers = nextObject(answers); {
		case kind == "blob":
			files = append(files, archive.File{Path: name, Data: content})
		case kind == "tree" && linkDepth < maxLinkDepth:
			linked, err := r.readTree(ctx, name, linkDepth+1, "--full-tree", id)
			if err != nil {
				return nil, err
			}
			files = append(files, linked...)
		case kind == "missing":
			return nil, fmt.Errorf("git lacks the content of %s; fetch the revision", diag.Quote(name))
		}
	}
	return files, nil
}

// isCompared reports whether a file's content matters. Of any other, the name is enough.
func isCompared(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".md", ".mdc":
		return true
	}
	return jsast.IsScript(strings.ToLower(name)) && strings.Contains("/"+name, "/src/") // a route may import its pattern or its methods
}

// nextObject splits one answer off the output of `git cat-file --batch`: "ID KIND SIZE", or for a link that
// leads to no object "REASON SIZE", and then that many bytes and a line feed.
func nextObject(answers []byte) (id, kind string, content, rest []byte) {
	header, rest, _ := bytes.Cut(answers, []byte("\n"))
	fields := strings.Split(string(header), " ")
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil || size < 0 || size >= len(rest) {
		return "", "missing", nil, rest
	}
	if len(fields) == 3 {
		id, kind = fields[0], fields[1]
	}
	return id, kind, rest[:size], rest[size+1:]
}

func (r *revision) git(ctx context.Context, input string, args ...string) ([]byte, error) {
	// A clone can hold a folder that git takes for a bare repository, whose settings name programs to run.
	command := exec.Command("git", append([]string{"-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false"}, args...)...)
	command.Dir, command.Stdin = r.dir, strings.NewReader(input)
	if os.Getenv("GIT_WORK_TREE") == "" {
		// A hook sets GIT_DIR alone, with which git would take the package's folder for the repository's root.
		command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_DIR=") })
	}
	stdout, stderr := &limitedBuffer{left: &r.bytesLeft}, &strings.Builder{}
	command.Stdout, command.Stderr = stdout, stderr
	switch _, err := process.Run(ctx, 0, command); {
	case r.bytesLeft < 0:
		return nil, errTooLarge
	case err != nil && stderr.Len() > 0:
		complaint, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, errors.New("git: " + strings.TrimPrefix(complaint, "fatal: "))
	default:
		return stdout.data, err
	}
}

var errTooLarge = fmt.Errorf("the revision has more than %s of JSON, markdown and source code; name the packages' own folders", diag.Size(archive.MaxSize))

type limitedBuffer struct {
	data []byte
	left *int
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if *b.left -= len(data); *b.left < 0 {
		return 0, errTooLarge
	}
	b.data = append(b.data, data...)
	return len(data), nil
}
