// Package visual owns the verdict on a screenshot: pixel checks and the project's own first, then a model as a
// witness, and fixed rules over all that they report.
package visual

import (
	"cmp"
	"context"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/picture"
	"gitreview/internal/subject"
	"gitreview/internal/visual/pixels"
	"gitreview/internal/visual/project"
)

const maxText = 16 << 10 // bytes of an intent, or of added instructions

// Request is a question about a screenshot. Only Image is needed.
type Request struct {
	Dir  string // "" for the working directory; it need not be in a repository
	Task string

	Image, Before string
	Expect        string // one of pixels.Expectations; it needs Before
	Intent        string
	Prompt        string // added instructions
	Checks        []string
	DiffImage     string // a file to draw the difference in; it needs Before

	Models, Effort         []string
	Offline, Fresh, DryRun bool

	Events func(board.Event) // may be nil
}

// run is the state of one verdict.
type run struct {
	req    Request
	board  *board.Board
	checks []*project.Check
	shot   project.Shot
	doubts []pixels.Signal
	report *Report
}

// Run judges a screenshot. An error means that there is no report; otherwise Report.Err gives the outcome.
func Run(ctx context.Context, req Request) (*Report, error) {
	r := &run{req: req}
	for _, step := range []func() error{r.readRequest, r.readSettings, r.readImages, r.drawDifference} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.inspect(ctx)
	switch {
	case len(r.report.Reasons) > 0: // no model could make it a pass, so none is paid
		r.leaveOpen("")
	case req.Offline:
		r.leaveOpen("no model looked; leave out --offline, or have a person look")
	case !r.needsWitness():
	default:
		if err := r.hear(ctx); fault.KindOf(err) == fault.Usage {
			return nil, err
		} else if err != nil {
			r.report.add(HumanReview, "model", err.Error())
			r.leaveOpen("")
		}
	}
	if ctx.Err() != nil && r.report.Witness == nil {
		return nil, context.Cause(ctx)
	}
	if r.req.Intent != "" {
		r.report.IntentJudged = new(r.report.Witness != nil)
	}
	if r.req.Intent != "" && req.Offline {
		r.report.Notices = append(r.report.Notices, "the intent was not judged, since only a model can do that; leave out --offline")
	}
	r.report.conclude()
	return r.report, nil
}

func (r *run) readRequest() error {
	req := &r.req
	req.Expect = strings.ToLower(strings.TrimSpace(req.Expect))
	for _, text := range []*string{&req.Intent, &req.Prompt} {
		if len(*text) > maxText {
			return fault.Usage.Errorf("--intent or --prompt is over the limit of 16 KiB; shorten it")
		}
		*text = checks.Mask("", strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(*text, "\uFFFD"), "\r\n", "\n")))
	}
	switch {
	case req.Image == "":
		return fault.Usage.Errorf("there is no image to judge; give a PNG, JPEG or WebP file")
	case req.Expect != "" && !slices.Contains(pixels.Expectations(), req.Expect):
		return fault.Unknown("--expect value", req.Expect, pixels.Expectations())
	case req.Before == "" && req.Expect+req.DiffImage != "":
		return fault.Usage.Errorf("--expect and --diff-image compare two images; give the earlier one with --before")
	case sameFile(req.DiffImage, req.Image) || sameFile(req.DiffImage, req.Before):
		return fault.Usage.Errorf("--diff-image would overwrite %s, which is being compared; give it another file", req.DiffImage)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}

// open returns the workspace around a directory, or nil outside a repository.
func open(dir, task string) (*subject.Workspace, error) {
	w, err := subject.Open(dir, task)
	if w == nil && git.Absent(dir) {
		return nil, nil
	}
	return w, err
}

