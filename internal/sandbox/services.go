package sandbox

import (
	"context"
	"encoding/json"

	"neuralis/internal/build/abi"
)

// services are the host functions. They hold nothing: each acts on the call in its context.
type services struct{}

func (services) ReadData(ctx context.Context, path string) ([]byte, error) {
	content, err := callOf(ctx).data.Read(path)
	return []byte(content), err
}

func (services) WriteData(ctx context.Context, path string, content []byte) error {
	if len(content) > MaxPayload {
		return abi.TooLarge
	}
	return callOf(ctx).write(path, string(content))
}

func (services) ListData(ctx context.Context, path string) ([]abi.Entry, error) {
	return callOf(ctx).data.List(path)
}

func (services) CallRoute(ctx context.Context, request abi.RouteRequest) (abi.Response, error) {
	return callOf(ctx).bridge(ctx, request)
}

func (services) Context(ctx context.Context) abi.Context {
	current := callOf(ctx)
	return abi.Context{PackageID: current.Package.ID, Trust: current.trust.String()}
}

func (services) Log(ctx context.Context, level, message string, data json.RawMessage) {
	if len(data) > 0 {
		message += " " + string(data)
	}
	logConsole(ctx, level, message)
}
