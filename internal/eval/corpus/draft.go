package corpus

import (
	"cmp"
	"errors"
	"fmt"

	"gitreview/internal/change"
)

// draft finds a case's trees, and checks its labels against them.
func (s sources) draft(c Case) (d draft, err error) {
	if c.Head == "" || c.Issues == nil {
		return d, errors.New(`it needs a "head" and "issues"; for a clean change write "issues": []`)
	}
	d.Case = c
	if d.from, err = s.open(c.Repo); err != nil {
		return d, err
	}
	repo := d.from.Repo
	head, err := repo.Resolve(c.Head)
	if err != nil {
		return d, err
	}
	base, err := d.from.NamedBase(cmp.Or(c.Base, head+"^"), head)
	if err != nil {
		return d, err
	}
	if d.Base, err = repo.Lookup(base.Fork + "^{tree}"); err != nil {
		return d, err
	}
	if d.Head, err = repo.Lookup(head + "^{tree}"); err != nil {
		return d, err
	}
	if d.Base == d.Head {
		return d, errors.New("no file differs between its base and its head; name other commits")
	}
	for i := range d.Issues {
		if err := d.check(&d.Issues[i]); err != nil {
			return d, fmt.Errorf("issue %d %w", i+1, err)
		}
	}
	return d, nil
}

func (d draft) check(issue *Issue) error {
	if issue.LineStart == 0 && issue.LineEnd == 0 && len(issue.Also) == 0 {
		if issue.Text == "" {
			return errors.New(`says nothing; give it a "file" and a "line_start", or a "text" for a judge`)
		}
		return nil
	}
	err := d.settle(&issue.Place)
	for i := range issue.Also {
		err = cmp.Or(err, d.settle(&issue.Also[i]))
	}
	return err
}

// settle gives a place its last line, and refuses one that no finding could match.
func (d draft) settle(p *Place) error {
	entry, err := d.from.Repo.Entry(d.Head, string(p.File))
	if err != nil || !entry.Regular() {
		return cmp.Or(err, fmt.Errorf("is in %q, which is no file of the head; give its path from the top of the repository", p.File))
	}
	text, err := d.from.Repo.Blob(entry.ID)
	if err != nil {
		return err
	}
	p.LineEnd = cmp.Or(p.LineEnd, p.LineStart)
	if lines := len(change.Lines(text)); p.LineStart < 1 || p.LineEnd < p.LineStart || p.LineEnd > lines {
		return fmt.Errorf("is at lines %d to %d of %s, which has %d; count lines in the head, from 1", p.LineStart, p.LineEnd, p.File, lines)
	}
	return nil
}
