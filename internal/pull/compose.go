package pull

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"gitreview/gate"
	"gitreview/internal/forge"
	"gitreview/internal/format"
	"gitreview/internal/render"
	"gitreview/internal/review"
)

const (
	maxComments = 30
	// maxBody is in bytes, so it is within GitHub's limit of 65,536 characters however those are counted.
	maxBody = 65000
	// frame is the room kept for all of a summary but its findings. Every list in it is bounded.
	frame     = 9000
	maxListed = 20
)

//go:embed templates
var templates embed.FS

// summary is what a template is given. Its texts are Markdown already.
type summary struct {
	Head, Roles, Models     string
	Rating                  float64
	Files, Blockers, Advice int
	Inline, Withheld        int
	Fixed, Dismissed        int
	Earlier, Skipped        listing
	Findings                []string
}

type listing struct {
	Count int
	Names string
}

func listOf(names []string) listing {
	shown := make([]string, min(len(names), maxListed))
	for i := range shown {
		shown[i] = format.Code(render.Clip(names[i], 80))
	}
	text := strings.Join(shown, ", ")
	for len(text) > frame/6 {
		shown = shown[:len(shown)-1]
		text = strings.Join(shown, ", ")
	}
	if len(shown) < len(names) {
		text += " …"
	}
	return listing{len(names), text}
}

// worthPosting returns the open findings that are not folded away for low confidence, the most pressing first.
func worthPosting(report *review.Report) []gate.Finding {
	findings := gate.Select(report.Findings, func(f gate.Finding) bool { return f.State == gate.Open && f.Confidence >= gate.Confident })
	gate.Sort(findings)
	return findings
}

// compose writes the review. Each new finding goes on its lines if the diff has them, else in the summary while there is room.
func compose(report *review.Report, pull forge.Pull, diff map[string]forge.File, past past, language string) (out forge.Review, count Publication, err error) {
	var posted, earlier []string
	s, room := describe(report, pull), maxBody-frame
	for _, f := range worthPosting(report) {
		if past.findings[f.ID] {
			earlier = append(earlier, f.ID)
			continue
		}
		f.New = false // to the reader, each one is
		text := defuse(format.Finding(f))
		place, mapped := diff[string(f.File)].Place(f.LineStart, f.LineEnd)
		switch {
		case mapped && len(out.Comments) < maxComments && len(text) < maxBody-frame:
			out.Comments = append(out.Comments, forge.Comment{Place: place, Body: marker("", []string{f.ID}) + text})
		case s.Withheld == 0 && len(text)+len(f.ID)+16 <= room:
			s.Findings, room = append(s.Findings, text), room-len(text)-len(f.ID)-16
		default:
			s.Withheld++
			continue
		}
		posted = append(posted, f.ID)
	}
	s.Inline, s.Earlier = len(out.Comments), listOf(earlier)
	var body strings.Builder
	page, err := template.ParseFS(templates, "templates/"+templateFor(language))
	if err == nil {
		err = page.Execute(&body, s)
	}
	out.Summary = marker(pull.Head, posted) + body.String()
	return out, Publication{Status: Published, Inline: s.Inline, Summary: len(s.Findings), Earlier: len(earlier), Withheld: s.Withheld}, err
}

func describe(report *review.Report, pull forge.Pull) summary {
	var skipped []string
	for _, f := range report.Files {
		if f.State == gate.Skipped {
			skipped = append(skipped, string(f.Path))
		}
	}
	blockers := len(report.Blockers())
	return summary{
		Head: render.Short(pull.Head), Rating: *report.Rating, Roles: listOf(report.Roles).Names, Models: listOf(report.Models).Names,
		Files: len(report.Files) - len(skipped), Skipped: listOf(skipped), Blockers: blockers, Advice: len(worthPosting(report)) - blockers,
		Fixed: len(report.Fixed), Dismissed: len(gate.Select(report.Findings, func(f gate.Finding) bool { return f.State == gate.Dismissed })),
	}
}

// templateFor takes the language as the user's settings name it, by tag or in words.
func templateFor(language string) string {
	language = strings.ToLower(strings.TrimSpace(language))
	tag, _, _ := strings.Cut(strings.ReplaceAll(language, "_", "-"), "-")
	names := func(word string) bool { return strings.Contains(language, word) }
	if tag == "zh" || slices.ContainsFunc([]string{"chinese", "mandarin", "中文", "汉语", "漢語"}, names) {
		return "zh.md"
	}
	return "en.md"
}
