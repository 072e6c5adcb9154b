package review

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/render"
	"gitreview/internal/spool"
	"gitreview/lenses"
	"gitreview/notes"
)

// opinion is a batch of new findings that only one model raised, for another to check.
type opinion struct {
	run        *run
	seat       board.Seat
	findings   []gate.Finding
	candidates []lenses.Finding
	results    []gate.Validation
}

const (
	maxBatch         = 20
	validatorContext = 15      // lines around an edit
	maxExcerpt       = 6 << 10 // bytes of diff for one candidate
)

// opinions takes the waiting candidates and batches those that need a second opinion, by the model that raised them.
func (r *run) opinions() (opinions []*opinion, err error) {
	open := map[string]*opinion{}
	for _, id := range distinct(r.ledger.candidates) {
		d, err := r.Records.Dossier(id)
		if err != nil {
			return nil, err
		}
		raise, ok := r.doubtful(d)
		if !ok {
			continue
		}
		r.validated[id] = true
		o := open[raise.ModelID]
		if o == nil || len(o.findings) == maxBatch {
			o = &opinion{run: r, seat: board.Seat{Role: "validate", Avoid: r.identities(raise)}}
			open[raise.ModelID], opinions = o, append(opinions, o)
		}
		o.findings = append(o.findings, gate.Finding{ID: id, Claim: raise.Claim})
		c, err := r.candidate(raise)
		if err != nil {
			return nil, err
		}
		o.candidates = append(o.candidates, c)
	}
	r.ledger.candidates = nil
	return opinions, r.Judge.Err()
}

// doubtful returns this run's strongest raise of a finding, if that is new and wants a second opinion.
func (r *run) doubtful(d gate.Dossier) (raise gate.Raise, ok bool) {
	f, own := gate.Summarize(d), d
	own.Raises = slices.DeleteFunc(slices.Clone(d.Raises), func(x gate.Raise) bool { return x.Run != r.board.Run() })
	if len(own.Raises) == 0 {
		return unconfirmed(d)
	}
	own.Decisions = nil
	now := gate.Summarize(own)
	raise = own.Raises[slices.IndexFunc(own.Raises, func(x gate.Raise) bool { return x.Claim == now.Claim })]
	earlier, applied := r.ledger.before[f.ID]
	severe := raise.Severe() && !raise.Aside
	switch {
	case r.req.Validate == "none", r.validated[f.ID], f.State == gate.Dismissed, earlier.Severe && !earlier.Unconfirmed:
		return raise, false
	case now.Agreement > 1 && (now.Severe && !now.Unconfirmed || !severe):
		return raise, false
	}
	return raise, severe || r.req.Validate == "all" && !applied
}

// unconfirmed returns a raise that goes on blocking only if a second opinion confirms it, and has never had one.
func unconfirmed(d gate.Dossier) (gate.Raise, bool) {
	i := slices.IndexFunc(d.Raises, func(r gate.Raise) bool { return r.Severe() && r.Unproven })
	if i < 0 || len(d.Validations) > 0 {
		return gate.Raise{}, false
	}
	return d.Raises[i], true
}

// owed makes candidates of the findings whose confirmation an earlier run did not get to.
func (r *run) owed(ctx context.Context) (err error) {
	for _, f := range r.before.Findings {
		if !f.Unconfirmed || f.State != gate.Open || r.req.Validate == "none" || r.withholds(f.File) {
			continue
		}
		if models, _ := r.board.Models(ctx); len(models) > 0 {
			r.ledger.candidates = append(r.ledger.candidates, f.ID)
			if r.ledger.about[f.ID], err = r.fileStep(f.AppliesTo()); err != nil {
				return err
			}
		}
	}
	return nil
}

