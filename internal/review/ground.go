package review

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/change"
	"gitreview/internal/checks"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// ground is where a seat's claim really is in the code.
type ground struct {
	file       gate.Step // from where the branch began; Old equals New outside the change
	start, end int       // the quoted lines
	until      int       // the end of the range that the seat gave, where that starts at the quote
	code       string
	found      bool // the quote is in the tree, or in what the change removed
	removed    bool
}

// fileStep returns a file's whole change: on the branch, else in the scope, else none.
func (r *run) fileStep(p gate.Path) (gate.Step, error) {
	for _, c := range []*gate.Change{r.branch.Change, r.Question.Change} {
		if f, ok := c.File(p); ok {
			return r.Judge.Unit(c, f), nil
		}
	}
	state, err := r.At(p)
	return gate.Step{Path: p, Old: state, New: state}, err
}

// pathOf reads a path as a seat wrote it. It never returns one that names a place on this machine.
func (r *run) pathOf(name string, shown []*item) gate.Path {
	name = strings.TrimPrefix(strings.TrimSpace(name), r.dir+string(filepath.Separator))
	for _, it := range shown {
		if name == it.section.Name || name == string(it.step.Path) || name == string(it.step.From) || name == "" {
			return it.step.Path
		}
	}
	name = path.Clean(filepath.ToSlash(name))
	if state, _ := r.At(gate.Path(name)); state != gate.Absent {
		return gate.Path(name)
	}
	for _, it := range shown {
		if strings.HasSuffix("/"+name, "/"+it.section.Name) || strings.HasSuffix(it.section.Name, "/"+name) {
			return it.step.Path
		}
	}
	if !filepath.IsLocal(name) {
		name = path.Base(name)
	}
	return gate.Path(name)
}

// ground finds a claim's quote: in the file that it names, among the lines removed from it, or in another file shown.
func (r *run) ground(c lenses.Claimed, shown []*item) (ground, error) {
	named, quote := r.pathOf(c.File, shown), quoted(c.Evidence)
	paths := []gate.Path{named}
	for _, it := range shown {
		paths = append(paths, it.step.Path)
	}
	var fallback ground
	for i, p := range paths {
		f, err := r.fileStep(p)
		if err != nil {
			return ground{}, err
		}
		g := ground{file: f}
		if r.withholds(p) { // its text must reach neither a model nor the notes
			g.file.Old, g.file.New = gate.Absent, gate.Absent
		}
		if r.place(&g, quote, c, shown); g.found {
			return g, nil
		}
		if i == 0 {
			fallback = g
		}
	}
	// With no quote, nothing was made up. A quote from some other file may be the caller that the change breaks.
	var err error
	if fallback.found = len(quote) == 0; !fallback.found && r.Kind != subject.Patch {
		longest := slices.MaxFunc(quote, func(a, b quoteLine) int { return len(a.raw) - len(b.raw) })
		fallback.found, err = r.Repo.Contains(r.Tree, strings.ReplaceAll(longest.raw, "\x00", ""))
	}
	return fallback, err
}

// place sets where a claim is in one file: at its quote if that is there, else as near as can be to its line numbers.
func (r *run) place(g *ground, quote []quoteLine, c lenses.Claimed, shown []*item) {
	if r.Judge.Opaque(g.file.Path, g.file.New) {
		return
	}
	lines, d := r.masked(g.file.Path, g.file.New), r.Judge.Diff(g.file)
	if start, end, ok := search(lines, quote, c.LineStart, d.Edits); ok {
		g.start, g.end, g.until, g.found, g.code = start+1, end, end, true, strings.Join(lines[start:end], "")
		if c.LineStart == g.start {
			g.until = min(max(c.LineEnd, end), len(lines))
		}
		return
	}
	steps := []gate.Step{g.file}
	for _, it := range shown {
		if it.step.Path == g.file.Path {
			steps = append(steps, gate.Step{Old: it.step.Old, New: g.file.New})
		}
	}
	for _, s := range steps {
		old := r.masked(g.file.Path, s.Old)
		if start, end, ok := search(old, quote, c.LineStart, nil); ok {
			g.found, g.removed, g.code = true, true, strings.Join(old[start:end], "")
			if g.start = start + 1; len(lines) > 0 {
				at, _ := r.Judge.Diff(s).Follow(start, end)
				g.start = min(at+1, len(lines))
			}
			g.end, g.until = g.start, g.start
			return
		}
	}
	if g.start = c.LineStart; g.start < 1 || g.start > len(lines) {
		if g.start = 0; len(d.Edits) > 0 {
			g.start = min(d.Edits[0].New+1, len(lines))
		}
	}
	if g.end, g.until = g.start, g.start; g.start > 0 && g.start == c.LineStart {
		g.end = min(max(c.LineEnd, g.start), len(lines))
		if g.until = g.end; len(quote) == 0 {
			g.code = strings.Join(lines[g.start-1:g.end], "")
		}
	}
}

