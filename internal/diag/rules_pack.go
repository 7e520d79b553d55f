package diag

const packDryRun = "pack --dry-run"

// The rules of `pack`.
var (
	PackWithheld = define(Rule{
		ID: "pack/withheld", Validate: Note, Check: Note, Command: packDryRun,
		Summary: "A file stays out of the archive, whatever \"files\" says",
		Explanation: "An archive is for handing out, so it never takes keys, environment files, logins, other signed archives " +
			"or links that leave the package.",
		Failing: file(".env", "TOKEN=secret"),
		Passing: file(".env", "TOKEN=secret").and(file(".gitignore", ".env")),
	})
	PackLeftOut = define(Rule{
		ID: "pack/left-out", Validate: Warning, Check: Warning, Command: packDryRun,
		Summary:     "A part of the package is not in the archive",
		Explanation: "The \"files\" list or an ignore file leaves out a file that the host would load, so the archive holds less than what you tested.",
		Failing:     tool("", "").and(file("package.json", `{"name": "demo", "files": ["skills"], "neuralis": {}}`)),
		Passing:     tool("", "").and(file("package.json", `{"name": "demo", "files": ["tools"], "neuralis": {}}`)),
	})
	PackIncomplete = define(Rule{
		ID: "pack/incomplete", Validate: Error, Check: Error, Command: packDryRun,
		Summary: "A file that the package needs cannot be packed",
		Explanation: "The host loads the file, but it is not built, holds a private key, or is a link that leaves the package. " +
			"An archive without it would be broken.",
		Failing: file("skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys.\n---\n-----BEGIN PRIVATE KEY-----\n"+FillerMark).filled("A", 64),
		Passing: file("skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys.\n---\nAsk an owner to set the deploy key as a credential."),
	})
)
