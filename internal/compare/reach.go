package compare

import (
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// installScripts are those of package.json that run when the package is installed.
var installScripts = []string{"preinstall", "install", "postinstall"}

func (c *comparison) compareManifestReach() {
	before, after := c.old.Definition, c.pkg.Definition
	c.compareCredentials("the package", credentials(before), credentials(after))
	for _, role := range after.Get("requires", "defaultRoleGrants").Members() {
		c.compareGrants("the role "+diag.Quote(role.Key), before.Get("requires", "defaultRoleGrants", role.Key), role)
	}
	team := indexBy(before.Get("team").Items(), idOf)
	for _, member := range after.Get("team").Items() {
		c.compareGrants("the team member "+diag.Quote(idOf(member)), team[idOf(member)].Get("permissions", "features"), member.Get("permissions", "features"))
	}
	for _, name := range installScripts {
		if script := c.pkg.NPM.Get("scripts", name); script.Str() != "" && script.Str() != c.old.NPM.Get("scripts", name).Str() {
			c.reaches(ruleScript, script.Place, "installing the package now runs %s", script.Describe())
		}
	}
	if before.Get("runtime", "skillScripts").Str() == "none" && after.Get("runtime", "skillScripts").Str() != "none" {
		c.reaches(ruleScript, c.inManifest("runtime", "skillScripts"), `"skillScripts" is no longer "none", so the skills' scripts may run`)
	}
	if oldTier, tier := declaredTier(before), declaredTier(after); tier > oldTier {
		c.reaches(ruleTier, after.Get("access", "trust").Place, "the package has gone from the tier %q to %q", oldTier, tier)
	}
	if runtime := c.pkg.Runtime.Type; runtime != c.old.Runtime.Type && (runtime == kernel.Node || runtime == kernel.MCP) {
		c.reaches(ruleTier, c.inManifest("runtime", "type"), "the runtime is now %q, whose code runs outside the sandbox", runtime)
	}
}

// declaredTier reads the manifest, since a package's Trust may come from --trust.
func declaredTier(definition *document.Value) kernel.Trust {
	tier := kernel.Untrusted
	_ = tier.Set(definition.Get("access", "trust").Str()) // an unknown name leaves it as it is
	return tier
}

func credentials(definition *document.Value) (ids []kernel.Named) {
	for _, credential := range definition.Get("credentials").Items() {
		ids = append(ids, names(credential.Get("id"))...)
	}
	return ids
}

func (c *comparison) compareCredentials(subject string, before, after []kernel.Named) {
	for _, credential := range missingFrom(before, after, nameOf) {
		c.reaches(ruleCredential, credential.Place, "%s now asks for the credential %s", subject, diag.Quote(credential.Name))
	}
}

func (c *comparison) compareGrants(holder string, before, after *document.Value) {
	for _, feature := range missingFrom(names(before), names(after), nameOf) {
		c.reaches(ruleGrant, feature.Place, "%s is now granted %s", holder, diag.Quote(feature.Name))
	}
}

func (c *comparison) compareSkillReach(subject string, old, skill *kernel.Markdown) {
	if skill.Category != kernel.Skill {
		return
	}
	c.compareCredentials(subject, names(old.Frontmatter.Get("credentials")), names(skill.Frontmatter.Get("credentials")))
	for _, file := range missingFrom(old.Files, skill.Files, func(file string) string { return file }) {
		if strings.HasPrefix(file, "scripts/") {
			c.reaches(ruleScript, diag.InFile(c.pkg.Abs(bundled(skill, file))), "%s has the new script %s", subject, diag.Quote(file))
		}
	}
}

var (
	withCredential = example.Manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key"}]`)
	withGrant      = example.Manifest(`"requires": {"providesFeatures": ["demo.read"], "defaultRoleGrants": {"member": ["demo.read"]}}`)
	withScript     = example.GreetSkill("Say hello.").And(example.File("skills/greet/scripts/greet.sh", "echo hello"))
	asTrusted      = example.Manifest(`"access": {"trust": "trusted"}`)

	ruleCredential = diag.Define(diag.Rule{
		ID: "reach/credential", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
		Summary:     "The package asks for a new credential",
		Explanation: "It counts in the manifest, in a skill's frontmatter and in a workflow.",
		Failing:     twoReleases(plainManifest, withCredential),
		Passing:     twoReleases(withCredential, plainManifest),
	})
	ruleGrant = diag.Define(diag.Rule{
		ID: "reach/grant", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
		Summary:     "A role or a team member is granted a new feature",
		Explanation: "They get it with the update, without an admin's choice.",
		Failing:     twoReleases(example.ProvidesRead(), withGrant),
		Passing:     twoReleases(withGrant, withGrant),
	})
	ruleScript = diag.Define(diag.Rule{
		ID: "reach/script", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
		Summary:     "The package has a new script",
		Explanation: "A skill's scripts, and npm's preinstall, install and postinstall, run outside the sandbox.",
		Failing:     twoReleases(example.GreetSkill("Say hello."), withScript),
		Passing:     twoReleases(withScript, example.GreetSkill("Say hello.")),
	})
	ruleTier = diag.Define(diag.Rule{
		ID: "reach/tier", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
		Summary:     "The package declares a higher tier, or leaves the sandbox",
		Explanation: "An admin who agrees gives it more than the earlier release had, such as the network.",
		Failing:     twoReleases(plainManifest, asTrusted),
		Passing:     twoReleases(asTrusted, plainManifest),
	})
)
