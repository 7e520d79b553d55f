package ui

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// reactMajor gives the React that a package is built for, and the place that decides it:
// the installed one, else the declared range, else the host's.
func reactMajor(pkg *kernel.Package) (int, diag.Place) {
	major, place := hostReactMajor, pkg.AppModule.Value.KeyPlace
	// Development comes first: it says what an install would bring.
	for _, section := range []string{"devDependencies", "dependencies", "peerDependencies"} {
		if declared := pkg.NPM.Get(section, "react"); declared != nil {
			major, place = majorOfRange(declared.Str()), declared.Place
			break
		}
	}
	if react := installed(pkg.Files, vfs.RealPath(pkg.Dir), "react"); react != nil {
		// Experimental builds are numbered 0.0.0.
		text, _, _ := strings.Cut(react.manifest.Get("version").Str(), ".")
		if number, _ := strconv.Atoi(text); number > 0 {
			major = number
		}
	}
	return major, place
}

// majorOfRange gives the host's major if an npm range admits it or names no version, else the highest that it admits.
func majorOfRange(versions string) int {
	if strings.HasPrefix(versions, "npm:") {
		versions = versions[strings.LastIndexByte(versions, '@')+1:]
	}
	best := 0
	for alternative := range strings.SplitSeq(versions, "||") {
		lowest, highest := majorBounds(alternative)
		if lowest <= hostReactMajor && hostReactMajor <= highest {
			return hostReactMajor
		}
		if highest == unbounded {
			highest = lowest
		}
		best = max(best, highest)
	}
	return cmp.Or(best, hostReactMajor)
}

const unbounded = 1 << 30

func majorBounds(comparators string) (lowest, highest int) {
	if from, to, isSpan := strings.Cut(comparators, " - "); isSpan {
		comparators = ">=" + strings.TrimSpace(from) + " <=" + strings.TrimSpace(to)
	}
	highest = unbounded
	comparator := regexp.MustCompile(`(?:^|\s)([<>]=?|[~^=]?)\s*v?(\d+)(\S*)`)
	for _, parts := range comparator.FindAllStringSubmatch(comparators, -1) {
		operator, rest := parts[1], parts[3]
		major, _ := strconv.Atoi(parts[2])
		switch {
		case operator == ">" && strings.Trim(rest, ".xX*") == "":
			lowest = major + 1
		case operator == ">" || operator == ">=":
			lowest = major
		case operator == "<" && strings.Trim(rest, ".0xX*-") == "":
			highest = major - 1
		case operator == "<" || operator == "<=":
			highest = major
		default:
			lowest, highest = major, major
		}
	}
	return lowest, highest
}
