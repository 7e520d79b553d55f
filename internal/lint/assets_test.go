package lint

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/kernel"
)

const widgetFolder = "app/surfaces/widget/w/"

func pageWith(assetMode, html string) files {
	return files{widgetFolder + "index.html": html, "package.json": manifestWith(`"app": {"surfaces": [{"kind": "widget", "id": "w", "type": "w",
		"component": {"renderer": "iframe", "url": "./` + widgetFolder + `index.html", "assetMode": "` + assetMode + `"}}]}`)}
}

func TestSelfContainedPages(t *testing.T) {
	const rule = "asset/not-self-contained "
	for html, want := range map[string][]string{
		`<a href="b.html">b</a><img src="data:image/png;base64,AA=="><link rel=canonical href=a><!-- <img src="a.png"> --><script>x = '<img src="a.png">'</script>`: nil,
		`<style>a { fill: url(#shade); b: url("data:,") } /* url(a.png) */</style>`:                                                                                 nil,
		"<LINK REL=Stylesheet HREF=a.css>\r\n<img\n  src = 'b.png'>":                                                                                                {rule + "a.css", rule + "b.png"},
		`<style>@import "a.css"; p { background: url(b.png) }</style><p style="background: url('c.png')">`:                                                          {rule + `"a.css"`, rule + "url(b.png)", rule + "url('c.png')"},
		`<script type="module">import a from './a.js';</script>`:                                                                                                    {rule + "'./a.js'"},
		`<script>onclick = () => import("./late.js").then(() => import(name))</script>`:                                                                             {rule + `"./late.js"`},
		`<svg><use href="#dot"/><use href="icons.svg#a"/><image xlink:href="b.png"/></svg><img src="c.png">`:                                                        {rule + "icons.svg#a", rule + "b.png", rule + "c.png"},
		`<template><img src="{{avatar}}"></template><script type="text/plain">import("./a.js")</script>`:                                                            nil,
		`<script src="//example.com/a.js"></script>`:                                                                                                                {"asset/not-served //example.com"},
	} {
		expect(t, pageWith("self-contained", html), want...)
	}
}

func TestBundles(t *testing.T) {
	beside := files{
		"app/shared/theme.css": "", widgetFolder + "css/a.css": `@import "../../shared/theme.css"; p { background: url(gone.png) }`,
		widgetFolder + "a.js": "import './a.js?v=2';", widgetFolder + "a.wasm": "",
	}
	for html, want := range map[string][]string{
		`<script src="a.js"></script><link rel=stylesheet href="../shared/theme.css">`: nil,
		`<link rel=stylesheet href="css/a.css">`:                                       {"asset/missing url(gone.png)"},
		`<link rel=stylesheet href="../../../shared/theme.css">`:                       {"asset/not-served ../../../shared"},
		`<embed src="a.wasm"><img src="/a.png">`:                                       {"asset/not-served a.wasm", "asset/not-served /a.png"},
	} {
		expect(t, with(pageWith("bundle", html), beside), want...)
	}
}

func TestAFilePastTheCapIsReportedOnce(t *testing.T) {
	big := strings.Repeat("x", kernel.MaxAssetSize+1)
	beside := files{widgetFolder + "big.png": big, widgetFolder + "a.js.map": big, widgetFolder + "drawing.psd": big}
	expect(t, with(pageWith("bundle", `<img src="big.png">`), beside), "asset/too-large big.png")
	expect(t, with(pageWith("bundle", ""), beside), "asset/oversized")
	expect(t, with(pageWith("self-contained", ""), beside))
}

func TestBundleCaps(t *testing.T) {
	for _, c := range []struct {
		count, size int
		want        []string
	}{{64, 1, nil}, {65, 1, []string{"asset/too-large"}}, {4, kernel.MaxAssetSize, nil}, {5, kernel.MaxAssetSize, []string{"asset/too-large"}}} {
		images, html := files{}, ""
		for i := range c.count {
			images[fmt.Sprintf("%s%d.png", widgetFolder, i)] = strings.Repeat("x", c.size)
			html += fmt.Sprintf(`<img src="%d.png"><img src="./%d.png">`, i, i)
		}
		expect(t, with(pageWith("bundle", html), images), c.want...)
	}
}

func TestDockImageIsJudgedByContent(t *testing.T) {
	dock := files{"package.json": manifestWith(`"app": {"surfaces": [{"kind": "dock", "id": "d", "label": "D",
		"action": {"type": "action", "id": "workspace.agent-create"}, "image": "app/shared/a.png"}]}`)}
	const png = "\x89PNG\r\n\x1a\n"
	expect(t, dock, "asset/missing")
	expect(t, with(dock, files{"app/shared/a.png": png}))
	expect(t, with(dock, files{"app/shared/a.png": "<svg/>"}), "asset/not-served")
	expect(t, with(dock, files{"app/shared/a.png": png + strings.Repeat("x", kernel.MaxDockImage)}), "asset/too-large")
}
