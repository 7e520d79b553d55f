package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func basic(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }

var maskNumber = regexp.MustCompile(`\[secret \d+\]`)

// In each text, «» marks what is masked.
func checkMasks(t *testing.T, masker func() *Masker, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		want := regexp.MustCompile(`«[^»]*»`).ReplaceAllString(marked, "█")
		m := masker()
		got := m.Mask(strings.NewReplacer("«", "", "»", "").Replace(marked))
		if maskNumber.ReplaceAllString(got, "█") != want || m.Mask(got) != got {
			t.Errorf("%s\n gave %s\n then %s", marked, got, m.Mask(got))
		}
	}
}

func TestMaskFindsCredentials(t *testing.T) {
	checkMasks(t, func() *Masker { return new(Masker) },
		"https://a.example/b?api_key=«k-madeup42»&page=2", "/b?q=1&key=«Zq81madeup0042»", "?access_token=«a%2Fb42cd»#top",
		"/weather?q=Oslo&appid=«Zq81madeup0042»", "/b?consumer_key=«Zq81madeup0042»", "/b?serviceKey=«Zq81madeup0042»",
		"https://«ada:hunter22»@a.example/", "https://«madeup0042»@a.example/", "grant_type=password&user%5Bpassword%5D=«hunter22»",
		`{"client_secret": "«made\"up42»", "n": 1}`, `"{\"apiKey\":\"«madeup42»\"}"`, `{ githubToken: '«madeup42»' }`, `{ 'x-api-key' => '«madeup42»' }`,
		"<Password>«hunter22»</Password>", "name=\"password\"\r\n\r\n«hunter22»\r\n--b", "SERVICE_API_KEY=«madeup42»\nPORT=8080",
		"Authorization: Token «madeup42»", "sent Bearer «madeup42».", "Basic «"+basic("a:b")[6:]+"»",
		"cookie: theme=dark; sid=«madeup42»", `"set-cookie":"sid=«madeup42»; Domain=a1.example.com"`,
		"got «ghp_"+strings.Repeat("a1", 18)+"»", "«eyJhbGciOiJub25l.eyJzdWIiOiJhZGEi.c2lnbmF0dXJl»",
		"«-----BEGIN "+"PRIVATE KEY-----\nbWFkZSB1cA==\n-----END PRIVATE KEY-----»\n",
		"«madeup42» is the token: «madeup42»",
	)
}

func TestMaskLeavesOrdinaryValues(t *testing.T) {
	for _, text := range []string{
		"/b?pageToken=CiAKGjBp42&next_token=abc123def&$skiptoken=abc123def&cursor=abc123def&id=cus_9s6XKzkNRiz8i3",
		"/b?key=PROJECT-12345&key=reports/2031-03.csv&key=7b0e7f0c-51a1-4a0c-9d55-0c2f3a6b9e11&sort_key=created_at2031x",
		`{"key": "a1b2c3d4e5f6a7b8", "nextPageToken": "abc123def", "max_tokens": 1000000, "token": "ethereum", "token_type": "Bearer"}`,
		`{"api_key_id": "abc123def", "secret_name": "db-2031", "has_password": false, "password": null, "idempotency_key": "abc123def456"}`,
		"/b?token=ethereum&appid=440&fileKey=a1b2c3d4e5f6a7b8&issue_key=PROJECT-12345", `{"authorization": "approved"}`,
		"Authorization: Bearer undefined", "Basic plan, Bearer bonds", "Unexpected token: '<'\n    at getToken (src/token.ts:31:15)",
		"https://ada@a.example/ and git@a.example:b", "Your password: forgotten? Reset it.",
	} {
		var m Masker
		if m.LearnSent(text); m.Mask(text) != text {
			t.Errorf("%s\n gave %s", text, m.Mask(text))
		}
	}
	checkMasks(t, func() *Masker {
		m := new(Masker)
		m.LearnField("Idempotency-Key", "abc123def456")
		m.LearnField("X-Request-Id", "abc123def456")
		m.LearnFile("notes/shop", "abc123def456")
		m.LearnFile("keys/colour", "blue42")
		return m
	}, "abc123def456", "blue42", `{"password": "required", "secret": "must have 8 characters", "token": "{{token1}}"}`)
}

func TestMaskRemembersValues(t *testing.T) {
	checkMasks(t, func() *Masker {
		m := new(Masker)
		m.Register("pä ss/+\"word~")
		m.LearnField("Authorization", basic("madeup0042:"))
		m.LearnField("X-Auth-Token", "plainly")
		m.LearnField("Fastly-Key", "Zq81madeup0043")
		m.LearnFile("keys/shop", "Zq81madeup0044\n")
		m.LearnFile("weather-key.txt", "Zq81madeup0045")
		m.LearnFile("secrets/shop", "made.up:46")
		m.LearnSent(`{"password": "correct horse"}`)
		m.LearnSent("/a?api_key=ab+cd/42")
		m.LearnSent("password=a%5Cnb4142&secret=a%254142c")
		return m
	},
		`a «pä ss/+"word~» b`, "«p%C3%A4%20ss%2F%2B%22word~»", "«p%c3%a4+ss%2f%2b%22word%7E»", `"«p\u00e4 ss\/+\"word~»"`,
		"/v1/«madeup0042»/items", "«bWFkZXVwMDA0Mg»==", "«plainly», not unplainly", "«correct horse»", "«ab+cd/42»", "«ab%252Bcd%252F42»",
		"«Zq81madeup0043»", "«Zq81madeup0044»", "«Zq81madeup0045»", "«made.up:46»",
		`«a\nb4142»`, `«a\\nb4142»`, "«a%5Cnb4142»", "«a%4142c»", "«a%254142c»",
	)
}

func TestMaskNumbersAndBounds(t *testing.T) {
	var m Masker
	m.Register("mine")
	if got := m.Mask("token=abc123, token=abc124, abc123, mine"); got != "token=[secret 2], token=[secret 3], [secret 2], [secret 1]" {
		t.Error(got)
	}
	var many strings.Builder
	for i := range 3 * maxLearned {
		fmt.Fprintf(&many, "token=madeup%d\n", i)
	}
	if got := m.Mask(many.String() + "mine"); strings.Contains(got, "madeup") || strings.Contains(got, "mine") || len(m.learned) != maxLearned {
		t.Errorf("%d are remembered after %s", len(m.learned), got)
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`{"password":"a\`, "https://a:b@c/?token=%ff\xff12345")
	f.Fuzz(func(t *testing.T, sent, text string) {
		var m Masker
		m.Register("madeup-key-0042")
		m.LearnSent(sent)
		if got := m.Mask(text + "madeup-key-0042" + sent); strings.Contains(got, "madeup-key-0042") {
			t.Error(got)
		}
	})
}
