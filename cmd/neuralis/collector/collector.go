// Package collector spares most commands the garbage collector, which would take up to a third of their time, and page faults.
//
// The libraries' init functions fill nearly all of the first 4 MB, so main would be too late. Go initialises packages
// in the order of their paths, and this one comes before those of internal/.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
)

// The first collection comes at 4 MB times the percentage, here 160 MB; later ones come when the heap has grown fivefold.
const firstPercent, laterPercent = 4000, 400

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1)
		useHugePages(4 << 20 * firstPercent / 100)
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
	}
}
