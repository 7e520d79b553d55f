package mcp

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/sandbox"
)

const logPatience = 2 * time.Second

// relayLogs returns a function that sends a call's log to its client, and one that waits until all is sent.
// If the client stalls, the rest is left out: the call holds the data folder, which other processes wait for.
func relayLogs(ctx context.Context, session *sdk.ServerSession) (send func(sandbox.Line), flush func()) {
	sending := make(chan struct{}, 1) // holds a token while a line is on its way
	var stalled atomic.Bool           // a rebuild logs from another goroutine
	send = func(line sandbox.Line) {
		if stalled.Load() {
			return
		}
		select {
		case sending <- struct{}{}:
			go func() {
				sendLog(ctx, session, line)
				<-sending
			}()
		case <-time.After(logPatience):
			stalled.Store(true)
		}
	}
	return send, func() {
		sending <- struct{}{}
		<-sending
	}
}

//nolint:staticcheck // deprecated by the newest protocol, and still what clients show
func sendLog(ctx context.Context, session *sdk.ServerSession, line sandbox.Line) {
	levels := map[string]sdk.LoggingLevel{"debug": "debug", "warn": "warning", "error": "error"}
	message := &sdk.LoggingMessageParams{Logger: line.Package, Level: cmp.Or(levels[line.Level], "info"), Data: line.Text}
	_ = session.Log(ctx, message) // the client may have gone
}
