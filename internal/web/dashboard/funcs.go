package dashboard

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/ledger"
	"gitreview/internal/overview"
	"gitreview/internal/render"
	"gitreview/internal/view"
	"gitreview/notes"
)

func funcs() template.FuncMap {
	return template.FuncMap{
		"add":  func(a, b int) int { return a + b },
		"list": func(items ...string) []string { return items },
		"pack": pack,
		"join": func(items []string) string { return strings.Join(items, ", ") },
		"has":  slices.Contains[[]string],
		"newest": func(iterations []notes.Iteration) []notes.Iteration {
			reversed := slices.Clone(iterations)
			slices.Reverse(reversed)
			return reversed
		},

		"numbered": func(n int) string {
			if n == 0 {
				return "Incomplete review"
			}
			return fmt.Sprint("Iteration ", n)
		},

		"count": render.Count, "short": render.Short, "clip": render.Clip,
		"took": view.Took, "tokens": view.TokenCount, "cost": view.Cost, "provenance": view.Provenance, "reason": view.Reason,
		"usage":     func(u *backends.Usage) *backends.Usage { return cmp.Or(u, &backends.Usage{}) },
		"rating":    func(r *float64) string { return fmt.Sprintf("%.1f", *r) },
		"statuses":  func() []string { return append([]string{""}, overview.Statuses()...) },
		"decisions": ledger.InOrder,
		"label":     label, "tone": tone, "sentence": sentence, "when": when, "prose": prose, "linkName": linkName, "indented": indented, "dedent": dedent,
		"standing": standing, "seenBy": seenBy, "rows": rows, "blockers": blockersChart, "spark": spark, "failures": failures,
	}
}

// pack gathers names and values, for a template that takes more than one.
func pack(pairs ...any) map[any]any {
	values := map[any]any{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	return values
}

// label names a status for people.
func label(status any) string {
	switch word := fmt.Sprint(status); word {
	case overview.Ready:
		return "Ready to ship"
	case overview.Unreviewed:
		return "Needs review"
	case overview.Uncommitted:
		return "Not committed"
	case overview.Undecided:
		return "No verdict"
	case "pass":
		return "Passed"
	case overview.Blocking:
		return "Blocker"
	default:
		return sentence(strings.ReplaceAll(word, "_", " "))
	}
}

// tone returns the class that colours a status. One that it does not know never looks like a pass.
func tone(status any) string {
	among := func(words string) bool { return slices.Contains(strings.Fields(words), fmt.Sprint(status)) }
	switch {
	case among("ready pass fixed answered clean approved stands PASS"):
		return "good"
	case among("blocked blocking failed concern split unapproved damaged FAIL"):
		return "bad"
	case among("unreviewed undecided incomplete open retrying repairing unclear no_quorum needs_revision BLOCKED"):
		return "warn"
	case among("uncommitted running asking"):
		return "info"
	}
	return "plain"
}

func standing(f gate.Finding) string {
	if f.Blocking {
		return overview.Blocking
	}
	return f.State
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// when writes a time that the page's script keeps relative. It takes a time.Time, or one as records write it.
func when(value any) template.HTML {
	t, ok := value.(time.Time)
	if !ok {
		t, _ = time.Parse(time.RFC3339, fmt.Sprint(value))
	}
	if t.IsZero() {
		return ""
	}
	return template.HTML(fmt.Sprintf(`<time datetime="%s" title="%[2]s">%[2]s</time>`, t.UTC().Format(time.RFC3339), t.Local().Format("2006-01-02 15:04")))
}

// seenBy names the models through which a role saw a file.
func seenBy(c gate.Cover, role string) string {
	var models []string
	for _, seat := range c.Seats {
		if seat.Role == role {
			models = append(models, cmp.Or(seat.Model, "several models"))
		}
	}
	return strings.Join(slices.Compact(models), ", ")
}

func failures(it notes.Iteration) (n int) {
	for _, seat := range it.Seats {
		if seat.Failure != "" {
			n++
		}
	}
	return n
}

// linkName is a link's host and last part, so that where it leads is never hidden.
func linkName(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	if last := path.Base(u.Path); last != "." && last != "/" {
		return u.Hostname() + " · " + render.Clip(last, 24)
	}
	return u.Hostname()
}
