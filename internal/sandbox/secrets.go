package sandbox

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/secret"
)

// givenSecrets are the values of Settings.SecretValues and of the scenario. The guest reads them as it would stored ones,
// from sealed files that exist only in memory, so it runs the same code here as on a host.
type givenSecrets struct {
	values   map[string]string // by name, for every project
	files    map[string]string // by path; made when first read
	replaced map[string]bool   // the paths that the guest has written since
}

func (h *Host) giveSecrets(ofScenario map[string]string) {
	given := &givenSecrets{values: map[string]string{}, files: map[string]string{}, replaced: map[string]bool{}}
	maps.Copy(given.values, ofScenario)
	maps.Copy(given.values, h.settings.SecretValues)
	for _, name := range slices.Sorted(maps.Keys(given.values)) {
		h.Secrets().Register(given.values[name])
	}
	h.main().given = given
}

// read is ctx.data.read. It tells the masker of a secret that the guest is about to open.
func (g *guest) read(path string) (string, error) {
	content, err := g.readGivenOrStored(path)
	if err == nil {
		g.registerSealed(path, content)
	}
	return content, err
}

func (g *guest) readGivenOrStored(path string) (string, error) {
	given := g.given
	if given == nil || given.replaced[path] {
		return g.data.Read(path)
	}
	if value, ok := given.values[secret.NameOfFile(path)]; ok && given.files[path] == "" {
		maps.Copy(given.files, secret.Seal(path, value))
	}
	if content, ok := given.files[path]; ok {
		return content, nil
	}
	return g.data.Read(path)
}

// noteWritten lets a value that the guest has stored take the place of a given one.
func (g *guest) noteWritten(path, content string) {
	if g.given != nil && secret.NameOfFile(path) != "" {
		g.given.replaced[path] = true
	}
	g.registerSealed(path, content)
}

// registerSealed masks the key too, since a trace shows the sealed text.
func (g *guest) registerSealed(path, content string) {
	if secret.NameOfFile(path) != "" {
		value, key := secret.Unseal(path, content, g.readGivenOrStored)
		g.host.Secrets().Register(value)
		g.host.Secrets().LearnField("secret", key)
	}
}

// A SecretState says whether a project has a value for a secret.
type SecretState string

// The states of a secret.
const (
	SecretUnset   SecretState = "unset"
	SecretStored  SecretState = "stored"
	SecretGiven   SecretState = "given" // by Settings.SecretValues or the scenario
	SecretDamaged SecretState = "damaged"
)

// SecretState looks at a secret of the main package, and tells the masker of its value. No call may use the host meanwhile.
func (h *Host) SecretState(name string, session Session) SecretState {
	g, path := h.main(), secret.FileOf(session.Or(h.session).ProjectID, name)
	content, err := g.read(path)
	if err != nil || secret.IsErased(content) {
		return SecretUnset
	}
	if value, _ := secret.Unseal(path, content, g.readGivenOrStored); value == "" {
		return SecretDamaged
	}
	if content == g.given.files[path] {
		return SecretGiven
	}
	return SecretStored
}

// SetsSecret reports whether a request is for a secret's route. Its body is then private, whatever its form.
func (r Request) SetsSecret() bool {
	path, _ := parseTarget(r.Target)
	return secret.NameOfRoute(path) != ""
}

// registerSent tells the masker of a value on its way to a secret's route, which may yet refuse it.
func (h *Host) registerSent(request Request) {
	var body struct{ Value string }
	if request.SetsSecret() && json.Unmarshal(request.Body, &body) == nil {
		h.Secrets().Register(strings.TrimSpace(body.Value))
	}
}