func (r *run) readSettings() error {
	dir := cmp.Or(r.req.Dir, ".")
	w, err := open(dir, r.req.Task)
	if w != nil {
		defer w.Close()
	}
	if err != nil {
		return err
	}
	task, err := subject.TaskCode(r.req.Task)
	if w != nil {
		task, err = w.Task()
	}
	if err == nil && len(r.req.Checks) > 0 {
		r.checks, err = project.Load(w, dir, r.req.Checks...)
	}
	if err != nil {
		return err
	}
	user, err := config.Load()
	if err != nil {
		return err
	}
	if len(user.VisualModels) > 0 {
		user.Models, user.Board = user.VisualModels, nil
	}
	r.board, err = board.New(board.Options{User: user, Models: r.req.Models, Effort: r.req.Effort, Task: task, Vision: true, Events: r.req.Events, Mask: checks.Mask})
	return err
}

func (r *run) readImages() (err error) {
	var earlier errgroup.Group
	if r.req.Before != "" {
		earlier.Go(func() (err error) {
			r.shot.Before, err = picture.Load(r.req.Before)
			return err
		})
	}
	r.shot.Image, err = picture.Load(r.req.Image)
	if err := cmp.Or(err, earlier.Wait()); err != nil {
		return err
	}
	if r.shot.Before != nil {
		r.shot.Difference = pixels.Compare(r.shot.Before, r.shot.Image)
	}
	r.report = &Report{
		V: 1, Reasons: []Reason{}, Doubts: []string{}, Checks: []string{}, Seats: []board.SeatReport{},
		Image: r.shot.Image, Before: r.shot.Before, Expect: r.req.Expect, Difference: r.shot.Difference,
	}
	return nil
}

func (r *run) drawDifference() error {
	name := r.req.DiffImage
	if name == "" {
		return nil
	}
	_ = os.MkdirAll(filepath.Dir(name), 0o777) // Create says what is wrong
	f, err := os.Create(name)
	if err == nil {
		err = errors.Join(png.Encode(f, r.shot.Difference.Image()), f.Close())
	}
	if err != nil {
		return fault.Usage.Errorf("%w; give --diff-image a file that can be written", err)
	}
	r.report.DiffImage = name
	return nil
}

// inspect runs all that needs no model.
func (r *run) inspect(ctx context.Context) {
	signals := pixels.Inspect(r.shot.Image)
	if r.req.Expect != "" {
		if s := r.shot.Difference.Against(r.req.Expect); s != nil {
			signals = append(signals, *s)
		}
	}
	for _, s := range signals {
		if s.Sure {
			r.report.add(Rollback, s.Check, s.Text)
		} else {
			r.doubts, r.report.Doubts = append(r.doubts, s), append(r.report.Doubts, s.Check)
		}
	}
	for _, c := range r.checks {
		if !slices.Contains(r.report.Checks, c.Name) {
			r.report.Checks = append(r.report.Checks, c.Name)
		} else {
			r.report.Notices = append(r.report.Notices, "the working copy's check "+c.Name+" differs from the base's, so both apply")
		}
		objections, err := c.Apply(ctx, r.shot)
		for _, text := range objections {
			r.report.add(Rollback, source(c), text)
		}
		if err != nil {
			r.report.add(HumanReview, source(c), err.Error())
		}
	}
}

func source(c *project.Check) string { return "check:" + c.Name }

// needsWitness is false only where the pixels have answered all that was asked: nothing was to change, and nothing has.
func (r *run) needsWitness() bool {
	return r.req.Expect != pixels.ZeroDiff || len(r.doubts) > 0 || r.req.Intent+r.req.Prompt != "" || slices.ContainsFunc(r.checks, asksModel)
}

func asksModel(c *project.Check) bool { return len(c.Questions) > 0 || c.MinConfidence > 0 }

// leaveOpen hands to a person what only a model could have settled. Given a remedy, that includes the checks' questions.
func (r *run) leaveOpen(remedy string) {
	for _, s := range r.doubts {
		r.report.add(HumanReview, s.Check, strings.TrimSuffix(s.Text+", and "+remedy, ", and "))
	}
	for _, c := range r.checks {
		if asksModel(c) && remedy != "" {
			r.report.add(HumanReview, source(c), "it needs a model's answer, and "+remedy)
		}
	}
}
