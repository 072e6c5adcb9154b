package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gitreview/internal/doctest"
)

// TestCommandsInProse holds each `git review ...` in the docs against the real commands and flags.
func TestCommandsInProse(t *testing.T) {
	_, spans := doctest.Read(t, "../..")
	checked := 0
	for _, span := range spans {
		for _, words := range commandsIn(span.Text) {
			if checked++; span.Page != "commands" { // made from the definitions, in a notation of its own
				if err := parses(words); err != nil {
					t.Errorf("%v: `%s`: %v", span, span.Text, err)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("found no command in the docs")
	}
}

func TestProseIsReallyParsed(t *testing.T) {
	for text, valid := range map[string]bool{
		`git review check --base`: true, `git review COMMAND -h`: true, `git review ask "Is it | safe?" [--json] >out`: true,
		`git review chek`: false, `git review jobs kill ID`: false, `git review check --staged`: false, `git review chek -h`: false, `x | git-review status now`: false,
	} {
		if err := parses(commandsIn(text)[0]); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// commandsIn returns the arguments of each call in a shell line, with its optional parts put in.
func commandsIn(text string) (calls [][]string) {
	if strings.Contains(text, `\n`) { // the header of a format
		return nil
	}
	text = regexp.MustCompile(`"[^"]*"|'[^']*'`).ReplaceAllString(text, "TEXT")
	text = strings.NewReplacer("[", "", "]", "").Replace(text)
	for _, part := range regexp.MustCompile(` \|+ | && |;| \d?>+ ?\S+`).Split(text, -1) {
		if match := regexp.MustCompile(`(?:^| )git[ -]review (.*)`).FindStringSubmatch(part); match != nil {
			calls = append(calls, strings.Fields(match[1]))
		}
	}
	return calls
}

// parses allows COMMAND for any command, and a last flag that is named without its value.
func parses(words []string) error {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "COMMAND" || word == "-h" || word == "--help" })
	_, err := arrange(rootCommand(), words)
	if err != nil && len(words) > 0 && isFlag(words[len(words)-1]) {
		_, err = arrange(rootCommand(), append(words, "VALUE"))
	}
	return err
}
