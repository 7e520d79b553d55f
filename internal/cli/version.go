package cli

import (
	"runtime/debug"

	"neuralis/internal/compiler"
)

// releaseVersion is set by the linker in a release.
var releaseVersion string

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.0.0-dev"
}

// versionWithEngine is what --version shows.
func versionWithEngine() string {
	return version() + " (engine " + compiler.EngineVersion + ")"
}