func (r *run) masked(p gate.Path, s gate.State) []string {
	if _, ok := r.maskedLines[s]; !ok {
		r.maskedLines[s] = change.Lines(checks.Mask(string(p), r.Judge.Text(s)))
	}
	return r.maskedLines[s]
}

// quoteLine is a line of evidence: as given, and with spacing evened out, with and without a diff row's number and sign.
type quoteLine struct{ raw, even, bare string }

func even(s string) string { return strings.Join(strings.Fields(s), " ") }

// asShown evens a line out as a seat reads it, with any bytes that are not UTF-8 spelled out.
func asShown(line string) string { return even(render.Text(strings.TrimSpace(line))) }

func quoted(evidence string) (quote []quoteLine) {
	for line := range strings.Lines(evidence) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.Trim(line, ".… ") == "" {
			continue
		}
		bare := strings.TrimLeft(strings.TrimLeft(strings.Trim(line, "`"), "0123456789"), ":| \t")
		bare = strings.TrimSpace(strings.TrimRight(strings.TrimLeft(bare, "+-"), ".…"))
		quote = append(quote, quoteLine{cmp.Or(bare, line), asShown(line), asShown(bare)})
	}
	return quote[:min(len(quote), 40)]
}

// fit says how well a line of code is the quoted one: 2 for all of it, 1 for a stretch of it, 0 if it is not.
func (q quoteLine) fit(code string) int {
	switch {
	case code == q.even, code == q.bare && code != "":
		return 2
	case strings.Contains(code, q.even), len(q.bare) >= 8 && strings.Contains(code, q.bare):
		return 1
	}
	return 0
}

// search returns the lines [start, end) that best match a quote. Between equals it prefers the claimed line, then
// one that the change added, then the nearest.
func search(lines []string, quote []quoteLine, claimed int, edits []change.Edit) (start, end int, ok bool) {
	if len(quote) == 0 {
		return 0, 0, false
	}
	evened, total := make([]string, len(lines)), 0
	for i, line := range lines {
		evened[i] = asShown(line)
	}
	for _, q := range quote {
		total += len(q.raw)
	}
	var best []int
	for i := range lines {
		first := slices.IndexFunc(quote, func(q quoteLine) bool { return q.fit(evened[i]) > 0 })
		if first < 0 {
			continue
		}
		// The other quoted lines follow in order, though the quote may leave some out.
		matched, fits, last := 0, 0, i-1
		for _, q := range quote[first:] {
			window := evened[last+1 : min(len(lines), last+12)]
			if at := slices.IndexFunc(window, func(code string) bool { return q.fit(code) > 0 }); at >= 0 {
				matched, fits, last = matched+len(q.raw), fits+q.fit(window[at]), last+1+at
			}
		}
		added := slices.ContainsFunc(edits, func(e change.Edit) bool { return e.New <= last && i < e.NewEnd })
		rank := []int{matched, count(added), count(i+1 == claimed), fits, -max(i+1-claimed, claimed-i-1)}
		if fits == 2*len(quote) && i+1 == claimed {
			rank[1] = 2
		}
		if 2*matched >= total && slices.Compare(rank, best) > 0 {
			best, start, end = rank, i, last+1
		}
	}
	return start, end, best != nil
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// aside says whether a claim is about code that the change neither touched nor broke.
func (r *run) aside(g ground, c lenses.Claimed, shown []*item) bool {
	if g.removed || g.start == 0 && c.Introduced == nil {
		return false
	}
	edits := r.Judge.Diff(g.file).Edits
	for _, it := range shown {
		if it.step.Path == g.file.Path && it.step.New == g.file.New {
			edits = slices.Concat(edits, r.Judge.Diff(it.step).Edits)
		}
	}
	within := func(margin int) bool {
		return slices.ContainsFunc(edits, func(e change.Edit) bool { return e.Near(g.start-1, g.until, margin) })
	}
	switch {
	case within(-1):
		return false
	case c.Introduced != nil:
		return !*c.Introduced
	}
	// The seat did not say. One that went to another file was tracing what the change breaks.
	return len(edits) > 0 && g.code != "" && strings.TrimSpace(c.Evidence) != "" && !within(firstContext)
}

// clean keeps this machine's paths out of text that goes into the notes.
func (r *run) clean(text string) string {
	layout, _ := r.Repo.Layout()
	home, _ := os.UserHomeDir()
	for _, dir := range [][2]string{{r.dir, "."}, {layout.Top, "."}, {home, "~"}} {
		if strings.Count(filepath.ToSlash(dir[0]), "/") > 1 { // a short one, such as /app, may well be what the code says
			text = strings.ReplaceAll(text, dir[0], dir[1])
		}
	}
	return strings.TrimSpace(text)
}
