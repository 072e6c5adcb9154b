package suite

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"

	"gitreview/internal/fault"
)

// parseStep reads a line as a directive. One that is neither that nor plainly prose is an error.
func parseStep(l line, kind string) (step Step, ok bool, err error) {
	if l.level > 0 || l.text == "" || kind == Backend {
		return step, false, nil
	}
	text := unlist(l.text)
	label, value, colon := labelled(text)
	verb := named(label, directives(kind))
	if verb == "" {
		return step, false, mistyped(text, kind)
	}
	if !colon && verb != ExpectSilent {
		return step, false, fmt.Errorf(`%s has no value; write "%[1]s: VALUE"`, verb)
	}
	step = Step{Line: l.n, Verb: verb, Arg: unquote(value)}
	switch {
	case verb == ExpectSilent && value != "" && !strings.EqualFold(value, "true"):
		err = errors.New("Expect-silent takes no value; leave it bare, or use Expect-no") //nolint:staticcheck // a directive's name
	case verb == ExpectSilent:
		step.Arg = ""
	case trim(step.Arg) == "":
		err = fmt.Errorf("%s has no value; put it after the colon, on the same line", verb)
	case verb == Fill:
		if step.Arg, step.Value, ok = assignment(step.Arg); !ok {
			err = fmt.Errorf(`%s needs a field and a value; write "Fill: #name = Ada"`, verb)
		}
		step.Secret = namesPassword(step.Arg)
	case verb == Goto:
		if u, bad := url.Parse(step.Arg); bad != nil || u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https" {
			err = fmt.Errorf(`%q is neither a path nor an http address; write "Goto: /PATH"`, step.Arg)
		}
	}
	return step, true, err
}

// namesPassword says whether a selector is plainly that of a password. Only the page can tell of any other.
func namesPassword(selector string) bool {
	words := strings.FieldsFunc(strings.ToLower(selector), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "pass" || word == "pw" || strings.Contains(word, "passw") || strings.Contains(word, "pwd")
	})
}

// assignment splits at the first "=" that is not within a selector's brackets or quotes.
func assignment(text string) (selector, value string, ok bool) {
	depth, quote := 0, rune(0)
	for i, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case depth > 0 && (r == '"' || r == '\''):
			quote = r
		case r == '[' || r == '(':
			depth++
		case r == ']' || r == ')':
			depth--
		case r == '=' && depth == 0:
			selector = unquote(trim(text[:i]))
			return selector, unquote(trim(text[i+1:])), selector != ""
		}
	}
	return "", "", false
}

// key drops from a label what people vary: letter case, and what stands between its words.
func key(label string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -_.‐‑–—", r) {
			return -1
		}
		return r
	}, Fold(label))
}

func named(label string, verbs []string) string {
	if at := slices.IndexFunc(verbs, func(verb string) bool { return key(verb) == key(label) }); at >= 0 {
		return verbs[at]
	}
	return ""
}

// slip says whether a word is a name with a typing error: one letter off, two in a long name, or its letters swapped.
func slip(word, name string) bool {
	if len(word) > len(name)+2 {
		return false
	}
	distance := smetrics.WagnerFischer(word, name, 1, 1, 1)
	return distance <= 1 || distance == 2 && (len(name) > 7 || slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(name)))))
}

// ordinary are words that lie a letter from a directive, and are far more likely meant as they stand.
const ordinary = "file full will clock seed end except"

// mistyped returns an error for a line that looks meant as a directive. Ignoring it could turn a failure into a pass.
func mistyped(text, kind string) error {
	verbs := directives(kind)
	first, rest, _ := strings.Cut(squeeze(text), " ")
	if verb := named(first, verbs); verb != "" && rest != "" && (strings.Contains(verb, "-") || verb == Goto || strings.ContainsAny(rest[:1], "/#.[=")) {
		return fmt.Errorf(`%s has no colon; write "%[1]s: VALUE", or begin the line with > if it is prose`, verb)
	}
	label, value, colon := labelled(text)
	if !colon && strings.Contains(first, "-") && slices.ContainsFunc(verbs, func(verb string) bool { return slip(key(first), key(verb)) }) {
		label = first
	}
	words := strings.Fields(strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(label)))
	if len(words) == 0 || slices.Contains(strings.Fields(ordinary), key(label)) {
		return nil
	}
	compound := len(words) > 1 && !strings.Contains(label, " ")
	if !compound && (value == "" || !colon || len(words) > 2) && !slip(key(label), key(ExpectSilent)) {
		return nil
	}
	nearest, _ := fault.Nearest(label, verbs)
	switch {
	case key(label) == "expected" && kind == Web: // in a bot suite it is too like Expect
		return nil
	case words[0] == "expect" || words[0] == "assert" || key(label) == "expected":
		nearest, _ = fault.Nearest(strings.Join(append([]string{Expect}, words[1:]...), "-"), verbs)
		if len(words) == 1 && kind == Web {
			nearest = ExpectText
		}
	case slices.ContainsFunc(verbs, func(verb string) bool { return slip(key(label), key(verb)) }):
	case colon && (named(label, slices.Concat(directives(Web), directives(Bot))) != "" || borrowed(words[0], compound, value)):
		return fmt.Errorf("%s is not a directive of a %s suite; use one of: %s", label, kind, strings.Join(verbs, ", "))
	default:
		return nil
	}
	return fmt.Errorf("unknown directive %q; did you mean %q? If the line is prose, begin it with >", label, nearest)
}

// proseLabels are the words that may begin a line of a case, with a colon, and not be a directive.
const proseLabels = "Note, Why, Goal, Purpose, Description, Context, Given, Precondition, Step, Tag, Priority, Issue, Todo"

// unknownStep refuses a line of a case that has the form of a step and is none: the case would pass without it.
func unknownStep(l line, kind string) error {
	label, value, colon := labelled(unlist(l.text))
	if !colon || l.level > 0 || kind == Backend || strings.HasPrefix(value, "//") { // an address
		return nil
	}
	word, more, _ := strings.Cut(strings.ToLower(label), " ")
	if strings.IndexFunc(word, unicode.IsLetter) != 0 || strings.ContainsAny(word, "/([`\"") ||
		slices.Contains(strings.Split(strings.ToLower(proseLabels), ", "), strings.TrimSuffix(word, "s")) ||
		more != "" && (strings.Contains(more, " ") || !slices.Contains([]string{"verify", "check", "wait", "ensure"}, word)) {
		return nil
	}
	return fmt.Errorf(`%s is not a directive of a %s suite; use one of: %s. If the line is prose, begin it with > or "Note:"`, label, kind, strings.Join(directives(kind), ", "))
}

// borrowed says whether a label is an action that other test tools have.
func borrowed(word string, compound bool, value string) bool {
	switch word {
	case "tap", "press", "hover":
		return true
	case "send", "ask", "wait", "click", "fill":
		return compound
	case "visit", "open", "navigate", "select", "check", "type":
		return strings.HasPrefix(value, "/") || strings.HasPrefix(value, "#")
	}
	return false
}
