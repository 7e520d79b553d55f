package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

var severities = [...]protocol.DiagnosticSeverity{
	diag.Note:    protocol.DiagnosticSeverityInformation,
	diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Error:   protocol.DiagnosticSeverityError,
}

func diagnostic(finding diag.Finding, at protocol.Range) protocol.Diagnostic {
	message := finding.Message
	if finding.Hint != "" {
		message += "\n" + finding.Hint
	}
	return protocol.Diagnostic{
		Range: at, Severity: severities[finding.Severity], Code: protocol.String(finding.Rule.ID),
		Source: protocol.NewOptional("neuralis"), Message: protocol.String(diag.PrintableLines(message)),
	}
}

// A publisher remembers what the editor shows, and sends what differs.
type publisher struct {
	server *server
	shown  map[uri.URI]*protocol.PublishDiagnosticsParams
	faults map[string]bool
}

func (p *publisher) publish(ctx context.Context, result *verdict) error {
	wanted := p.diagnosticsByFile(result)
	var err error
	send := func(params *protocol.PublishDiagnosticsParams) {
		err = errors.Join(err, p.server.notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, params))
	}
	for address, earlier := range p.shown {
		if wanted[address] == nil && len(earlier.Diagnostics) > 0 {
			send(&protocol.PublishDiagnosticsParams{URI: address, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	for address, params := range wanted {
		if !reflect.DeepEqual(params, p.shown[address]) {
			send(params)
		}
	}
	faults := map[string]bool{}
	for _, fault := range result.faults {
		if faults[fault.Error()] = true; !p.faults[fault.Error()] {
			p.server.log(ctx, fault)
		}
	}
	p.shown, p.faults = wanted, faults
	return err
}

// diagnosticsByFile has an entry for each open file, so that every version of it gets an answer.
func (p *publisher) diagnosticsByFile(result *verdict) map[uri.URI]*protocol.PublishDiagnosticsParams {
	byFile := map[uri.URI]*protocol.PublishDiagnosticsParams{}
	for _, open := range result.editor.buffers {
		byFile[open.uri] = &protocol.PublishDiagnosticsParams{URI: open.uri, Version: protocol.NewOptional(open.version), Diagnostics: []protocol.Diagnostic{}}
	}
	places := p.server.locator(result.editor)
	for _, finding := range result.findings {
		if finding = result.inAFile(finding); finding.Place.Source == nil {
			continue
		}
		at := places.locate(finding.Place)
		if byFile[at.URI] == nil {
			byFile[at.URI] = &protocol.PublishDiagnosticsParams{URI: at.URI}
		}
		byFile[at.URI].Diagnostics = append(byFile[at.URI].Diagnostics, diagnostic(finding, at.Range))
	}
	return byFile
}

// inAFile moves a finding on a folder or a missing file, which an editor cannot open, to the top of the manifest.
func (v *verdict) inAFile(finding diag.Finding) diag.Finding {
	path := finding.Place.Path()
	if path == "" || finding.Place.Source.Text != "" {
		return finding
	}
	owner, own, _ := v.checker.owner(path)
	if own == nil || own.files.Exists(path) && !own.files.IsFolder(path) {
		return finding
	}
	for _, name := range []string{kernel.FlatManifest, kernel.NPMManifest, capability.ManifestFile} {
		if manifest := filepath.Join(owner.dir, name); own.files.Exists(manifest) {
			if relative, ok := vfs.Relative(owner.dir, path); ok && path != owner.dir {
				finding.Message = filepath.ToSlash(relative) + ": " + finding.Message
			}
			finding.Place = diag.InFile(manifest)
			break
		}
	}
	return finding
}
