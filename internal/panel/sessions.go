package panel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// Sessions is the panels saved on this machine, newest first. Its JSON form is a public interface.
type Sessions struct {
	V        int       `json:"v"`
	Sessions []Summary `json:"sessions"`
}

// List returns the saved sessions of a task, or all of them if it is "".
func List(task string) (*Sessions, error) {
	known, err := ids()
	if err != nil {
		return nil, err
	}
	list, task := &Sessions{V: 1, Sessions: []Summary{}}, strings.TrimLeft(task, "#")
	for _, id := range known {
		s, err := peek(id)
		switch {
		case errors.Is(err, config.ErrNewer):
			s.Status = Newer
		case err != nil:
			s.Status = Damaged
		case s.Status != Complete && s.running():
			s.Status = Running
		}
		if task == "" || s.Task == task {
			list.Sessions = append(list.Sessions, s.Summary)
		}
	}
	slices.SortStableFunc(list.Sessions, func(a, b Summary) int { return cmp.Compare(b.Time, a.Time) })
	return list, nil
}

// find returns the one session whose id begins with a prefix.
func find(prefix string) (*session, error) {
	const remedy = "git review sessions lists them"
	known, err := ids()
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	known = slices.DeleteFunc(known, func(id string) bool { return !strings.HasPrefix(id, prefix) })
	switch {
	case err != nil:
		return nil, err
	case prefix == "":
		return nil, fault.Usage.Errorf("no session is named; give its id, or the start of it (%s)", remedy)
	case len(known) == 0:
		return nil, fault.Usage.Errorf("there is no session %q; %s", prefix, remedy)
	case len(known) > 1:
		return nil, fault.Usage.Errorf("%q could be session %s; give more of the id", prefix, render.Some(known, 5))
	}
	return peek(known[0])
}

// Read returns a saved session, by any unique prefix of its id, as far as it has come. It asks no model.
func Read(id string) (*Result, error) {
	s, err := find(id)
	if err != nil {
		return nil, err
	}
	r := &run{session: s}
	if r.setup, err = s.load(); err != nil {
		return nil, err
	}
	result := r.play(context.Background(), reading)
	if result.Status == Incomplete && s.running() {
		result.Status = Running
	}
	r.label(result)
	return result, nil
}

// Resume carries on a saved session, on the grounding that it began with, and asks for no answer that it has.
// The request may change who sits and raise MaxRounds; its topic, scope and images are not used.
func Resume(ctx context.Context, id string, req Request) (*Result, error) {
	s, err := find(id)
	if err != nil {
		return nil, err
	}
	r := &run{req: req, session: s}
	defer r.close()
	if err := s.take(); err != nil {
		return nil, err
	}
	if r.setup, err = s.load(); err != nil {
		return nil, err
	}
	if err := r.amend(); err != nil {
		return nil, err
	}
	if result := r.play(ctx, reading); result.Status == Complete {
		r.label(result)
		r.conclude(result)
		return result, nil
	}
	if err := r.reground(); err != nil {
		return nil, err
	}
	if err := r.seatBoard(ctx); err != nil {
		return nil, err
	}
	return r.carryOut(ctx)
}

// amend applies what the user chose for this sitting.
func (r *run) amend() error {
	was, now := &r.Seating, r.req.Seating
	if task := strings.TrimLeft(r.req.Task, "#"); now.Pool != 0 && now.Pool != was.Pool || task != "" && task != r.Task {
		return fault.Usage.Errorf("session %s keeps its task and its number of seats; leave --task and --pool out", r.session.ID)
	}
	if len(now.Models) > 0 {
		was.Models = now.Models
	}
	if len(now.Effort) > 0 {
		was.Effort = now.Effort
	}
	was.Preset, was.Moderator = cmp.Or(now.Preset, was.Preset), cmp.Or(now.Moderator, was.Moderator)
	switch limit := r.req.MaxRounds; {
	case limit == 0:
	case r.MaxRounds == 0:
		return fault.Usage.Errorf("session %s (%s) takes no rounds; leave --max-rounds out", r.session.ID, r.Kind)
	case limit < r.MaxRounds:
		return fault.Usage.Errorf("session %s already allows %d rounds; --max-rounds can only raise that", r.session.ID, r.MaxRounds)
	default:
		r.MaxRounds = limit
	}
	return r.checkRounds()
}

// reground finds the session's tree again: where it was, or here if the repository has moved. Files that never_send
// has come to match since are withheld from now on.
func (r *run) reground() (err error) {
	g := &r.Ground
	for _, name := range g.Copies {
		r.images = append(r.images, r.session.path(name))
	}
	if r.user, err = config.Load(); err != nil {
		return err
	}
	if g.withhold([][]string{r.user.Review.NeverSend}); g.Tree == "" {
		return nil
	}
	for _, dir := range []string{cmp.Or(g.WorkTree, g.GitDir), g.GitDir, cmp.Or(r.req.Dir, ".")} {
		w, err := subject.Open(dir, r.Task)
		if err != nil {
			continue
		}
		if r.cleanups = append(r.cleanups, w.Close); !w.Repo.Has(g.Tree) {
			continue
		}
		s, err := w.AtHead()
		if err != nil {
			return err
		}
		lists, err := s.NeverSend()
		g.withhold(lists)
		r.work = w
		return err
	}
	return fmt.Errorf("the tree that session %s reads is no longer in %s; run this in a repository that has it, or start again", r.session.ID, cmp.Or(g.WorkTree, g.GitDir))
}
