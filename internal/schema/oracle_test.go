package schema

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
)

// askNode runs a function body, which gets `input` and returns the answer.
func askNode(t *testing.T, body string, input, answer any) {
	t.Helper()
	command := exec.Command("node", "-e", `const input = JSON.parse(fs.readFileSync(0, "utf8")); console.log(JSON.stringify((() => {`+body+`})()))`)
	var stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = testenv.Root(), strings.NewReader(marshal(input)), &stderr
	out, err := command.Output()
	if err == nil {
		err = json.Unmarshal(out, answer)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
}

func marshal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// The pieces leave out what only newer versions of Node read: modifiers, and one name in two alternatives.
var patternPieces = strings.Fields(`a b z 0 1 9 é 😀 - , : / < > = ! ^ $ . * + ? | ( ( ) ) [ [ [^ ] ] { } {2} {1,} {2,1} {1,3} {,3}
	(?: (?= (?! (?<= (?<! (?<n> (?<1> (?P<n> (?i) (?# (?> \k<n> \k \1 \2 \0 \00 \d \D \w \W \s \S \b \B \- \: \/ \. \_ \a \A \Z \n \t \\ \cA \c1 \c
	\x41 \x4 \u0041 \u004 \u{1F600} \u{110000} \u{} \uD83D\uDE00 \uD83D \p{L} \P{Lu} \p{Script=Greek} \p{Greek} \p{letter} \pL \p{Emoji} [[:alpha:]] a-z z-a`)

func TestPatternsAgreeWithNode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var patterns []string
	for len(patterns) < 15_000 {
		var pieces []string
		for range 1 + random.IntN(6) {
			pieces = append(pieces, pick(random, patternPieces...))
		}
		if pattern := strings.Join(pieces, ""); strings.Count(pattern, "(?<n>") < 2 {
			patterns = append(patterns, pattern+pick(random, "", "", "", "", "", `\`))
		}
	}
	texts := []string{"", "a", "ab", "a\n", "\r", "\u2028", "A0", "é", "😀", "α", "٣", "a b", "\u00a0", "z-a"}
	var verdicts [][]bool
	askNode(t, `return input.patterns.map(p => {
		try { const re = new RegExp(p, "u"); return input.texts.map(text => re.test(text)) } catch { return null }
	})`, map[string]any{"patterns": patterns, "texts": texts}, &verdicts)

	sound, wrong := 0, 0
	for i, pattern := range patterns {
		_, fault := ParsePattern(pattern)
		if (fault == nil) != (verdicts[i] != nil) {
			t.Errorf("%s: Node accepts it: %v; the fault: %+v", pattern, verdicts[i] != nil, fault)
			wrong++
		} else if fault == nil {
			sound++
			wrong += compareMatches(t, pattern, texts, verdicts[i])
		}
		if wrong > 15 {
			t.FailNow()
		}
	}
	if sound < len(patterns)/20 {
		t.Errorf("only %d patterns are sound", sound)
	}
}

func compareMatches(t *testing.T, pattern string, texts []string, want []bool) (wrong int) {
	expression, err := compilePattern(pattern)
	if err != nil {
		t.Errorf("%s does not compile: %v", pattern, err)
		return 1
	}
	for i, text := range texts {
		// V8 tries \B between the halves of a surrogate pair, which the standard does not.
		if got, _ := expression.MatchString(text); got != want[i] && text != "😀" {
			t.Errorf("%s on %q: got %v", pattern, text, got)
			return 1
		}
	}
	return 0
}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(5); {
	case depth > 0 && kind == 0:
		items := []any{}
		for range random.IntN(3) {
			items = append(items, randomValue(random, depth-1))
		}
		return items
	case depth > 0 && kind == 1:
		members := map[string]any{}
		for range random.IntN(3) {
			members[pick(random, "a", "b", "type")] = randomValue(random, depth-1)
		}
		return members
	default:
		return pick[any](random, nil, true, false, 0, 1, 2, -1, 1.5, "", "a", "b", "😀😀", "string")
	}
}

// randomSchema is sound, but that one keyword in `spoil` gets any value at all.
func randomSchema(random *rand.Rand, depth, spoil int, refs bool) any {
	if depth == 0 {
		return pick[any](random, true, false, map[string]any{}, map[string]any{"type": "string"})
	}
	sub := func() any { return randomSchema(random, depth-1, spoil, refs) }
	schema := map[string]any{}
	for range 1 + random.IntN(3) {
		var keyword string
		var value any
		switch random.IntN(10) {
		case 0:
			keyword, value = pick(random, "additionalItems", "additionalProperties", "propertyNames", "not", "if", "then", "else", "items"), sub()
		case 1:
			keyword, value = pick(random, "allOf", "anyOf", "oneOf", "items"), []any{sub(), sub()}
		case 2, 3:
			keyword, value = pick(random, "properties", "properties", "patternProperties", "dependencies"), map[string]any{pick(random, "a", "b", "type"): sub()}
		case 4:
			keyword, value = pick(random, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), pick(random, 1, 0.5, 2)
		case 5:
			keyword, value = pick(random, "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"), random.IntN(3)
		case 6:
			keyword, value = "type", pick[any](random, "string", "integer", "object", "array", []any{"number", "null"})
		case 7:
			keyword, value = pick(random, "enum", "required", "examples"), []any{pick(random, "a", "b")}
		case 8:
			keyword, value = pick(random, "title", "$comment", "pattern", "const", "default", "x-other"), "a"
		default:
			if keyword, value = pick(random, "uniqueItems", "readOnly"), true; refs {
				keyword, value = "$ref", "#/definitions/shared"
			}
		}
		if spoil > 0 && random.IntN(spoil) == 0 {
			value = randomValue(random, 2)
		}
		schema[keyword] = value
	}
	return schema
}

func TestCheckAgreesWithTheMetaschema(t *testing.T) {
	meta := jsonschema.NewCompiler().MustCompile(Draft07)
	random, refused := rand.New(rand.NewPCG(3, 4)), 0
	const rounds = 4000
	for range rounds {
		root := parse(t, marshal(randomSchema(random, 3, 4, false)))
		var findings diag.List
		Check(root, &findings)
		want := meta.Validate(root.Any())
		if got := slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Rule == ruleSchemaInvalid }); got != (want != nil) {
			t.Fatalf("%s\nfindings: %+v\nmetaschema: %v", root.Place.Text(), findings, want)
		}
		if want != nil {
			refused++
		}
	}
	if refused < rounds/10 || refused > rounds*9/10 {
		t.Errorf("%d of %d schemas are refused, which tests one side only", refused, rounds)
	}
}

func TestValuesAreJudgedAsAJVJudgesThem(t *testing.T) {
	testenv.NodeModule(t, "ajv")
	random := rand.New(rand.NewPCG(5, 6))
	var schemas, values []any
	for range 300 {
		schema := randomSchema(random, 3, 0, true).(map[string]any)
		schema["definitions"] = map[string]any{"shared": randomSchema(random, 1, 0, false)}
		eachSchema(schema, func(node map[string]any) {
			switch random.IntN(8) {
			case 0:
				node["type"], node["nullable"] = pick[any](random, "string", []any{"string", "number"}, []any{"object"}, []any{"array", "null"}), true
			case 1:
				node["type"], node["nullable"] = pick[any](random, "integer", []any{"boolean", "array"}), false
			case 2:
				node[pick(random, "const", "default")] = randomValue(random, 1)
			case 3:
				node["uniqueItems"], node["dependencies"] = true, map[string]any{"a": []any{"b"}}
			}
		})
		schemas = append(schemas, schema)
	}
	for range 40 {
		values = append(values, randomValue(random, 2))
	}
	var verdicts [][]bool
	askNode(t, `const ajv = new (require("ajv"))({strict: false, allErrors: true});
		return input.schemas.map(schema => { const check = ajv.compile(schema); return input.values.map(value => check(value)) })`,
		map[string]any{"schemas": schemas, "values": values}, &verdicts)
	for i, schema := range schemas {
		root := parse(t, marshal(schema))
		resolved := New(root)
		for j, value := range values {
			if got := resolved.Check(root, parse(t, marshal(value))); (got == nil) != verdicts[i][j] {
				t.Fatalf("%s on %s: got %+v", marshal(schema), marshal(value), got)
			}
		}
	}
}

// eachSchema visits the objects of a generated schema that are schemas, children first.
func eachSchema(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachSchema(item, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			byName, _ := value[key].(map[string]any)
			if formOf(&document.Value{Key: key}) != schemaByName {
				eachSchema(value[key], visit)
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(byName)) {
				eachSchema(byName[name], visit)
			}
		}
		visit(value)
	}
}

func TestSchemasAreJudgedAsAJVJudgesThem(t *testing.T) {
	testenv.NodeModule(t, "ajv")
	random := rand.New(rand.NewPCG(7, 8))
	var schemas []any
	for range 1000 {
		schema := randomSchema(random, 3, 0, true).(map[string]any)
		schema["definitions"] = map[string]any{"shared": randomSchema(random, 1, 0, false), "unused": randomSchema(random, 1, 0, false)}
		refers := strings.Contains(marshal(schema), "$ref") // a nested $id would leave the reference dangling
		eachSchema(schema, func(node map[string]any) {
			switch choice := random.IntN(24); {
			case choice < 2:
				node["nullable"] = pick[any](random, true, true, false, false, "true", nil)
			case choice == 2:
				node["id"] = pick[any](random, "a", 1)
			case choice == 3:
				node["$async"] = pick[any](random, true, false, "")
			case choice == 4:
				node["$anchor"] = pick(random, "a", "b", "1")
			case choice < 11 && !refers:
				node["$id"] = pick(random, "#a", "#b", "https://example.com/a", "https://example.com/a#", "https://example.com/b")
			}
		})
		schemas = append(schemas, schema)
	}
	var faults []string
	askNode(t, `const Ajv = require("ajv");
		return input.map(schema => {
			try { return new Ajv({strict: false, meta: false, validateSchema: false, logger: false}).compile(schema).$async ? "a promise" : "" }
			catch (error) { return error.message }
		})`, schemas, &faults)
	refused := 0
	for i, schema := range schemas {
		root := parse(t, marshal(schema))
		var findings diag.List
		Check(root, &findings)
		if CheckForAJV(root, &findings); (len(findings) > 0) != (faults[i] != "") {
			t.Errorf("%s\nAJV: %q; %d findings", marshal(schema), faults[i], len(findings))
		}
		refused += min(len(findings), 1)
	}
	if refused < len(schemas)/5 || refused > len(schemas)*4/5 {
		t.Errorf("%d of %d schemas are refused, which tests one side only", refused, len(schemas))
	}
}
