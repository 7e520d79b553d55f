package diag

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// A Style colours one line of text for a terminal. The zero Style leaves text as it is.
type Style struct {
	Colour bool
}

// Bold marks what to read first.
func (s Style) Bold(text string) string { return s.render(lipgloss.NewStyle().Bold(true), text) }

// Faint marks what can be skipped.
func (s Style) Faint(text string) string { return s.render(lipgloss.NewStyle().Faint(true), text) }

// Good marks success.
func (s Style) Good(text string) string {
	return s.render(lipgloss.NewStyle().Foreground(lipgloss.Green), text)
}

// Severity gives text the colour of a severity.
func (s Style) Severity(severity Severity, text string) string {
	colour := lipgloss.Cyan
	switch severity {
	case Error:
		colour = lipgloss.Red
	case Warning:
		colour = lipgloss.Yellow
	}
	return s.render(lipgloss.NewStyle().Bold(true).Foreground(colour), text)
}

// Verdict is a tick or a cross.
func (s Style) Verdict(ok bool) string {
	if ok {
		return s.Good("✓")
	}
	return s.Severity(Error, "✗")
}

// DiffLine colours a line of a diff by its first character.
func (s Style) DiffLine(line string) string {
	switch {
	case strings.HasPrefix(line, "+"):
		return s.Good(line)
	case strings.HasPrefix(line, "-"):
		return s.Severity(Error, line)
	default:
		return line
	}
}

func (s Style) render(style lipgloss.Style, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return style.Render(text)
}
