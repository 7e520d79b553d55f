// Package process runs other programs so that nothing they start is left behind.
// Commands must come from exec.CommandContext.
package process
