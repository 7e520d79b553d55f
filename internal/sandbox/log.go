package sandbox

import (
	"context"
	"fmt"
	"strings"

	"neuralis/internal/diag"
)

// A Line is one entry of the log. Its text may span lines, and hold anything: show it with Format.
type Line struct {
	Package  string
	Level    string // debug, info, warn or error
	Text     string
	FromHost bool // a remark of the sandbox's, rather than the package's own words
	// IsLostWork marks the remark that a call left a timer with work in it.
	IsLostWork bool
	// Detail is, for the entry of a failed call, the lines that a report should add to the call's error.
	Detail string
}

// Format gives the entry as lines that are safe to print, each with a line end.
// Each has the label, so a guest cannot pass its text off as another program's.
func (l Line) Format(style diag.Style) string {
	label := diag.Printable(l.Level)
	switch l.Level {
	case "error":
		label = style.Severity(diag.Error, label)
	case "warn":
		label = style.Severity(diag.Warning, label)
	}
	source := l.Package
	if l.FromHost {
		source = "sandbox"
	}
	label = style.Faint("["+diag.Printable(source)+"]") + " " + label + ": "
	return label + strings.ReplaceAll(diag.PrintableLines(strings.TrimRight(l.Text, "\r\n")), "\n", "\n"+label) + "\n"
}

// Rejection recognises the line that guest/extism/rejections.ts logs for a promise that was rejected with no handler.
func (l Line) Rejection() (message, stack string, ok bool) {
	text, ok := strings.CutPrefix(l.Text, "Unhandled rejection: ")
	message, _, _ = strings.Cut(text, "\n    at ")
	return message, text[len(message):], ok && l.Level == "error"
}

// IsMalformedToolResult recognises the warning of a tool's result that has a faulty block.
func (l Line) IsMalformedToolResult() bool {
	return l.Level == "warn" && strings.HasPrefix(l.Text, "the tool ") && strings.Contains(l.Text, " returned a malformed result: ")
}

func (g *guest) log(line Line) {
	show, secrets := g.host.settings.Log, g.host.Secrets()
	if g.test.takesRejection(line) || show == nil {
		return
	}
	if strings.Contains(line.Text, "    at ") {
		line.Text = g.MapStack(line.Text)
	}
	if line.Detail != "" {
		line.Detail = g.MapStack(line.Detail)
	}
	line.Package = g.Package.ID
	secrets.Learn(line.Text)
	g.host.outbox.post(len(line.Text), func() {
		line.Text, line.Detail = secrets.Mask(line.Text), secrets.Mask(line.Detail)
		show(line)
	})
}

func (g *guest) warn(format string, args ...any) {
	g.log(Line{Level: "warn", Text: fmt.Sprintf(format, args...), FromHost: true})
}

func logConsole(ctx context.Context, level, text string) {
	callOf(ctx).log(Line{Level: level, Text: text})
}
