package pull

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/fault"
	"gitreview/internal/forge"
	"gitreview/internal/render"
	"gitreview/internal/review"
)

type publisher struct {
	*session
	identity string
	past     past
}

// publisher finds out, before anything is spent, whether a review could be posted.
func (s *session) publisher(ctx context.Context) (p *publisher, err error) {
	p = &publisher{session: s}
	if p.identity, err = s.forge.Identity(ctx); err != nil {
		return nil, fmt.Errorf("check the token: %w", err)
	}
	return p, p.recall(ctx)
}

// recall reads what we have posted so far. Anyone can copy a marker, so only our own posts count.
func (p *publisher) recall(ctx context.Context) error {
	history, err := p.forge.History(ctx, p.pull.Number, p.identity)
	if err != nil {
		return fmt.Errorf("read the reviews of %s: %w", p, err)
	}
	if p.past = readPast(history.Posts, p.pull.Head); history.Pending && !p.past.done {
		return fault.Refused.Errorf("%s has a pending review on %s, and can have only one; submit or discard it at %s, and run this again", p.identity, p, p.pull.URL)
	}
	return nil
}

func (p *publisher) publish(ctx context.Context, report *review.Report) *Publication {
	result, err := p.post(ctx, report)
	if err != nil {
		result = Publication{Status: NotPublished, Error: err.Error(), Err: fmt.Errorf("not published: %w", err)}
	}
	result.As = p.identity
	return &result
}

func whole(report *review.Report) error {
	switch {
	case report.ChecksOnly:
		return fmt.Errorf("no model has reviewed this; %s", report.Next)
	case len(report.Errors) > 0:
		return fmt.Errorf("the review is incomplete; run this again once that is mended, and only what is missing will be asked")
	case !report.Covered || report.Rating == nil:
		return fmt.Errorf("these seats do not meet the policy; run this again without --role or -m")
	}
	return nil
}

// post looks before every attempt, and after the last, since one that seemed to fail may have landed.
func (p *publisher) post(ctx context.Context, report *review.Report) (result Publication, err error) {
	if err := whole(report); err != nil {
		return result, err
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return result, err
	}
	defer unlock()
	report = p.public(report)
	diff := p.diff(ctx, report)
	var failure error // of the last attempt, once there is to be no other
	for attempt := 1; ; attempt++ {
		if err := p.recall(ctx); err != nil {
			return result, err
		}
		switch {
		case p.past.done && attempt == 1:
			return Publication{Status: Already, URL: p.past.url}, nil
		case p.past.done:
			result.URL = p.past.url
			return result, nil
		case failure != nil:
			return result, failure
		}
		if err := p.unmoved(ctx); err != nil {
			return result, err
		}
		var text forge.Review
		if text, result, err = compose(report, p.pull, diff, p.past, p.w.User.Language); err != nil {
			return result, err
		}
		if result.URL, err = p.forge.Post(ctx, p.pull, text); err == nil {
			return result, nil
		}
		switch status := forge.Status(err); {
		case (status == http.StatusUnprocessableEntity || status == http.StatusBadRequest) && len(text.Comments) > 0:
			p.Notify("the forge refused the comments on lines, so those findings go in the summary")
			diff = nil
		case status == 0 || status == http.StatusGatewayTimeout: // it may still be on its way
			failure = err
		default:
			if failure = forge.Pause(ctx, err, attempt, p.Notify); failure != nil && forge.Limited(err) {
				return result, failure
			}
		}
	}
}

// lock keeps two runs in one clone from each finding that nothing has been posted.
func (p *publisher) lock(ctx context.Context) (unlock func(), err error) {
	layout, _ := p.w.Repo.Layout()
	lock := flock.New(filepath.Join(layout.CommonDir, "git-review-publish.lock"), flock.SetPermissions(0o666))
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

// diff returns the forge's diff. Without it the review is still whole, with every finding in its summary.
func (p *publisher) diff(ctx context.Context, report *review.Report) map[string]forge.File {
	if len(worthPosting(report)) == 0 || p.past.done {
		return nil
	}
	files, err := p.forge.Diff(ctx, p.pull.Number)
	if err != nil {
		p.Notify("the forge gives no diff, so the findings go in the summary: " + err.Error())
	}
	return files
}

// unmoved makes sure that the pull request is still the one that was reviewed.
func (p *publisher) unmoved(ctx context.Context) error {
	now, err := p.forge.Pull(ctx, p.pull.Number)
	switch {
	case err != nil:
		return fmt.Errorf("read %s again: %w", p, err)
	case now.Head != p.pull.Head:
		return fault.Refused.Errorf("%s moved from %s to %s during the review; run this again, and only what changed will be asked", p, render.Short(p.pull.Head), render.Short(now.Head))
	case now.Base != p.pull.Base:
		return fault.Refused.Errorf("the base of %s became %s during the review; run this again", p, now.Base)
	case now.State != p.pull.State && !p.Force:
		return fault.Refused.Errorf("%s was %s during the review; add --force to publish anyway", p, now.State)
	}
	p.pull = now
	return nil
}
