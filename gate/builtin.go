package gate

import (
	"strings"

	"gitreview/internal/checks"
)

// builtIn returns what the built-in checks find in a file, if wanted. They run each time that they are needed, so
// that their findings come and go with the code; only decisions on them are looked up.
func (j *Judge) builtIn(c *Change, f Step, wanted bool) (findings []Finding) {
	if !wanted || len(j.check(f)) == 0 {
		return nil
	}
	for _, r := range j.check(j.Unit(c, f)) { // what a file brought along when it moved is not added
		finding := Summarize(Dossier{Raises: []Raise{r.Raise}, Decisions: j.dossier(r.Finding).Decisions})
		finding.Credential = r.credential
		findings = append(findings, finding)
	}
	return findings
}

// Buried returns the credentials that an earlier commit's files added, and that the judged tree no longer has
// there: open, or dismissed.
func (j *Judge) Buried(files []Step) (findings []Finding) {
	before := map[State]bool{}
	for _, f := range files {
		before[f.Old] = true
	}
	for _, f := range files {
		now := j.at(f.Path)
		if moved := before[f.New]; moved || now == f.New || !j.mayHoldCredential(f) {
			continue
		}
		for _, h := range j.check(f) {
			found := Summarize(Dossier{Raises: []Raise{h.Raise}, Decisions: j.dossier(h.Finding).Decisions})
			if found.Credential = true; h.credential && found.Severe && h.LineStart > 0 && !j.hash(now).has(j.hash(f.New).marks[h.LineStart-1]) {
				findings = append(findings, found)
			}
		}
	}
	return findings
}

func (j *Judge) mayHoldCredential(f Step) bool {
	return f.New.Regular() && j.plain(f.New) && checks.Mask(string(f.Path), j.Text(f.New)) != j.Text(f.New)
}

type hit struct {
	Raise
	credential bool
}

func (j *Judge) check(s Step) []hit {
	hits, ok := j.hits[s]
	if ok || !s.New.Regular() {
		return hits
	}
	b := j.blob(s.New)
	file := checks.File{Path: string(s.Path), Binary: !j.plain(s.New) && (j.Opaque(s.Path, s.New) || b.size > MaxText), Size: b.size}
	var lines []string
	if !file.Binary || b.size <= sniffed {
		if j.Opaque(s.OldPath(), s.Old) && j.blob(s.Old).size > sniffed {
			s.Old = Absent
		}
		d := j.Diff(s)
		lines, file.Old, file.New, file.Added = d.New, j.Text(s.Old), j.Text(s.New), d.Added()
	}
	var masked []string
	for _, h := range checks.Run(file) {
		claim := Claim{Priority: h.Priority, Confidence: h.Confidence, Title: h.Title, Body: h.Body, Fix: h.Fix, File: s.Path}
		subject := s.New.ID()
		if h.Line > 0 && h.Line <= len(lines) && !file.Binary {
			if masked == nil {
				masked = strings.Split(checks.Mask(file.Path, j.Text(s.New)), "\n")
			}
			claim.LineStart, claim.LineEnd = h.Line, min(max(h.Line, h.EndLine), len(lines))
			claim.Evidence = Excerpt(masked[h.Line-1])
			subject = strings.TrimSpace(strings.Join(lines[h.Line-1:claim.LineEnd], ""))
		}
		id := Digest(IDDigits, h.Check, string(s.Path), subject)
		hits = append(hits, hit{Raise{Finding: id, Claim: claim, Source: Source{BuiltIn, h.Check}}, h.Credential})
	}
	j.hits[s] = hits
	return hits
}

// IDDigits is the length of a finding's id.
const IDDigits = 8

// Excerpt bounds the code that a finding quotes, to keep notes small.
func Excerpt(code string) string {
	const most = 600
	if code = strings.TrimRight(code, " \t\r\n"); len(code) > most {
		code = code[:most] + "…"
	}
	return strings.ToValidUTF8(code, "\uFFFD")
}
