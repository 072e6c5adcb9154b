package subject

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"gitreview/gate"
	"gitreview/internal/checks"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/lenses"
)

// excerpts is the gate's facts for a patch. Each side of each file is pieced together from the hunks, with a
// placeholder for every line that they leave out, so that line numbers stay true.
type excerpts struct {
	*facts
	texts map[string]string
	moved []gate.Step
	room  int
}

// judged returns what the judge asks: the repository, or the patch.
func (s *Subject) judged() gate.Facts {
	if s.excerpts != nil {
		return s.excerpts
	}
	return s.facts
}

func (s *Subject) patch(scope Scope) (err error) {
	if s.From, err = s.OrEmpty(s.Head); err != nil {
		return err
	}
	s.Label, s.PolicyFrom, s.Question.Ship = "patch "+scope.Ref, Source{s.Head, "HEAD"}, true
	s.Base = func() (Base, error) { return Base{}, nil }
	s.excerpts = &excerpts{texts: map[string]string{}, room: 2 * gate.MaxText}
	files, err := ParsePatch(scope.Ref, scope.Patch)
	if err != nil {
		return err
	}
	chosen := gate.NewPatterns(scope.Paths...)
	for _, file := range files {
		steps, err := s.excerpts.add(file)
		if err != nil {
			return fault.Usage.Errorf("patch %s: %w", scope.Ref, err)
		}
		if path := steps[0].Path; len(chosen) > 0 && !chosen.Match(path) {
			s.LeftOut = append(s.LeftOut, path)
		} else {
			s.Files = append(s.Files, steps...)
		}
	}
	slices.SortFunc(s.Files, func(a, b gate.Step) int { return cmp.Compare(a.Path, b.Path) })
	for i := 1; i < len(s.Files); i++ {
		if path := s.Files[i].Path; path == s.Files[i-1].Path {
			return fault.Usage.Errorf("patch %s changes %s more than once; give one diff for the whole series, or use --rev A..B", scope.Ref, path)
		}
	}
	if s.Tree, err = s.DiffID(); err != nil { // there is no tree, and this names the state of things as well
		return err
	}
	return s.ready()
}

// ParsePatch reads a patch as people save it.
func ParsePatch(name, text string) ([]*gitdiff.File, error) {
	if len(text) > gate.MaxText {
		return nil, fault.Usage.Errorf("patch %s is over the limit of 64 MiB; split it", name)
	}
	text = config.Text(text)
	// Git ends its headers with a bare newline, so a carriage return there means that the whole file was converted.
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "diff ") || strings.HasPrefix(line, "+++ ") {
			if strings.HasSuffix(line, "\r\n") {
				text = strings.ReplaceAll(text, "\r\n", "\n")
			}
			break
		}
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	files, _, err := gitdiff.Parse(strings.NewReader(text))
	if err != nil {
		return nil, fault.Usage.Errorf("patch %s: %s; make it again with git diff --no-color", name, strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if len(files) == 0 {
		return nil, fault.Usage.Errorf("patch %s holds no change; make one with git diff --no-color", name)
	}
	if !strings.Contains(text, "diff --git ") { // the library leaves a plain diff's prefixes on
		for _, f := range files {
			f.OldName, f.NewName = strings.TrimPrefix(strings.TrimPrefix(f.OldName, "a/"), "b/"), strings.TrimPrefix(f.NewName, "b/")
		}
	}
	return files, nil
}

// add returns a file's step; for a rename, the addition and then the deletion.
func (e *excerpts) add(file *gitdiff.File) ([]gate.Step, error) {
	var before, after strings.Builder
	shown := int64(0)
	for _, hunk := range file.TextFragments {
		gap := hunk.OldPosition - min(hunk.OldLines, 1) - shown
		if gap < 0 {
			return nil, fmt.Errorf("the hunks of %s overlap or are out of order; make it again with git diff", file.OldName)
		}
		if e.room -= int(min(gap, gate.MaxText)) * 8 * len(lenses.Unknown); e.room < 0 {
			return nil, fmt.Errorf("its line numbers imply files over the limit of 64 MiB; review the commits with --rev")
		}
		unknown := strings.Repeat(lenses.Unknown, int(gap))
		before.WriteString(unknown)
		after.WriteString(unknown)
		// A hunk may start inside a private key, past the heading by which one is otherwise known.
		whole := false
		for _, line := range hunk.Lines {
			whole = whole || strings.Contains(line.Line, "-----BEGIN ")
			if !whole {
				line.Line = checks.MaskKeyLine(line.Line)
			}
			if line.Old() {
				before.WriteString(line.Line)
			}
			if line.New() {
				after.WriteString(line.Line)
			}
		}
		shown += gap + hunk.OldLines
	}
	if file.IsBinary {
		before.WriteString("\x00" + file.OldOIDPrefix)
		after.WriteString("\x00+" + file.NewOIDPrefix)
	}
	oldMode := cmp.Or(uint32(file.OldMode), 0o100644)
	step := gate.Step{Path: gate.Path(cmp.Or(file.NewName, file.OldName))}
	if !file.IsNew && !file.IsCopy {
		step.Old = e.keep(oldMode, before.String())
	}
	if !file.IsDelete {
		step.New = e.keep(cmp.Or(uint32(file.NewMode), oldMode), after.String())
	}
	if !file.IsRename {
		return []gate.Step{step}, nil
	}
	step.From = gate.Path(file.OldName)
	e.moved = append(e.moved, step)
	return []gate.Step{{Path: step.Path, New: step.New}, {Path: step.From, Old: step.Old}}, nil
}

func (e *excerpts) keep(mode uint32, text string) gate.State {
	id := gate.Excerpted + gate.Digest(40, text)
	e.texts[id] = text
	if mode == 0o160000 { // the patch shows a submodule as a line of text
		mode = 0o100644
	}
	return gate.NewState(fmt.Sprintf("%06o", mode), id)
}

func (e *excerpts) Read(id string, limit int64) (string, int64, error) {
	if !strings.HasPrefix(id, gate.Excerpted) {
		return e.facts.Read(id, limit)
	}
	text, ok := e.texts[id]
	if !ok {
		return "", 0, fmt.Errorf("content %s: %w", id, fs.ErrNotExist)
	}
	return text[:min(int64(len(text)), limit)], int64(len(text)), nil
}

func (e *excerpts) Has(id string) bool {
	_, ok := e.texts[id]
	return ok
}

func (e *excerpts) At(path gate.Path) (gate.State, error) {
	if step, ok := e.Question.Change.File(path); ok {
		return step.New, nil
	}
	return e.In(e.From, path)
}

func (e *excerpts) Renames(string) ([]gate.Step, error)    { return e.moved, nil }
func (e *excerpts) History(gate.Path) ([]gate.Step, error) { return nil, nil }
