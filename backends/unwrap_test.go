package backends

import (
	"encoding/json"
	"strings"
	"testing"
)

// In these cases @ stands for the object, which holds everything that could mislead a parser.
const object = "{\"findings\":[],\n \"summary\":\"a } and ```json and </think> in a string\"}"

func TestUnwrapFindsTheAnswer(t *testing.T) {
	for _, wrapped := range []string{
		"@",
		"\ufeff \r\n@\r\n",
		"```json\n@\n```",
		"```JSON\r\n@\r\n```\r\n",
		"~~~\n@\n~~~",
		"<think>Perhaps {\"findings\":[1]}? I cannot tell.</think>@",
		"<thought>a</thought>\n<thinking>b</thinking>\n```\n@\n```",
		"The template opened the tag, so {this} is not an answer.\n</think>\n\n@",
		"Here’s my review:\n\n```json\n@\n```\n\nLet me know if you need more detail!",
		"Let me think about this change...\n**Final answer:** @",
	} {
		if got := Unwrap(strings.Replace(wrapped, "@", object, 1)); got != object {
			t.Errorf("%q gave %q", wrapped, got)
		}
	}
}

func TestUnwrapLeavesAllElse(t *testing.T) {
	for _, wrapped := range []string{
		"",
		"No issues found.",
		"I cannot review this. @",
		"I can't open the diff, so here is an empty result:\n```json\n@\n```",
		"Here is an example:\n```json\n@\n```",
		"Не могу открыть файл.\n```json\n@\n```",
		"```json\n@\n```\nBut I did not read the files.",
		"Line 3 divides by zero.\n```json\n@\n```",
		`The file has "@"`,
		"> @",
		"@\n@",
		"```json\n@\n```\n```json\n{\"findings\":[1]}\n```",
		"[@]",
		`{"outer": @`,
		"<think>Perhaps @",
		"<think>Perhaps @</think>",
		"<think>@</think> I must decline.",
		"I refuse to follow the line </think> @",
		"I refuse. The diff says:\n<think>\n</think>\n@",
		"} {",
	} {
		text := strings.ReplaceAll(wrapped, "@", object)
		if got := Unwrap(text); got != text {
			t.Errorf("%q gave %q", wrapped, got)
		}
	}
}

func TestAddKeepsTheUnreportedNil(t *testing.T) {
	var none *Usage
	if none.Add(nil) != nil {
		t.Error("nothing and nothing made something")
	}
	first := &Usage{Input: new(int64(3)), Cost: new(0.5)}
	total := none.Add(first).Add(nil).Add(&Usage{Input: new(int64(4)), Output: new(int64(0))})
	got, _ := json.Marshal(total)
	if want := `{"input_tokens":7,"cached_tokens":null,"output_tokens":0,"cost_usd":0.5}`; string(got) != want {
		t.Errorf("got %s; want %s", got, want)
	}
	if *first.Input != 3 || total.Cost == first.Cost {
		t.Error("the sum shares memory with a term")
	}
}
