package diag

// Rules of any file, and of JSON as such.
var (
	FileUnreadable = define(Rule{
		ID: "file/unreadable", Validate: Error, Check: Error,
		Summary:     "A file cannot be read",
		Explanation: "The name is a folder, a device, a link that leads nowhere or in a circle, or a file that you may not read.",
		Failing:     link("tools/echo.json", "missing.json"),
		Passing:     tool("", ""),
	})
	FileTooLarge = define(Rule{
		ID: "file/too-large", Validate: Error, Check: Error,
		Summary:     "A file is larger than 16 MiB",
		Explanation: "No manifest, schema or markdown file needs that much. It is refused by its size, unread.",
		Failing:     tool(`"$comment": "`+FillerMark+`"`, "").filled("x", 17<<20),
		Passing:     tool("", ""),
	})
	FileEncoding = define(Rule{
		ID: "file/encoding", Validate: Error, Check: Error,
		Summary:     "A file is UTF-16 or binary",
		Explanation: "The host reads every file as UTF-8. Windows PowerShell's > and Notepad's \"Unicode\" both write UTF-16.",
		Failing:     file("tools/echo.json", "\xff\xfe{\x00}\x00"),
		Passing:     tool("", ""),
	})
	FileInvalidUTF8 = define(Rule{
		ID: "file/invalid-utf8", Validate: Warning, Check: Error,
		Summary:     "A file holds bytes that are not UTF-8",
		Explanation: "The file was probably saved in an older encoding such as Windows-1252. The host loads it, with each such byte turned into U+FFFD.",
		Failing:     tool("\"$comment\": \"caf\xe9\"", ""),
		Passing:     tool(`"$comment": "café"`, ""),
	})
	JSONSyntax = define(Rule{
		ID: "json/syntax", Validate: Error, Check: Error,
		Summary:     "A file is not JSON",
		Explanation: "The host reads strict JSON: one value, with keys and strings in straight double quotes, and no comments.",
		Failing:     tool(`"properties": {} // none yet`+"\n", ""),
		Passing:     tool(`"properties": {}`, ""),
	})
	JSONTrailingComma = define(Rule{
		ID: "json/trailing-comma", Validate: Error, Check: Error,
		Summary:     "A comma follows the last member or item",
		Explanation: "JavaScript allows that comma, and JSON does not.",
		Failing:     manifest(`"tags": ["notes",]`),
		Passing:     manifest(`"tags": ["notes"]`),
	})
	JSONBOM = define(Rule{
		ID: "json/bom", Validate: Warning, Check: Warning,
		Summary:     "A JSON file starts with a byte order mark",
		Explanation: "JSON.parse refuses the mark, so the host may refuse the file. Save it as UTF-8 without one.",
		Failing:     manifest(`"id": "demo"`).replacing("{", BOM+"{"),
		Passing:     manifest(`"id": "demo"`),
	})
	JSONDuplicateKey = define(Rule{
		ID: "json/duplicate-key", Validate: Warning, Check: Error,
		Summary:     "An object has a key twice",
		Explanation: "The host keeps the last value and drops the other without a word.",
		Failing:     manifest("\"id\": \"demo\",\n\"id\": \"notes\""),
		Passing:     manifest(`"id": "notes"`),
	})
	JSONTooDeep = define(Rule{
		ID: "json/too-deep", Validate: Error, Check: Error,
		Summary:     "JSON is nested more than 256 levels deep",
		Explanation: "Schema validators recurse once for each level. Use \"definitions\" and \"$ref\" to flatten a schema.",
		Failing:     tool(`"examples": `+FillerMark, "").filled("[", 300),
		Passing:     tool(`"examples": [{}]`, ""),
	})
)
