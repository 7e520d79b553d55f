package abi

import "bytes"

// Failure reads the failure in an export's output. A module that extism-js compiled has no other way to report a rejection.
func Failure(export string, output []byte) (message string, failed bool) {
	if len(output) == 0 {
		return "Error: " + export + " returned a promise that never settled", true
	}
	if text, found := bytes.CutPrefix(output, []byte("!")); found {
		return string(text), true
	}
	return "", false
}
