package pull

import (
	"context"
	"fmt"

	"gitreview/internal/fault"
	"gitreview/internal/forge"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// Result is a pull request's review. Its JSON form is a public interface.
type Result struct {
	*review.Report
	Pull        forge.Pull   `json:"pull"`
	Publication *Publication `json:"publication,omitempty"`
}

// Skip is the error for a pull request that was not reviewed. Nothing was decided, so it is no pass.
type Skip struct {
	V      int        `json:"v"`
	Status string     `json:"status"`
	Reason string     `json:"reason"` // closed, merged, draft, bot or published
	Pull   forge.Pull `json:"pull"`
}

func (s *Skip) Error() string {
	why := map[string]string{
		"draft":     "is a draft",
		"bot":       "was opened by a bot, " + s.Pull.Author,
		"published": "already has your review of this head, whose records are neither here nor on the remote (run git review sync where it was made)",
	}[s.Reason]
	if why == "" {
		why = "is " + s.Reason
	}
	return fmt.Sprintf("skipped: pull request %d %s; add --force to review it anyway", s.Pull.Number, why)
}

func (s *session) skip(reason string) error { return &Skip{1, "skipped", reason, s.pull} }

// unready returns the reason for which the pull request is reviewed only by force, if there is one.
func (s *session) unready() string {
	switch {
	case s.pull.State != forge.Open:
		return s.pull.State
	case s.pull.Draft:
		return "draft"
	case s.pull.Bot:
		return "bot"
	}
	return ""
}

// Review reviews a pull request, and publishes that if asked. An error means that there is no report.
func Review(ctx context.Context, w *subject.Workspace, req Request, ask review.Request) (*Result, error) {
	if flag := partial(ask); req.Publish && flag != "" {
		return nil, fault.Usage.Errorf("only a whole review is published, and with %s this would not be one; leave that out, or --publish", flag)
	}
	s, err := open(ctx, w, req)
	if err != nil {
		return nil, err
	}
	if reason := s.unready(); reason != "" && !req.Force {
		return nil, s.skip(reason)
	}
	var p *publisher
	if req.Publish {
		if p, err = s.publisher(ctx); err != nil {
			return nil, err
		}
	}
	scope, err := s.scope(ctx)
	if err != nil {
		return nil, err
	}
	if !ask.Offline {
		s.fetchNotes(ctx)
	}
	scope.Paths = ask.Scope.Paths
	ask.Scope, ask.Intent = scope, s.intent(ask.Intent)
	if p != nil && p.past.done && !req.Force && wouldSpend(ctx, w, ask) {
		return nil, s.skip("published")
	}
	report, err := review.Run(ctx, w, ask)
	if err != nil {
		return nil, err
	}
	result := &Result{Report: report, Pull: s.pull}
	if p != nil {
		result.Publication = p.publish(ctx, report)
	}
	return result, nil
}

// partial names what keeps a request from being a whole review, if anything does.
func partial(ask review.Request) string {
	switch {
	case ask.Offline:
		return "--offline"
	case ask.DryRun:
		return "--dry-run"
	case ask.Lens != "":
		return "--lens"
	case len(ask.Scope.Paths) > 0:
		return "paths after --"
	}
	return ""
}

func wouldSpend(ctx context.Context, w *subject.Workspace, ask review.Request) bool {
	ask.DryRun, ask.Events = true, nil
	report, err := review.Run(ctx, w, ask)
	return err == nil && len(report.Plan) > 0
}
