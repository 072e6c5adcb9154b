// Package pull owns working on a pull request: finding it, fetching it beside the user's work, and publishing its review.
package pull

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/forge"
	"gitreview/internal/render"
	"gitreview/internal/share"
	"gitreview/internal/ship"
	"gitreview/internal/subject"
)

// Current names the pull request of the branch that is checked out, or of the CI job.
const Current = "current"

// Request selects a pull request, and says what may be done with it.
type Request struct {
	Name    string // a number, a URL or Current
	Head    string // if set, the commit that it must be at
	Publish bool
	Force   bool // review it even if there is a reason to skip it
	Prompt  bool // a person is there to give git credentials
	Notify  func(string)
}

// session is one command's dealings with one pull request.
type session struct {
	Request
	w      *subject.Workspace
	forge  forge.Forge
	remote remote
	pull   forge.Pull
	synced *share.Exchange // nil unless the notes were fetched
}

func open(ctx context.Context, w *subject.Workspace, req Request) (s *session, err error) {
	s = &session{Request: req, w: w}
	number, err := s.find(ctx)
	if err != nil {
		return nil, err
	}
	if s.pull, err = s.forge.Pull(ctx, number); err != nil {
		return nil, fmt.Errorf("read pull request %d of %s: %w", number, s.remote.repo.Path, err)
	}
	id := regexp.MustCompile(`^[0-9a-f]{40,64}$`)
	if !id.MatchString(s.pull.Head) || !id.MatchString(s.pull.BaseCommit) || s.pull.Base == "" || strings.ContainsAny(s.pull.Base, ":*") {
		return nil, fmt.Errorf("%s does not say which commits %s compares; if it is new, run this again in a moment", s.remote.repo.Host, s)
	}
	if req.Head != "" && !strings.EqualFold(req.Head, s.pull.Head) {
		return nil, fmt.Errorf("%s is at %s, not at %s; judge its present head", s, s.pull.Head, req.Head)
	}
	return s, nil
}

func (s *session) String() string { return fmt.Sprintf("pull request %d", s.pull.Number) }

// scope fetches the pull request and returns its change. From here on the work is its branch's, not the checkout's.
func (s *session) scope(ctx context.Context) (subject.Scope, error) {
	base, err := s.fetch(ctx)
	if err != nil {
		return subject.Scope{}, err
	}
	name := s.pull.Branch
	if s.pull.Fork { // a stranger's branch may be called anything, such as main
		name = fmt.Sprintf("pr-%d", s.pull.Number)
	}
	s.w.WorkOn(name)
	if head, _ := s.w.Head(); s.Name == Current && head != s.pull.Head {
		s.Notify(fmt.Sprintf("%s is at %s and HEAD is not; only what was pushed counts", s, render.Short(s.pull.Head)))
	}
	if name = s.Name; name == Current {
		name = fmt.Sprint(s.pull.Number)
	}
	return subject.Scope{Kind: subject.Branch, Ref: base, Tip: s.pull.Head, Pull: name, Forced: s.unready() != ""}, nil
}

// Read returns a pull request as it is now.
func Read(ctx context.Context, w *subject.Workspace, req Request) (forge.Pull, error) {
	s, err := open(ctx, w, req)
	if err != nil {
		return forge.Pull{}, err
	}
	return s.pull, nil
}

// Decision is whether a pull request may ship.
type Decision struct {
	*ship.Decision
	Pull forge.Pull `json:"pull"`
}

// Check decides about a pull request, whatever its state. It posts nothing.
func Check(ctx context.Context, w *subject.Workspace, req Request, check ship.Request) (*Decision, error) {
	if check.Base != "" {
		return nil, fault.Usage.Errorf("a pull request has its own base; give --pr or --base")
	}
	s, err := open(ctx, w, req)
	if err != nil {
		return nil, err
	}
	scope, err := s.scope(ctx)
	if err != nil {
		return nil, err
	}
	check.Base, check.Head, check.Pull, check.Forced = scope.Ref, scope.Tip, scope.Pull, scope.Forced
	check.Remote = s.remote.name
	d, err := ship.Check(w, check)
	return &Decision{d, s.pull}, err
}

// intent is what the author says that the change is for.
func (s *session) intent(given string) string {
	return cmp.Or(given, strings.TrimSpace(s.pull.Title+"\n\n"+strings.ReplaceAll(s.pull.Body, "\r\n", "\n")))
}
