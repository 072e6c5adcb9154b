package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gitreview/internal/fault"
)

const clean = `# The shop

Note: this is prose.

## Case: a visitor signs in
Goto: /login
Fill: input[name="a=b"] = Zoë = 1
Click: text=Sign in
Expect-text: Welcome, Zoë
Expect-no: error

## Case: the cart
Expect-url: /cart
`

func spelled(cases []Case) (text string) {
	for _, c := range cases {
		text += fmt.Sprintf("%q:", c.Title)
		for _, s := range c.Steps {
			text += fmt.Sprintf(" %s(%s|%s)", s.Verb, s.Arg, s.Value)
		}
	}
	return text
}

// asSaved returns a text as editors and systems save it.
func asSaved(text string) map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{
		"clean": text, "bom": "\ufeff" + text, "utf-16": utf16, "no final newline": strings.TrimSpace(text),
		"crlf": strings.ReplaceAll(text, "\n", "\r\n"), "blank lines": "\n" + strings.ReplaceAll(text, "\n", "\n\n"),
		"trailing spaces": strings.ReplaceAll(text, "\n", " \t\n"), "indented": "  " + strings.ReplaceAll(text, "\n", "\n\t"),
	}
}

func TestVariantsReadTheSame(t *testing.T) {
	const want = `"a visitor signs in": Goto(/login|) Fill(input[name="a=b"]|Zoë = 1) Click(text=Sign in|) Expect-text(Welcome, Zoë|) Expect-no(error|)"the cart": Expect-url(/cart|)`
	directive := regexp.MustCompile(`(?m)^(Goto|Fill|Click|Expect-\w+): (.*)`)
	variants := asSaved(clean)
	for name, form := range map[string]string{
		"bullets": "- $1: $2", "numbers": "12. $1: $2", "boxes": "* [x] $1: $2", "bold": "**$1:** $2", "bold word": "__${1}__: $2",
		"code": "`$1: $2`", "code value": "$1: `$2`", "tight": "$1:$2", "loose": "$1 :\u00a0 $2", "wide colon": "$1：$2",
		"fenced": "```\nGoto: /no\n## Case: no\n```\n$0", "nested fence": "~~~~md\n~~~\nClick: a\n~~~~\n$0", "comment": "<!--\nGoto: /no\n-->\n$0",
		"subheading": "### Steps\n$0", "quoted": "> Expect: prose\n$0", "trailing comment": "$0 <!-- why -->",
		"prose": "Note: it works\n- **Steps:**\nTODO: more\nGoal: speed\nGiven: a cart\n10:30 is late\n>Verify: by eye\nClick the button, then wait: it is slow.\nhttp://localhost/a\n$0",
	} {
		variants[name] = directive.ReplaceAllString(clean, form)
	}
	variants["cr"] = strings.ReplaceAll(clean, "\n", "\r")
	variants["letter case"] = strings.NewReplacer("Case:", "CASE:", "Goto", "go to", "Expect-text", "EXPECT_TEXT", "Expect-no", "expect no").Replace(clean)
	variants["headings"] = strings.NewReplacer("## Case: a", "###Case 1:  a", "## Case: the cart", "## **Case:** the cart ##").Replace(clean)
	variants["underlined"] = strings.Replace(clean, "## Case: the cart", "Case: the cart\n---", 1)
	variants["quotes"] = strings.NewReplacer("error", `"error"`, "Welcome, Zoë", "“Welcome, Zoë”").Replace(clean)
	for name, text := range variants {
		if cases, err := Parse("a.md", []byte(text), Web); err != nil || spelled(cases) != want {
			t.Errorf("%s: %v\n%s", name, err, spelled(cases))
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct{ kind, line, want string }{
		{Web, "Clik: #a", `did you mean "Click"`},
		{Web, "Gtoo: /", `did you mean "Goto"`},
		{Web, "Expect-not: a", `did you mean "Expect-no"`},
		{Web, "Expect: a", `did you mean "Expect-text"`},
		{Web, "Expect-title: a", "unknown directive"},
		{Web, "Expect-no error", "has no colon"},
		{Web, "Expect-txt Hello", `did you mean "Expect-text"`},
		{Web, "Goto http://localhost/", "has no colon"},
		{Web, "Expect-no:", "has no value"},
		{Web, `Expect-no: ""`, "has no value"},
		{Web, "Fill: #name Ada", "needs a field and a value"},
		{Web, "Goto: file:///a", "neither a path nor an http address"},
		{Web, "Send: hello", "not a directive of a web suite"},
		{Web, "Verify: Hello", `Verify is not a directive of a web suite; use one of: Goto, Click`},
		{Web, "- **Check:** Hello", `If the line is prose, begin it with >`},
		{Web, "Wait:2s", "not a directive"},
		{Web, "Wait for: 2s", "not a directive"},
		{Web, "Expected: Hello", "not a directive"},
		{Web, "Then:", "not a directive"},
		{Bot, "Vérifier: Hello", "not a directive of a bot suite"},
		{Web, "Wait-for: #a", "not a directive of a web suite"},
		{Web, "Expect-no: caf\xe9", "not UTF-8"},
		{Web, "\x1b[1mExpect-no: a", "colour codes"},
		{Web, "```", "never closed"},
		{Web, "<!-- a", "never closed"},
		{Web, "## Cse: two", "does not begin a case"},
		{Web, "## Case two", "does not begin a case"},
		{Web, "### Test case: two", "does not begin a case"},
		{Web, "Case: two", "does not begin a case"},
		{Web, "## Case:", "has no title"},
		{Web, "## Case: two\nGoto: /", "has no assertion"},
		{Bot, "Expected: a", `did you mean "Expect"`},
		{Bot, "Expect-text: a", "unknown directive"},
		{Bot, "Expect-slient", `did you mean "Expect-silent"`},
		{Bot, "Expect-silent: 5s", "takes no value"},
		{Bot, "Send /start", "has no colon"},
		{Bot, "Ask-question: a", "not a directive of a bot suite"},
		{Backend, "## Case: two", "has no assertion"},
	} {
		text := Example(c.kind) + c.line
		_, err := Parse("a.md", []byte(text), c.kind)
		at := fmt.Sprintf("a.md: line %d: ", strings.Count(Example(c.kind), "\n")+1)
		if err == nil || fault.KindOf(err) != fault.Usage || !strings.HasPrefix(err.Error(), at) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v", c.line, err)
		}
	}
	for text, want := range map[string]string{
		"## Case: a\nExpect-silent":                            "line 2: Expect-silent comes before anything was sent",
		"## Case: a\nSend: a\nExpect: b\n## More\nExpect: c":   "line 5: Expect is outside any case",
		"## Case: a\nSend: a\nExpect: b\n## More\nExpect-n: c": "line 5: unknown directive",
	} {
		if _, err := Parse("a.md", []byte(text), Bot); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAPasswordIsNotSpelledOut(t *testing.T) {
	cases, err := Parse("a.md", []byte("## Case: a\nFill: #user-Password = tea\nFill: #passenger = Ada\nExpect-url: /"), Web)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(cases[0].Steps[:2]); got != "[Fill: #user-Password = ******** Fill: #passenger = Ada]" {
		t.Error(got)
	}
}

func TestBackendCasesAreProse(t *testing.T) {
	const body = "Expect: 200\n```\n## Case: not one\n```"
	cases, err := Parse("a.md", []byte("Run make first.\n## Case: one\n"+body+"\n## Notes\nIt is slow.\n"), Backend)
	if err != nil || len(cases) != 1 || cases[0].Text != body || cases[0].Context != "Run make first.\n## Notes\nIt is slow." {
		t.Errorf("%+v, %v", cases, err)
	}
}

func TestMatchingIgnoresForm(t *testing.T) {
	if step := (Step{Arg: "ZOE\u0308  isn’t here"}); !step.In("Sorry, Zoë\u00a0isn't\nhere.") || step.In("Zoe isn't here") {
		t.Error("letter case, spacing, the form of an accent and the shape of a quote must not matter, and letters must")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, Example(Bot), "## Case: a\n- **Fill:** `a[b='='] = c`\n```\n<!--\n", "Case: a\n==="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range Kinds() {
			cases, err := Parse("a.md", []byte(text), kind)
			if err != nil && (fault.KindOf(err) != fault.Usage || !strings.HasPrefix(err.Error(), "a.md: line ")) {
				t.Fatalf("an error with no place: %v", err)
			}
			for _, c := range cases {
				if c.Title == "" || c.Text == "" && !slices.ContainsFunc(c.Steps, Step.Asserts) {
					t.Fatalf("a case that could pass by doing nothing: %+v", c)
				}
				if slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Verb != ExpectSilent && s.In("") }) {
					t.Fatalf("a step that any text would match: %+v", c)
				}
			}
		}
	})
}
