package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestRequestsWaitWhileTheClientDoesNotRead(t *testing.T) {
	const total = maxBacklog/requestOverhead + 100
	server := NewServer(Options{})
	var called, taken atomic.Int32
	sdk.AddTool(server.viewFor(nil), &sdk.Tool{Name: "count"}, func(context.Context, *sdk.CallToolRequest, any) (*sdk.CallToolResult, any, error) {
		called.Add(1)
		return &sdk.CallToolResult{}, nil, nil
	})
	in, requests := io.Pipe()
	output, out := io.Pipe()
	go func() { out.CloseWithError(server.ServeStreams(t.Context(), in, out)) }()
	answers := bufio.NewScanner(output)
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-03-26"}}`)
	answers.Scan()
	go func() {
		for id := range total {
			fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"count"}}`+"\n", id)
			taken.Add(1)
		}
		_ = requests.Close()
	}()
	for last := int32(0); last < maxUnsent+10 || last != taken.Load(); time.Sleep(50 * time.Millisecond) {
		last = taken.Load()
	}
	if called.Load() > maxUnsent || taken.Load() == total {
		t.Errorf("with no answer read, %d requests were taken and %d calls made", taken.Load(), called.Load())
	}
	for answers.Scan() {
	}
	if called.Load() != total || answers.Err() != nil {
		t.Errorf("%d of %d calls were made: %v", called.Load(), total, answers.Err())
	}
}
