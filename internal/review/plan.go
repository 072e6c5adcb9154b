package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/lenses"
	"gitreview/notes"
)

// job is what one seat has yet to see.
type job struct {
	board.Seat
	items  []*item
	brief  *brief
	filled bool

	// A reserve among these has nothing to add, and is not paid twice.
	answered map[*item][]string // the models that have seen each item in this role
	beside   []string           // the others that sit in it now
}

// item is one step, ready to be shown. Seats that need the same step share it.
type item struct {
	step        gate.Step
	paths       []gate.Path // the files that it covers: two for a rename
	section     lenses.Section
	fingerprint string
	digest      func() string // of the section
	later       bool          // it follows what the seat saw before
	unseen      bool          // the policy was not content with its file before this run
	answered    []notes.Part  // pieces that an unfinished run has paid for
}

// wish is a file that can be sent, with the roles that should see it.
type wish struct {
	unit   gate.Step
	files  []gate.Step
	roles  []string
	need   gate.Need
	unseen bool
}

var errTooFew = errors.New("nothing was sent")

// plan works out the jobs. It looks for models only if there may be something to ask them.
func (r *run) plan(ctx context.Context) error {
	wishes, roles, minModels, err := r.wishes()
	if err != nil {
		return err
	}
	particular := len(r.req.Models) > 0 || r.newIntent() || slices.ContainsFunc(roles, func(role string) bool { return r.board.ModelsPerRole(role) > 1 })
	unmet := func(w wish) bool {
		return r.wants(w, func(c gate.Cover) bool {
			return c.Width >= w.need.MinModels && !slices.ContainsFunc(w.roles, func(role string) bool { return !c.HasRole(role) })
		})
	}
	questions := r.questions()
	if len(questions) == 0 && (len(wishes) == 0 || !particular && !slices.ContainsFunc(wishes, unmet)) {
		return r.Judge.Err()
	}
	seats, err := r.board.Deal(ctx, roles, minModels)
	if err != nil {
		return err
	}
	if err := r.checkKey(); err != nil {
		return err
	}
	if err := r.checkVision(seats); err != nil {
		return err
	}
	if err := r.enoughModels(seats, wishes); err != nil {
		return err
	}
	items, rank := map[gate.Step]*item{}, map[string]int{}
	for _, seat := range seats {
		rank[seat.Role]++
		j := &job{Seat: seat, answered: map[*item][]string{}}
		for _, other := range seats {
			if other.Role == seat.Role && other.Model != seat.Model {
				j.beside = append(j.beside, other.Model.Name)
			}
		}
		for _, w := range wishes {
			enough := r.enoughFor(seat, rank[seat.Role], w.need)
			if slices.Contains(w.roles, seat.Role) && r.wants(w, enough) {
				it := r.item(items, w, enough)
				j.items, j.answered[it] = append(j.items, it), r.answeredBy(w, seat)
			}
		}
		r.jobs = append(r.jobs, j)
	}
	for _, q := range questions {
		r.put(q)
	}
	r.jobs = slices.DeleteFunc(r.jobs, func(j *job) bool { return len(j.items) == 0 })
	for _, j := range r.jobs {
		if j.brief, err = r.newBrief(j); err != nil {
			return err
		}
	}
	return cmp.Or(r.Judge.Err(), r.spool.Err())
}

// wishes returns the files to consider, every role that one of them needs, and the most models that one needs.
func (r *run) wishes() (wishes []wish, roles []string, minModels int, err error) {
	roles = slices.Clone(r.roles)
	var short, withheld []gate.Path
	at := map[gate.Step]int{}
	for i, f := range r.files() {
		v := r.before.Files[i]
		if r.Judge.Skip(f) != "" || r.req.IfNeeded && v.State != gate.Missing || r.Judge.Unchanged(r.Question, f) {
			continue
		}
		unit := r.Judge.Unit(r.Question.Change, f)
		if r.withholds(unit.Path) || r.withholds(unit.OldPath()) {
			if v.State == gate.Missing {
				withheld = append(withheld, f.Path)
			}
			continue
		}
		if _, ok := at[unit]; !ok {
			at[unit] = len(wishes)
			wishes = append(wishes, wish{unit: unit, roles: r.roles})
		}
		w := &wishes[at[unit]]
		w.files, w.need.MinModels = append(w.files, f), max(w.need.MinModels, v.Need.MinModels)
		w.unseen = w.unseen || v.State == gate.Missing || len(v.Cover.Seats) == 0
		have := distinct(slices.Concat(w.roles, v.Cover.Roles()))
		lacking := r.Judge.Lacking(v.Need, have)
		switch {
		case len(have)+len(lacking) < v.Need.MinRoles:
			return nil, nil, 0, fault.Usage.Errorf("the policy needs %d roles for %s and there are only %d; lower min_roles, or add lenses under %s",
				v.Need.MinRoles, f.Path, len(r.lenses.Roles()), lenses.Dir)
		case len(r.req.Roles) > 0 && len(lacking) > 0:
			short = append(short, f.Path)
		default:
			w.roles = slices.Concat(w.roles, lacking)
		}
		roles, minModels = distinct(slices.Concat(roles, w.roles)), max(minModels, w.need.MinModels)
	}
	if len(short) > 0 && !r.report.Trial {
		r.notice("the roles given with --role cannot meet the policy for " + render.Some(short, 3) + "; leave --role out to seat the others")
		r.partial = true
	}
	if len(withheld) > 0 {
		r.report.Errors = append(r.report.Errors, render.Some(withheld, 3)+" was not sent: never_send covers it, or where it was moved from, but the policy in force ("+
			r.PolicySource()+") still wants it reviewed; land a never_send pattern for it first, or leave the file out")
	}
	return wishes, roles, minModels, nil
}

