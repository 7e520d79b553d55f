package diag

// greeting is a skill whose frontmatter has more lines.
func greeting(more string) Example {
	return file("skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets a person. Use to welcome someone.\n"+more+"---\n\nSay hello.\n")
}

// Rules of markdown contributions and their frontmatter.
var (
	FrontmatterUnclosed = define(Rule{
		ID: "frontmatter/unclosed", Validate: Warning, Check: Error,
		Summary:     "Frontmatter has no closing line",
		Explanation: "The host then takes it for ordinary text, so the file has no name, no description and no feature gate.",
		Failing:     greeting("").replacing("---\n\n", "\n"),
		Passing:     greeting(""),
	})
	FrontmatterNotFirst = define(Rule{
		ID: "frontmatter/not-first", Validate: Warning, Check: Warning,
		Summary:     "Blank lines come before the frontmatter",
		Explanation: "Most readers look for it on the first line only.",
		Failing:     greeting("").replacing("---", "\n---"),
		Passing:     greeting(""),
	})
	FrontmatterDuplicateKey = define(Rule{
		ID: "frontmatter/duplicate-key", Validate: Warning, Check: Error,
		Summary:     "Frontmatter has a key twice",
		Explanation: "One value is dropped without a word, and strict YAML readers refuse the file.",
		Failing:     greeting("name: welcome\n"),
		Passing:     greeting(""),
	})
	FrontmatterAlias = define(Rule{
		ID: "frontmatter/alias", Validate: Warning, Check: Error,
		Summary:     "Frontmatter uses a YAML alias",
		Explanation: "The host's reader is not a full YAML parser, and takes the alias for text. In readers that expand aliases, a few lines of them can fill all memory.",
		Failing:     greeting("license: &terms MIT\nterms: *terms\n"),
		Passing:     greeting("license: MIT\nterms: MIT\n"),
	})
	FrontmatterNotYAML = define(Rule{
		ID: "frontmatter/not-yaml", Validate: Off, Check: Note,
		Summary:     "Frontmatter is not strict YAML",
		Explanation: "The host's reader is lenient. Other programs that read skills may refuse the file.",
		Failing:     greeting("usage: Use when: someone joins\n"),
		Passing:     greeting("usage: \"Use when: someone joins\"\n"),
	})
	MarkdownGateUnread = define(Rule{
		ID: "markdown/gate-unread", Validate: Warning, Check: Warning,
		Summary:     "A feature gate is not in the form that the host reads",
		Explanation: "The host reads the flat key requiredFeatures, as a list. With any other form the file may be visible to everyone.",
		Failing:     greeting("requires:\n  features: [files.read]\n"),
		Passing:     greeting("requiredFeatures: [files.read]\n"),
	})
	MarkdownDuplicateID = define(Rule{
		ID: "markdown/duplicate-id", Validate: Off, Check: Warning,
		Summary:     "Two contributions of one category have the same id",
		Explanation: "An agent asks for a contribution by its id, so it can reach only one of them.",
		Failing:     greeting("").and(greeting("").at("skills/welcome/SKILL.md")),
		Passing:     greeting(""),
	})
	MarkdownSkillName = define(Rule{
		ID: "markdown/skill-file-name", Validate: Off, Check: Warning,
		Summary:     "A skill's file is not named SKILL.md",
		Explanation: "The host looks for that name, in capitals, in a folder of the skill's own.",
		Failing:     greeting("").at("skills/greet.md"),
		Passing:     greeting(""),
	})
)
