package mcp_test

import (
	"bufio"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

// notServed are the suite's scenarios for what a package cannot do. The suite fails if one of them passes.
var notServed = []string{
	"completion-complete", "tools-call-with-progress", "tools-call-sampling", "tools-call-elicitation", "elicitation-sep1034-defaults",
	"elicitation-sep1330-enums", "resources-templates-read", "prompts-get-embedded-resource", "prompts-get-with-image",
}

func conformancePackage(t *testing.T) string {
	const (
		text     = `{ type: "text", text: "Some text." }`
		image    = `{ type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" }`
		resource = `{ type: "resource", resource: { uri: "test://embedded", mimeType: "text/plain", text: "Embedded." } }`
	)
	tree := files{
		"package.json":                             `{"name": "conformance", "version": "1.0.0", "neuralis": {"runtime": {"type": "wasm"}}}`,
		"skills/test_simple_prompt/SKILL.md":       markdown("name: test_simple_prompt", "A prompt."),
		"skills/test_simple_prompt/assets/dot.png": "\x89PNG\x00",
		"commands/test_prompt_with_arguments.md":   markdown("arguments: [arg1, arg2]", "First $arg1, then $arg2."),
		"docs/text.md":                             markdown("id: text", "Some text."),
	}
	for name, body := range map[string]string{
		"test_simple_text":            "return { content: [" + text + "] };",
		"test_image_content":          "return { content: [" + image + "] };",
		"test_audio_content":          `return { content: [{ type: "audio", mimeType: "audio/wav", data: "UklGRg==" }] };`,
		"test_embedded_resource":      "return { content: [" + resource + "] };",
		"test_multiple_content_types": "return { content: [" + text + "," + image + "," + resource + "] };",
		"test_tool_with_logging":      `ctx.log("one"); ctx.log.warn("two"); console.debug("three"); return { content: [` + text + "] };",
		"test_error_handling":         `throw new Error("It fails.");`,
	} {
		tree["tools/"+name+".json"] = toolSchema(name, `"category": "read"`, "")
		tree["src/tools/"+name+".ts"] = "export default (args, ctx) => { " + body + " };"
	}
	return testenv.Dir(t, tree)
}

// withSuiteURIs is a proxy that puts ours in place of the suite's fixed URIs, which no package can choose.
func withSuiteURIs(t *testing.T, server *url.URL) string {
	uris := strings.NewReplacer(
		"test://static-text", "neuralis://packages/conformance/docs/text.md",
		"test://watched-resource", "neuralis://packages/conformance/docs/text.md",
		"test://static-binary", "neuralis://packages/conformance/skills/test_simple_prompt/assets/dot.png")
	proxy := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(server)
		r.Out.Host = r.In.Host
		if body, _ := io.ReadAll(r.In.Body); len(body) > 0 {
			text := uris.Replace(string(body))
			r.Out.Body, r.Out.ContentLength = io.NopCloser(strings.NewReader(text)), int64(len(text))
		}
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestSlowConformance(t *testing.T) {
	suite := filepath.Join(testenv.NodeModule(t, "@modelcontextprotocol/conformance"), "dist", "index.js")
	dev := exec.CommandContext(t.Context(), os.Args[0], "dev", conformancePackage(t), "--port", "0")
	stdout, err := dev.StdoutPipe()
	testenv.Must(t, err)
	testenv.Must(t, dev.Start())
	t.Cleanup(func() { _ = dev.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	testenv.Must(t, err)
	server, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(line, "Serving on ")))
	testenv.Must(t, err)

	shim, err := filepath.Abs(filepath.Join("testdata", "node20.mjs"))
	testenv.Must(t, err)
	node := exec.CommandContext(t.Context(), "node", "--import", shim, suite, "server", "--url", withSuiteURIs(t, server)+"/mcp", "--expected-failures", "baseline.yml")
	node.Dir = testenv.Dir(t, files{"baseline.yml": "server: [" + strings.Join(notServed, ", ") + "]\n"})
	output, err := node.CombinedOutput()
	const served = 21
	if passed := regexp.MustCompile(`(?m)^✓ `).FindAll(output, -1); err != nil || len(passed) != served {
		t.Fatalf("%v; %d scenarios passed, not %d:\n%s", err, len(passed), served, output)
	}
}
