package example

import "neuralis/internal/diag"

// Greeting is a skill whose frontmatter has more lines.
func Greeting(more string) diag.Example {
	return File("skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets a person. Use to welcome someone.\n"+more+"---\n\nSay hello.\n")
}

// Digest is a valid workflow template, with more members.
func Digest(members string) diag.Example {
	if members != "" {
		members = ",\n" + diag.Indent(members, "  ")
	}
	return File("workflows/digest.json", `{
  "title": "Digest", "description": "Reports on the week. Use on Fridays.",
  "defaultInstructionTemplate": "Report on the week."`+members+"\n}")
}

func DigestAt(cron, more string) diag.Example {
	return Digest(`"defaultTriggers": [{"kind": "schedule", "schedule": {"type": "cron", "cron": "` + cron + `"}` + more + `}]`)
}

func DigestOfTopic(input string) diag.Example {
	return Digest(`"inputs": {"TOPIC": `+input+`}`).Replacing(`the week."`, `the week of {{TOPIC}}."`)
}
