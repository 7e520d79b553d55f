// Package document reads users' files once, with positions and limits, and edits them without disturbing their layout.
package document

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/vfs"
)

// MaxFileSize is the most that is read of one file, in bytes.
const MaxFileSize = 16 << 20

// Read reads a text file. It gives nil, and adds the reason to findings, if there is no text to be had.
// A missing file is such a reason, so look first for one that is optional.
func Read(files *vfs.Files, path string, findings *diag.List) *diag.Source {
	return readUpTo(files, path, MaxFileSize, findings)
}

func readUpTo(files *vfs.Files, path string, limit int64, findings *diag.List) *diag.Source {
	text, err := files.ReadFile(path, limit)
	if err != nil {
		findings.Add(Unreadable(path, err))
		return nil
	}
	return Decode(path, text, findings)
}

// Unreadable explains why path could not be opened.
func Unreadable(path string, err error) diag.Finding {
	place := diag.InFile(path)
	if withheld, ok := errors.AsType[*vfs.WithheldError](err); ok {
		subject := "the file"
		if target, notLink := os.Readlink(path); notLink == nil {
			subject = "the link to " + diag.QuotePath(target)
		}
		return RuleFileWithheld.At(place, "%s is not read: %s", subject, withheld.Reason).WithHint("%s", withheld.Hint)
	}
	switch large, isLarge := errors.AsType[*vfs.TooLargeError](err); {
	case errors.Is(err, vfs.ErrFolder):
		return RuleFileUnreadable.At(place, "this is a folder, where a file is expected").WithHint("rename the folder, or put a file in its place")
	case errors.Is(err, vfs.ErrSpecial):
		return RuleFileUnreadable.At(place, "this is a pipe, a socket or a device, where a file is expected").WithHint("put an ordinary file in its place")
	case isLarge:
		return ruleFileTooLarge.At(place, "the file is %s, and the limit is %s", diag.Size(large.Size), diag.Size(large.Limit)).
			WithHint("move bulk data to a file of its own")
	}
	if target, notLink := os.Readlink(path); notLink == nil && !errors.Is(err, fs.ErrPermission) {
		fault := "leads in a circle"
		if errors.Is(err, fs.ErrNotExist) {
			fault = "leads to nothing"
		}
		return RuleFileUnreadable.At(place, "the link to %s %s", diag.Quote(target), fault).WithHint("point it at a file, or remove it")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return RuleFileUnreadable.At(place, "the file does not exist").WithHint("create it, or correct the name")
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return RuleFileUnreadable.At(place, "cannot read it: %v", err).WithHint("check its permissions")
}

// Decode checks that text is UTF-8. It gives nil for UTF-16 and binary data.
func Decode(path, text string, findings *diag.List) *diag.Source {
	if encoding := foreignEncoding(text); encoding != "" {
		findings.Add(ruleFileEncoding.At(diag.InFile(path), "the file's encoding is %s, not UTF-8 text", encoding).WithHint("save it as UTF-8"))
		return nil
	}
	source := diag.NewSource(path, text)
	if !utf8.ValidString(text) {
		at := firstInvalidByte(text)
		findings.Add(ruleFileInvalidUTF8.At(source.Span(at, at+1), "the byte 0x%02X is not UTF-8", text[at]).
			WithHint("the file's encoding may be Windows-1252 or Latin-1; save it as UTF-8"))
	}
	return source
}

func foreignEncoding(text string) string {
	head := text[:min(len(text), 512)]
	switch {
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"), strings.HasPrefix(head, "\x00\x00\xfe\xff"):
		return "UTF-32"
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "\xfe\xff"):
		return "UTF-16"
	case len(head) >= 4 && (head[0] == 0) == (head[2] == 0) && (head[1] == 0) == (head[3] == 0) && (head[0] == 0) != (head[1] == 0):
		return "UTF-16"
	case strings.Contains(head, "\x00"):
		return "binary"
	default:
		return ""
	}
}

func firstInvalidByte(text string) int {
	for offset, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
			return offset
		}
	}
	return 0
}

// ReadJSON reads and parses a JSON file. It gives nil if nothing could be made of it.
func ReadJSON(files *vfs.Files, path string, findings *diag.List) *Value {
	source := Read(files, path, findings)
	if source == nil {
		return nil
	}
	return ParseJSON(source, findings)
}

var (
	RuleFileUnreadable = diag.Define(diag.Rule{
		ID: "file/unreadable", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "A file cannot be read",
		Explanation: "The name is a folder, a device, a link that leads nowhere or in a circle, or a file that you may not read.",
		Failing:     example.Link("tools/echo.json", "missing.json"),
		Passing:     example.Tool("", ""),
	})
	RuleFileWithheld = diag.Define(diag.Rule{
		ID: "file/withheld", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary: "An import or a link names a private file, or data from elsewhere on the machine",
		Explanation: "No command reads keys, logins or environment files for a package, and data comes only from the package, " +
			"its workspace or repository, and its dependencies. An override does not make such a file readable.",
		Failing: example.PairedTool("import '../../.env' with { type: 'text' };\n" + example.EchoHandler).And(example.File(".env", "TOKEN=secret")),
		Passing: example.PairedTool(example.EchoHandler).And(example.File(".env", "TOKEN=secret")),
	})
	ruleFileTooLarge = diag.Define(diag.Rule{
		ID: "file/too-large", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "A file is larger than 16 MiB",
		Explanation: "No manifest, schema or markdown file needs that much. It is refused by its size, unread.",
		Failing:     example.Tool(`"$comment": "`+diag.FillerMark+`"`, "").Filled("x", 17<<20),
		Passing:     example.Tool("", ""),
	})
	ruleFileEncoding = diag.Define(diag.Rule{
		ID: "file/encoding", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error,
		Summary:     "A file is UTF-16 or binary",
		Explanation: "The host reads every file as UTF-8. Windows PowerShell's > and Notepad's \"Unicode\" both write UTF-16.",
		Failing:     example.File("tools/echo.json", "\xff\xfe{\x00}\x00"),
		Passing:     example.Tool("", ""),
	})
	ruleFileInvalidUTF8 = diag.Define(diag.Rule{
		ID: "file/invalid-utf8", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A file holds bytes that are not UTF-8",
		Explanation: "The file was probably saved in an older encoding such as Windows-1252. The host loads it, with each such byte turned into U+FFFD.",
		Failing:     example.Tool("\"$comment\": \"caf\xe9\"", ""),
		Passing:     example.Tool(`"$comment": "café"`, ""),
	})
)
