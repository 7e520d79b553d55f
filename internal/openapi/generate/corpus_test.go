package generate_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"neuralis/internal/openapi/generate"
	"neuralis/internal/sandbox"
	"neuralis/internal/testenv"
)

// noTools are the documents of @readme/oas-examples that give no package, with a part of the message.
var noTools = map[string]string{
	"3.0-response-http-behavior": "no security scheme is named",
	"3.1-webhooks":               "no operation",
}

// repeats are the documents that cost time and show nothing new: many operations of one kind, variants of the pet store, and twins of another version's.
var repeats = regexp.MustCompile(`/(star-trek|http-status-codes|readme-legacy|readme-extensions|petstore-[a-z-]+|3\.1/json/(petstore|parameters-style|schema-encoding-style|security))\.json$`)

// beyondTheValidator are the requests that kin-openapi cannot judge, by a part of the document's name and of its message.
var beyondTheValidator = [][2]string{
	{"parameters-style", "invalid serialization method"},       // an exploded array in a cookie
	{"parameters-style", "failed to decode request body"},      // styles in a multipart body
	{"circular-paths", "schema has non primitive type object"}, // objects in a header, for which OpenAPI has no form
	{"star-trek", "unsupported schema of request body"},        // a form whose schema has no "type"
	{"discriminators", "more than one oneOf"},                  // it ignores a discriminator that has no mapping
	{"polymorphism", "more than one oneOf"},
	{"schema-deprecated", "more than one oneOf"},       // branches that overlap
	{"schema-additional-properties", "is unsupported"}, // an allOf of closed objects, each of which refuses the other's fields
	{"schema-types", "integer"},                        // an allOf of a string and an integer, which nothing passes
}

// TestSlowOthersDocuments holds `add api --all` to documents that others wrote. NEURALIS_API_DOCUMENTS, a glob, names other JSON ones.
func TestSlowOthersDocuments(t *testing.T) {
	glob := os.Getenv("NEURALIS_API_DOCUMENTS")
	if glob == "" {
		glob = filepath.Join(testenv.NodeModule(t, "@readme/oas-examples"), "*", "json", "*.json")
	}
	documents, _ := filepath.Glob(glob)
	if os.Getenv("NEURALIS_API_DOCUMENTS") == "" {
		documents = slices.DeleteFunc(documents, func(file string) bool { return repeats.MatchString(filepath.ToSlash(file)) })
	}
	root := t.TempDir()
	var tools, leftOut, accepted atomic.Int64
	t.Run("each", func(t *testing.T) {
		for _, file := range documents {
			name := filepath.Base(filepath.Dir(filepath.Dir(file))) + "-" + strings.TrimSuffix(filepath.Base(file), ".json")
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				dir, text := filepath.Join(root, name), testenv.Read(t, file)
				testenv.Write(t, dir, map[string]string{"api.json": text, "package.json": fmt.Sprintf(`{"name": "p%d", "type": "module", "neuralis": {}}`, slices.Index(documents, file))})
				status, output := run(t, dir, "add", "api", "api.json", "--all", "--server", server, "--format", "json")
				if reason := noTools[name]; reason != "" && status != 0 && strings.Contains(output, reason) {
					return
				}
				var report generate.Report
				if err := json.Unmarshal([]byte(output), &report); err != nil || status != 0 || strings.Contains(output, "has no test") {
					t.Fatalf("add api: %d %.3000s", status, output)
				}
				tools.Add(int64(len(report.Added)))
				leftOut.Add(int64(len(report.LeftOut)))
				mustRun(t, dir, "check", "--strict")
				mustRun(t, dir, "test")
				if output := mustRun(t, dir, "add", "api", "--sync"); strings.Count(output, "\n") > 1+len(report.LeftOut) {
					t.Errorf("a sync with nothing to do says:\n%.1000s", output)
				}
				accepted.Add(validateRequests(t, name, dir, text, report))
			})
		}
	})
	t.Logf("%d documents: %d tools, %d operations left out, %d requests accepted", len(documents), tools.Load(), leftOut.Load(), accepted.Load())
	if accepted.Load() == 0 {
		t.Fatal("no request was validated")
	}

	// One run of tsc serves all: the packages differ only in tools.d.ts.
	shared, _ := filepath.Glob(filepath.Join(root, "*", "tsconfig.json"))
	first := filepath.Base(filepath.Dir(shared[0]))
	testenv.Write(t, root, map[string]string{"tsconfig.json": fmt.Sprintf(`{"extends": "./%s/tsconfig.json", "compilerOptions": {"noUncheckedIndexedAccess": true},
		"include": ["*/src", "*/.neuralis/types/tools.d.ts", "%[1]s/.neuralis/types/*.d.ts"]}`, first)})
	if output, err := exec.Command("node", testenv.NodeModule(t, "typescript/bin/tsc"), "-p", root).CombinedOutput(); err != nil {
		t.Errorf("tsc: %v\n%.3000s", err, output)
	}
}

