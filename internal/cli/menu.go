package cli

import (
	"cmp"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/progress"
	"gitreview/internal/pull"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// menu asks a person what to review. Anything else gets the usage, so that nothing is spent by accident.
func (c *call) menu() error {
	if !c.interactive() || !render.IsTerminal(c.Stdout) {
		_ = c.printHelp(c.Stderr)
		return fault.Usage.Errorf("say what to review: --staged, diff, --base REF, --rev REV, --pr N or --patch FILE")
	}
	w, err := c.workspace()
	if err != nil {
		return err
	}
	var base subject.Base
	if head, _ := w.Head(); head != "" {
		base, _ = w.BaseBranch(head)
	}
	choices := []struct {
		label string
		scope subject.Scope
		ask   string
	}{
		{"Staged changes", subject.Scope{Kind: subject.Staged}, ""},
		{"Uncommitted changes", subject.Scope{Kind: subject.WorkTree}, ""},
		{"This branch, against its base", subject.Scope{Kind: subject.Branch, Ref: cmp.Or(base.Name, "main")}, "Base"},
		{"A commit or a range", subject.Scope{Kind: subject.Rev, Ref: "HEAD"}, "Commit, or A..B"},
		{"A pull request", subject.Scope{Pull: pull.Current, Ref: pull.Current}, "Number or URL"},
		{"A patch file", subject.Scope{Kind: subject.Patch}, "File"},
	}
	var labels []string
	for _, choice := range choices {
		labels = append(labels, choice.label)
	}
	chosen, err := progress.Menu(c.ctx, c.Stdin, c.Stderr, "What should be reviewed?", labels)
	if err != nil {
		return err
	}
	scope, req := choices[chosen].scope, c.request()
	if label := choices[chosen].ask; label != "" {
		if scope.Ref, err = c.askFor(label, scope.Ref); err != nil {
			return err
		}
	}
	if scope.Kind == subject.Patch {
		if scope.Patch, err = c.readPatch(scope.Ref); err != nil {
			return err
		}
	}
	if req.Prompt, err = c.askFor("Custom instructions, or just Enter", req.Prompt); err != nil {
		return err
	}
	if scope.Pull != "" {
		return c.reviewPull(pull.Request{Name: scope.Ref, Prompt: true}, req)
	}
	return c.review(scope, req)
}

func (c *call) askFor(label, usual string) (string, error) {
	if usual != "" {
		label += " [" + render.Line(usual) + "]"
	}
	reply, err := progress.Prompt(c.ctx, c.Stdin, c.Stderr, label+": ")
	return cmp.Or(strings.TrimSpace(reply), usual), err
}
