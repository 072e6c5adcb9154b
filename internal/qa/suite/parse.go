package suite

import (
	"slices"
	"strings"

	"gitreview/internal/fault"
)

// Parse reads a suite's cases. Only a web or bot suite has directives.
func Parse(name string, data []byte, kind string) (cases []Case, err error) {
	lines, err := scan(name, data)
	if err != nil {
		return nil, err
	}
	var outside []line
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if l.level == 0 || !isCase(l.text) {
			if err := stray(name, l, kind); err != nil {
				return nil, err
			}
			outside = append(outside, l)
			continue
		}
		body := lines[i+1:]
		if end := slices.IndexFunc(body, func(b line) bool { return b.level > 0 && (b.level <= l.level || isCase(b.text)) }); end >= 0 {
			body = body[:end]
		}
		c, err := parseCase(name, l, body, kind)
		if err != nil {
			return nil, err
		}
		cases, i = append(cases, c), i+len(body)
	}
	if context := written(outside); kind == Backend {
		for i := range cases {
			cases[i].Context = context
		}
	}
	return cases, nil
}

// isCase says whether a heading is "Case: title", or "Case 3: title".
func isCase(heading string) bool {
	label, _, colon := labelled(heading)
	return colon && strings.TrimRight(strings.ToLower(label), "0123456789.# ") == "case"
}

// mistypedCase says whether a line was meant to begin a case, and does not.
func mistypedCase(l line) bool {
	if l.level == 0 {
		return isCase(l.text)
	}
	label, value, colon := labelled(l.text)
	word := strings.ToLower(label)
	first, _, _ := strings.Cut(word, " ")
	return first == "case" || colon && value != "" && (key(word) == "testcase" || slip(word, "case") && word != "cause" && word != "base")
}

// stray refuses what has a meaning only inside a case.
func stray(name string, l line, kind string) error {
	if mistypedCase(l) {
		return errorAt(name, l.n, `this does not begin a case; write "## Case: TITLE", or reword it`)
	}
	switch step, ok, err := parseStep(l, kind); {
	case ok:
		return errorAt(name, l.n, `%s is outside any case; put it under a "## Case: TITLE" heading`, step.Verb)
	case err != nil:
		return errorAt(name, l.n, "%w", err)
	}
	return nil
}

func parseCase(name string, heading line, body []line, kind string) (Case, error) {
	_, title, _ := labelled(heading.text)
	if bare := strings.TrimRight(title, "#"); trim(bare) != bare { // a closed heading
		title = bare
	}
	c := Case{Suite: name, Line: heading.n, Title: squeeze(title)}
	if c.Title == "" {
		return c, errorAt(name, c.Line, `this case has no title; write "## Case: TITLE"`)
	}
	for _, l := range body {
		if mistypedCase(l) {
			return c, stray(name, l, kind)
		}
		step, ok, err := parseStep(l, kind)
		if !ok && err == nil {
			err = unknownStep(l, kind)
		}
		switch {
		case err != nil:
			return c, errorAt(name, l.n, "%w", err)
		case ok && kind == Bot && step.Asserts() && len(c.Steps) == 0:
			return c, errorAt(name, l.n, "%s comes before anything was sent; put a Send above it", step.Verb)
		case ok:
			c.Steps = append(c.Steps, step)
		}
	}
	if kind == Backend {
		if c.Text = written(body); c.Text == "" {
			return c, errorAt(name, c.Line, "the case %q has no assertion; say under it what to do and what must happen", c.Title)
		}
	} else if !slices.ContainsFunc(c.Steps, Step.Asserts) {
		asserting := slices.DeleteFunc(directives(kind), func(verb string) bool { return !Step{Verb: verb}.Asserts() })
		return c, errorAt(name, c.Line, "the case %q has no assertion; add one of: %s", c.Title, strings.Join(asserting, ", "))
	}
	return c, nil
}

func written(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(strings.TrimRight(l.raw, " \t") + "\n")
	}
	return trim(text.String())
}

// needsNoKind refuses a suite that has directives where nothing says what to run them against. A model must not be
// given, by default, cases that were written for a browser or a bot.
func needsNoKind(name string, data []byte, setup string) error {
	lines, err := scan(name, data)
	for _, l := range lines {
		for _, kind := range []string{Web, Bot} {
			if step, ok, _ := parseStep(l, kind); ok && (step.Verb == Goto || step.Verb == Send || step.Verb == ExpectText) {
				return fault.Usage.Errorf("%s: line %d: %s belongs to a %s suite, and nothing says how to start that; put [sut.%[4]s] with a command in %s, or give --kind backend",
					name, l.n, step.Verb, kind, setup)
			}
		}
	}
	return err
}