// validateRequests calls each tool as its test does, and returns how many of the requests kin-openapi accepts.
func validateRequests(t *testing.T, name, dir, text string, report generate.Report) (accepted int64) {
	spec, err := loadWithKin(text)
	if err != nil {
		t.Fatalf("kin-openapi cannot load it: %v", err)
	}
	var file struct {
		Tests []struct {
			Tool  string
			Input json.RawMessage
		}
	}
	testenv.Must(t, json.Unmarshal([]byte(testenv.Read(t, dir, "testing.json")), &file))
	call := openPackage(t, dir)
	for i, entry := range report.Added {
		_, sent := call(file.Tests[i].Tool, string(file.Tests[i].Input))
		if len(sent) == 0 {
			t.Fatalf("%s sent nothing", entry.Tool)
		}
		err := validate(t, spec, entry, sent[len(sent)-1])
		if err == nil {
			accepted++
		} else if !slices.ContainsFunc(beyondTheValidator, func(known [2]string) bool {
			return strings.Contains(name, known[0]) && strings.Contains(err.Error(), known[1])
		}) {
			t.Errorf("%s %s: %.300q; sent %.300s %.300q", entry.Method, entry.Path, err, sent[len(sent)-1].Target, sent[len(sent)-1].Body)
		}
	}
	return accepted
}

func loadWithKin(text string) (*openapi3.T, error) {
	var old openapi2.T
	if json.Unmarshal([]byte(text), &old) == nil && old.Swagger != "" {
		return openapi2conv.ToV3(&old)
	}
	return openapi3.NewLoader().LoadFromData([]byte(text))
}

func validate(t *testing.T, spec *openapi3.T, entry generate.Entry, sent sandbox.HostCall) error {
	request, err := http.NewRequestWithContext(t.Context(), sent.Method, sent.Target, bytes.NewReader([]byte(sent.Body)))
	if err != nil {
		return err
	}
	for name, value := range sent.Headers {
		request.Header.Set(name, value)
	}
	// kin-openapi's routers refuse the paths that differ only in a fragment, so the test matches the path itself.
	template, _, _ := strings.Cut(entry.Path, "#")
	marks := regexp.MustCompile(`\\\{(.*?)\\\}`)
	values := regexp.MustCompile("^/v1" + marks.ReplaceAllString(regexp.QuoteMeta(template), "([^/]+)") + "$").FindStringSubmatch(request.URL.EscapedPath())
	if values == nil || sent.Method != entry.Method {
		return errors.New("the method or the path differs")
	}
	inPath := map[string]string{}
	for i, mark := range marks.FindAllStringSubmatch(regexp.QuoteMeta(template), -1) {
		inPath[strings.ReplaceAll(mark[1], `\`, "")], _ = url.PathUnescape(values[i+1])
	}
	item := spec.Paths.Value(entry.Path)
	return openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
		Request: request, PathParams: inPath,
		Route:   &routers.Route{Spec: spec, Path: entry.Path, PathItem: item, Method: entry.Method, Operation: item.GetOperation(entry.Method)},
		Options: &openapi3filter.Options{SkipSettingDefaults: true, AuthenticationFunc: hasLogin},
	})
}

func hasLogin(_ context.Context, input *openapi3filter.AuthenticationInput) error {
	request, scheme := input.RequestValidationInput.Request, input.SecurityScheme
	_, _, isSent := request.BasicAuth()
	switch {
	case scheme.Type == "apiKey":
		isSent = map[string]bool{
			"header": request.Header.Get(scheme.Name) != "", "query": request.URL.Query().Has(scheme.Name), "cookie": len(request.CookiesNamed(scheme.Name)) > 0,
		}[scheme.In]
	case !strings.EqualFold(scheme.Scheme, "basic"):
		isSent = strings.HasPrefix(request.Header.Get("Authorization"), "Bearer ")
	}
	if !isSent {
		return errors.New("the login is missing")
	}
	return nil
}