// identities returns every name that the board may know a raise's model by.
func (r *run) identities(raise gate.Raise) []string {
	ids := []string{raise.ModelID}
	models, _ := r.board.Models(context.Background()) // found when the seats were dealt
	for _, m := range models {
		if m.Name == raise.Model {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

func (r *run) candidate(raise gate.Raise) (lenses.Finding, error) {
	c := lenses.Finding{
		ID: raise.Finding, Where: render.Line(raise.Where()), Priority: raise.Priority, Title: render.Line(raise.Title),
		Text: raise.Body, Evidence: raise.Evidence, Unproven: raise.Unproven,
	}
	f := r.ledger.about[raise.Finding]
	section := lenses.NewSection(new(spool.Spool), r.Judge, f, validatorContext, func(start, end int) bool {
		return raise.LineStart == 0 || end == 0 || start <= raise.LineEnd && raise.LineStart <= end
	})
	sections := []lenses.Section{section}
	if section.Len() == 0 { // the change did not touch it, so show what the change did
		sections = nil
		for _, it := range r.ledger.shown[raise.Finding] {
			sections = append(sections, it.section)
		}
	}
	for _, s := range sections {
		if len(c.Code) >= maxExcerpt {
			break
		}
		// Of a long section, the stretch around the flagged line.
		start := 0
		body, err := s.Slice(0, s.Len())
		if err != nil {
			return c, err
		}
		if at := strings.Index(body, "\n"+strconv.Itoa(raise.LineStart)+" "); at > maxExcerpt/2 && s.Name == section.Name {
			start = at - maxExcerpt/2 + strings.IndexByte(body[at-maxExcerpt/2:], '\n') + 1
		}
		excerpt, err := s.Split(start, min(s.Len(), start+2*maxExcerpt), maxExcerpt)[0].Text()
		if err != nil {
			return c, err
		}
		c.Code += excerpt
	}
	return c, nil
}

// work asks about the candidates that have no result yet, in as many calls as the chair's context needs.
func (o *opinion) work(ctx context.Context, chair *board.Chair) error {
	for len(o.candidates) > 0 {
		v := lenses.Validation{Candidates: o.candidates, Language: o.run.User.Language}
		for len(v.Candidates) > 1 && v.Prompt().Size() > chair.Model.Room(gate.MaxText) {
			v.Candidates = v.Candidates[:len(v.Candidates)/2]
		}
		prompt, findings := v.Prompt(), o.findings[:len(v.Candidates)]
		if prompt.Size() > chair.Model.Room(gate.MaxText) {
			return backends.TooLong.Failf("its context of %d tokens leaves no room for a finding; raise context_tokens", chair.Model.ContextTokens)
		}
		var files []string
		for _, f := range findings {
			files = append(files, lenses.Name(f.File))
		}
		var results []lenses.Result
		req := request("validate", o.run.dir, prompt, distinct(files), findings)
		req.Images = o.run.images.shownTo(chair.Model) // a finding may rest on them
		_, err := chair.Ask(ctx, req, func(text string) (err error) {
			results, err = lenses.ParseResults(text)
			return err
		})
		if err != nil {
			return err
		}
		for _, result := range results {
			upheld := func(other lenses.Result) bool { return other.ID == result.ID && *other.Valid }
			asked := slices.ContainsFunc(findings, func(f gate.Finding) bool { return f.ID == result.ID })
			if asked && (*result.Valid || !slices.ContainsFunc(results, upheld)) {
				o.results = append(o.results, gate.Validation{
					Finding: result.ID, Valid: *result.Valid, Confidence: *result.Confidence, Reason: o.run.prose(result.Reason, maxBody),
					Model: chair.Model.Name, Run: o.run.board.Run(),
				})
			}
		}
		o.candidates, o.findings = o.candidates[len(findings):], o.findings[len(findings):]
	}
	return nil
}

// landOpinion writes the results. A validation that failed leaves its findings as they were raised.
func (r *run) landOpinion(o *opinion, failure error) error {
	if _, modelsFailed := errors.AsType[*board.Unfilled](failure); failure != nil && !modelsFailed { // out of time or budget
		r.report.Errors = distinct(append(r.report.Errors, failure.Error()))
	}
	if failure != nil {
		r.notice("no second opinion on " + render.Count(len(o.findings), "finding") + ": " + failure.Error())
	}
	return r.Notes.Write("review: second opinions", func(b *notes.Batch) error {
		for _, v := range o.results {
			b.Validation(v)
		}
		return nil
	})
}
