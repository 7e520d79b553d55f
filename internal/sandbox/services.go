package sandbox

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/sandbox/plugin"
)

// hostFunctions returns what a module imports.
func hostFunctions() (functions []plugin.Function) {
	// abi answers these itself, so they are traced from outside.
	constant := map[string]string{"get_config": "config", "emit_event": "emitEvent"}
	for _, function := range abi.Functions(services{}) {
		functions = append(functions, plugin.BytesFunction(function.Name, func(ctx context.Context, request []byte) []byte {
			if member, ok := constant[function.Name]; ok {
				current := callOf(ctx)
				defer current.end(current.begin(member, ""), "", nil)
			}
			return function.Handle(ctx, request)
		}))
	}
	return functions
}

// services are the host functions. They hold nothing: each acts on the call in its context.
type services struct{}

func (services) ReadData(ctx context.Context, path string) ([]byte, error) {
	current := callOf(ctx)
	record := current.begin(functionRead, path)
	content, err := current.read(path)
	current.end(record, content, err)
	return []byte(content), err
}

func (services) WriteData(ctx context.Context, path string, content []byte) (err error) {
	current := callOf(ctx)
	record := current.begin(functionWrite, path)
	if record.Body, err = string(content), abi.TooLarge; len(content) <= MaxPayload {
		err = current.write(path, record.Body)
	}
	current.end(record, "", err)
	return err
}

func (services) ListData(ctx context.Context, path string) ([]abi.Entry, error) {
	current := callOf(ctx)
	record := current.begin("data.list", path)
	entries, err := current.data.List(path)
	answer := ""
	if err == nil {
		answer = diag.Count(len(entries), "name")
	}
	current.end(record, answer, err)
	return entries, err
}

func (services) CallRoute(ctx context.Context, request abi.RouteRequest) (abi.Response, error) {
	current := callOf(ctx)
	if current.test != nil && request.PackageID == runnerID {
		return abi.Response{Body: current.test.Answer(ctx, request.Body)}, nil
	}
	request.Method = strings.ToUpper(request.Method)
	record := current.begin(FunctionRoute, request.Path)
	record.Callee, record.Method, record.Body = request.PackageID, request.Method, string(request.Body)
	current.host.registerSent(Request{Target: request.Path, Body: request.Body})
	current.learnFrom(record)
	response, err := current.bridge(ctx, request, record)
	record.Status = response.Status
	current.end(record, string(response.Body), err)
	return response, err
}

func (services) Context(ctx context.Context) abi.Context {
	current := callOf(ctx)
	current.end(current.begin("context", ""), current.trust.String(), nil)
	return abi.Context{PackageID: current.Package.ID, Trust: current.trust.String()}
}

func (services) Log(ctx context.Context, level, message string, data json.RawMessage) {
	if level == levelTimersPending {
		callOf(ctx).leftTimers = true
		return
	}
	if level == levelNoRedirect {
		callOf(ctx).redirect = message
		return
	}
	if level == levelTimerAwaited {
		callOf(ctx).where.setTimer(message)
		return
	}
	if level == levelCauses {
		callOf(ctx).causes = message
		return
	}
	if len(data) > 0 {
		message += " " + string(data)
	}
	logConsole(ctx, level, message)
}

func (services) Sleep(ctx context.Context, length time.Duration) {
	callOf(ctx).instance.Sleep(length)
}
