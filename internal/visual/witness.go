package visual

import (
	"context"
	"fmt"
	"strings"

	"gitreview/backends"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/picture"
	"gitreview/internal/proc"
	"gitreview/internal/visual/pixels"
	"gitreview/lenses"
)

// role is also the purpose of the call.
const role = "visual"

// hear gets a testimony, from memory or from a model, and weighs it.
func (r *run) hear(ctx context.Context) (err error) {
	brief := r.brief()
	memory := r.memory(brief)
	if !r.req.DryRun {
		defer memory.hold(ctx)()
	}
	var w *Witness
	if !r.req.Fresh {
		w = memory.recall(len(brief.Questions))
	}
	if w == nil {
		models, err := r.board.Models(ctx)
		if err != nil {
			return fault.KindOf(err).Errorf("%w; or judge by pixels alone, with --offline", err)
		}
		if r.req.DryRun {
			r.report.Plan = &Plan{models[0].Name, models[0].Route, brief.Images, brief.Prompt().Size()}
			return nil
		}
		if w, err = r.ask(ctx, brief); err != nil {
			return err
		}
		if err := memory.keep(w); err != nil {
			r.report.Notices = append(r.report.Notices, "the answer could not be saved, and would be paid for again: "+err.Error())
		}
	}
	r.report.Witness = w
	r.weigh(w.Testimony)
	return nil
}

func (r *run) brief() lenses.Visual {
	v := lenses.Visual{Expect: r.req.Expect, Intent: r.req.Intent, Instructions: r.req.Prompt, Language: r.board.Settings().Language}
	v.Images = describe("the image to judge", r.shot.Image)
	if d := r.shot.Difference; d != nil {
		v.Images, v.Changes = append(v.Images, describe("the earlier image, for comparison only", r.shot.Before)...), Changes(d)
	}
	for _, s := range r.doubts {
		v.Doubts = append(v.Doubts, s.Text)
	}
	for i, q := range r.questions() {
		v.Questions = append(v.Questions, lenses.Question{N: i + 1, Text: checks.Mask("", q.text)})
	}
	return v
}

// describe says what each part of an image is.
func describe(what string, m *picture.Image) (list []string) {
	parts := m.Parts()
	for i, p := range parts {
		text := fmt.Sprintf("%s, taken at %d by %d pixels", what, m.Width, m.Height)
		if len(parts) > 1 {
			text += fmt.Sprintf(": part %d of %d, from (%d, %d)", i+1, len(parts), p.Min.X, p.Min.Y)
		}
		list = append(list, text)
	}
	return list
}

// Changes puts a difference into words.
func Changes(d *pixels.Difference) string {
	const most = 5
	if d.Total == 0 && d.Exact {
		return "no pixel differs"
	} else if d.Total == 0 {
		return "nothing differs by more than the noise of compression"
	}
	var places []string
	for _, r := range d.Regions[:min(len(d.Regions), most)] {
		places = append(places, fmt.Sprintf("%dx%d at (%d, %d)", r.Width, r.Height, r.X, r.Y))
	}
	if d.Total > most {
		places = append(places, fmt.Sprintf("and %d smaller", d.Total-most))
	}
	return pixels.Percent(d.Changed) + " of the image differs: " + strings.Join(places, ", ")
}

// ask puts the question to the first model that can answer it.
func (r *run) ask(ctx context.Context, brief lenses.Visual) (*Witness, error) {
	dir, remove, err := proc.TempDir("visual")
	if err != nil {
		return nil, err
	}
	defer remove()
	images, err := r.shot.Image.Export(dir, "image")
	if err == nil && r.shot.Before != nil {
		var earlier []string
		earlier, err = r.shot.Before.Export(dir, "before")
		images = append(images, earlier...)
	}
	if err != nil {
		return nil, err
	}
	prompt, w := brief.Prompt(), &Witness{}
	req := backends.Request{Purpose: role, System: prompt.System, Prompt: prompt.Text, Schema: prompt.Schema, Images: images}
	err = r.board.Fill(ctx, board.Seat{Role: role}, func(ctx context.Context, chair *board.Chair) error {
		w.Model = chair.Model.Name
		_, err := chair.Ask(ctx, req, func(text string) (err error) {
			w.Testimony, err = lenses.ParseTestimony(text, len(brief.Questions))
			return err
		})
		if err == nil && w.Page == "unseen" {
			return backends.Unavailable.Failf("it says that no image reached it; list one that can see under visual_models")
		}
		return err
	})
	r.report.Seats = r.board.Reports()
	w.mask()
	return w, err
}

// mask hides any credential that the model read off the screen.
func (w *Witness) mask() {
	texts := []*string{&w.Description, &w.IntentReason}
	for i := range w.Defects {
		texts = append(texts, &w.Defects[i].What, &w.Defects[i].Where)
	}
	for i := range w.Answers {
		texts = append(texts, &w.Answers[i].Reason)
	}
	for _, text := range texts {
		*text = checks.Mask("", *text)
	}
}