// enoughModels says, before anything is spent, that the board cannot meet the policy. Models named with -m go
// ahead all the same, since another run can add more.
func (r *run) enoughModels(seats []board.Seat, wishes []wish) error {
	for _, w := range wishes {
		cover := r.Judge.Cover(r.Question, w.files[0], func(c gate.Cover) bool { return c.Width >= w.need.MinModels })
		var ids []string
		for _, seat := range seats {
			if !cover.Has(func(s gate.Seat) bool { return s.Model == seat.Model.Name }) {
				ids = append(ids, seat.Model.ID)
			}
		}
		for _, s := range cover.Seats {
			if s.Model != "" {
				ids = append(ids, s.ModelID)
			}
		}
		if have := max(cover.Width, len(distinct(ids))); have < w.need.MinModels {
			text := fmt.Sprintf("the policy needs %d models for %s and the board has %d; list another under models in your config.toml, or with -m",
				w.need.MinModels, w.unit.Path, have)
			if len(r.req.Models) == 0 {
				return fmt.Errorf("%w: %s", errTooFew, text)
			}
			r.notice(text)
			r.partial = true
			return nil
		}
	}
	return nil
}

// enoughFor returns the test of whether a seat, the nth in its role, has nothing to add to a cover.
func (r *run) enoughFor(seat board.Seat, nth int, need gate.Need) func(gate.Cover) bool {
	if seat.Role == lenses.Intent && r.newIntent() {
		return func(gate.Cover) bool { return false }
	}
	return func(c gate.Cover) bool {
		inRole := 0
		for _, s := range c.Seats {
			if s.Role == seat.Role {
				if inRole++; s.Model == seat.Model.Name {
					return true
				}
			}
		}
		named := c.Has(func(s gate.Seat) bool { return s.Model == seat.Model.Name })
		counted := named || c.Width >= need.MinModels || c.Has(func(s gate.Seat) bool { return s.ModelID == seat.Model.ID })
		return inRole >= min(nth, r.board.ModelsPerRole(seat.Role)) && counted && (named || len(r.req.Models) == 0)
	}
}

// answeredBy returns the other models that have given a seat's role its answer on a file.
func (r *run) answeredBy(w wish, seat board.Seat) (models []string) {
	if r.again() || seat.Role == lenses.Intent && r.newIntent() {
		return nil
	}
	for _, s := range r.Judge.Cover(r.Question, w.files[0], func(gate.Cover) bool { return false }).Seats {
		if s.Role == seat.Role && s.Model != seat.Model.Name {
			models = append(models, s.Model)
		}
	}
	return models
}

// newIntent says whether the intent role sits, and is given another task than it judged by last time.
func (r *run) newIntent() bool { return r.intentHash() != r.previous.Intent }

func (r *run) intentHash() string {
	if r.req.Intent == "" || !slices.Contains(r.roles, lenses.Intent) {
		return r.previous.Intent
	}
	return gate.Digest(16, r.req.Intent)
}

// again says whether the user wants seats asked whatever they have seen.
func (r *run) again() bool { return r.req.Fresh || r.req.Prompt != "" || len(r.req.Images) > 0 }

// wants says whether a file is to be sent to a seat for which so much is enough.
func (r *run) wants(w wish, enough func(gate.Cover) bool) bool {
	return r.again() || slices.ContainsFunc(w.files, func(f gate.Step) bool { return !enough(r.Judge.Cover(r.Question, f, enough)) })
}

// Lines of context around an edit. A later round shows more, as the seat does not see the rest of the change.
const (
	firstContext = 3
	laterContext = 4
)

func (r *run) item(items map[gate.Step]*item, w wish, enough func(gate.Cover) bool) *item {
	step := w.unit
	if !r.again() {
		step = r.Judge.Gap(r.Question, w.files[0], enough)
	}
	if items[step] != nil {
		return items[step]
	}
	items[step] = r.newItem(step, w)
	return items[step]
}

func (r *run) newItem(step gate.Step, w wish) *item {
	it, context := &item{step: step, fingerprint: r.Judge.Fingerprint(step), later: step.Old != w.unit.Old, unseen: w.unseen}, firstContext
	for _, f := range w.files {
		it.paths = append(it.paths, f.Path)
	}
	if it.later {
		context = laterContext
	}
	it.section = lenses.NewSection(&r.spool, r.Judge, step, context, nil)
	it.digest = sync.OnceValue(func() string {
		sum := sha256.New()
		_, _ = io.Copy(sum, io.NewSectionReader(it.section.Body, 0, it.section.Body.Size())) // what cannot be read cannot be sent
		return hex.EncodeToString(sum.Sum(nil)[:16])
	})
	if it.later {
		it.section.Notes = append(it.section.Notes, "since your last review")
	}
	if step.New != w.unit.New {
		it.section.Notes = append(it.section.Notes, "the tree has later edits, which were reviewed")
	}
	if !r.again() {
		it.answered, _ = r.Notes.Parts(step) // one that cannot be read is only asked again
	}
	return it
}
