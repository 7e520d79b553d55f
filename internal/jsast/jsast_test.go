package jsast_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

// In these forms, E stands for an expression, S for a statement, and N for a name.
var (
	expressionForms = strings.Split("N ¦ N ¦ N.p ¦ N?.[E] ¦ N(E, ...E) ¦ new N(E) ¦ (E, E) ¦ (E ? E : E) ¦ (E + E) ¦ (E / E) ¦ (N = E) ¦ (N++ / E) ¦ (typeof N) ¦ "+
		"[E, , ...E] ¦ ({ N }) ¦ ({ p: E, [E]: E, ...E }) ¦ ({ [E]() { S } }) ¦ ({ get [E]() { S }, set [E](N) { S } }) ¦ ({ async *[E](q = E) { yield E } }) ¦ "+
		"({ p: N = E, [E]: [N] } = E) ¦ `a${E}/${E}}` ¦ N`${E}` ¦ (N => E) ¦ ((N, q = E) => { S }) ¦ (async ({ p: N }) => await E) ¦ (function (N, ...q) { S }) ¦ "+
		"(class extends N { [E]() { S } static [E] = E; [E] = E; #q = E; static { S } }) ¦ / [/`'\"]{/.test(E) ¦ (N.return / E / 2) ¦ import(N[E])", " ¦ ")
	statementForms = strings.Split("use(E); ¦ use(E); ¦ if (E) { S } else { S } ¦ if (E) / `/.test(E); ¦ while (E) { S } ¦ do { S } while (E); ¦ for (let N = E; E; E) { S } ¦ "+
		"for (const N of E) { S } ¦ for (N in E) { S } ¦ switch (E) { case E: S default: S } ¦ try { S } catch (N) { S } finally { S } ¦ throw E; ¦ "+
		"{ let [N = E] = E; S } ¦ { const { [E]: N, ...q } = E; S } ¦ (function () { S var N = E; })(); ¦ { S } /}/.test(E); ¦ "+
		"{ S } of /= E; ¦ for (of of /'/.exec(of / E)) of /= 2; ¦ (async () => { for await (N of /`/) /'/.test(E); })();", " ¦ ")
	placeholder = regexp.MustCompile(`\b[ESN]\b`)
)

const nameCount = 40

func generate(random *rand.Rand, form string, depth int) string {
	return placeholder.ReplaceAllStringFunc(form, func(kind string) string {
		switch {
		case kind == "N" || kind == "E" && depth == 0:
			return fmt.Sprint("n", random.IntN(nameCount))
		case depth == 0:
			return ";"
		case kind == "E":
			return generate(random, expressionForms[random.IntN(len(expressionForms))], depth-1)
		}
		return generate(random, statementForms[random.IntN(len(statementForms))], depth-1)
	})
}

// esbuild's Define renames exactly the uses of a name that no scope declares.
func TestWalkFindsTheFreeVariablesThatEsbuildDoes(t *testing.T) {
	t.Parallel()
	define := map[string]string{}
	for i := range nameCount {
		define[fmt.Sprint("n", i)] = fmt.Sprint("free_n", i)
	}
	renamed := regexp.MustCompile(`free_(n\d+)`)
	for seed := range uint64(400) {
		printed := api.Transform(generate(rand.New(rand.NewPCG(seed, 0)), "S S", 3), api.TransformOptions{})
		oracle := api.Transform(string(printed.Code), api.TransformOptions{Define: define})
		script, err := jsast.Parse(printed.Code)
		if err != nil || len(printed.Errors)+len(oracle.Errors) > 0 {
			t.Fatalf("seed %d: %v %v %v", seed, err, printed.Errors, oracle.Errors)
		}
		got, want := map[string]int{}, map[string]int{}
		for _, match := range renamed.FindAllSubmatch(oracle.Code, -1) {
			want[string(match[1])]++
		}
		for variable := range jsast.All[*js.Var](script.Tree) {
			if name := jsast.Global(variable); define[name] != "" {
				got[name]++
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v in\n%s", seed, got, want, printed.Code)
		}
	}
}

func TestTokensFindTheRegularExpressionsThatTheParserDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(400) {
		code := api.Transform(generate(rand.New(rand.NewPCG(seed, 1)), "S S", 3), api.TransformOptions{}).Code
		script, err := jsast.Parse(code)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var got, want []int
		for literal := range jsast.All[*js.LiteralExpr](script.Tree) {
			if offset, _ := script.Offset(literal.Data); literal.TokenType == js.RegExpToken {
				want = append(want, offset)
			}
		}
		depth := 0
		for token := range jsast.Tokens(code) {
			if depth = token.Depth; token.Kind == js.RegExpToken {
				got = append(got, token.Start)
			}
		}
		if slices.Sort(want); !slices.Equal(got, want) || depth != 0 {
			t.Fatalf("seed %d: got %v, want %v, and the last depth is %d in\n%s", seed, got, want, depth, code)
		}
	}
}

func TestString(t *testing.T) {
	t.Parallel()
	const none = "not a string"
	for code, want := range map[string]string{
		`""`: "", `'a"b'`: `a"b`, "`a\\`\\${b}`": "a`${b}", `"\\n\n\0\x41\u00e9é\é\'"`: "\\n\n\x00Aééé'", `"\uD83D\uDE00\u{1F600}"`: "😀😀", "'a\\\nb'": "ab",
		`"a${"`: "a${", "`a${b}`": none, "tag`a`": none, "1": none, "a": none,
	} {
		script, err := jsast.Parse("x = " + code)
		if err != nil {
			t.Fatal(err)
		}
		got, ok := jsast.String(script.Tree.List[0].(*js.ExprStmt).Value.(*js.BinaryExpr).Y)
		if ok != (want != none) || ok && got != want {
			t.Errorf("%s is %q, want %q", code, got, want)
		}
	}
}

func TestDeclarations(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		"export const a = b, { c, [d]: [e = f], ...g } = h;": "a c e g",
		"function a(b, c, b, b) { var d; } class e {}":       "a e",
		"await using a = b; using c = d; using(e);":          "a c",
		"export default function () {}":                      "",
	} {
		script, err := jsast.Parse(code)
		if err != nil {
			t.Fatalf("%s: %v", code, err)
		}
		var got []string
		for _, statement := range script.Tree.List {
			for _, declared := range jsast.Declarations(statement) {
				got = append(got, jsast.Name(declared.Name))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s declares %q, want %q", code, got, want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"a = `${b}` / /[/]/g; // c", "}) / '", "function f(a, a", `"\u{`, "using a =", "function a(-!#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = jsast.Parse(text)
		for token := range jsast.Tokens([]byte(text)) {
			if jsast.Unquote(token.Text); text[token.Start:token.End()] != string(token.Text) {
				t.Fatalf("%q is not at %d", token.Text, token.Start)
			}
		}
	})
}

func TestFunctionBytesCountsNestedBodiesAgain(t *testing.T) {
	for code, want := range map[string]int{
		`if (a) { b({ c: "{}" }) }`:       0,
		`function f() {123}`:              4,
		`() => {() => {1}}`:               10 + 2,
		`class A extends B {m(a = {}){}}`: 12 + 1,
	} {
		if got := jsast.FunctionBytes([]byte(code)); got != want {
			t.Errorf("%s gives %d, want %d", code, got, want)
		}
	}
}
