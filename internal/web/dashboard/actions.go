package dashboard

import (
	"net/http"
	"net/url"
	"strings"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/ledger"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// action records what a form says, and sends the browser back to the page that held it.
func (d *dashboard) action(act func(*subject.Workspace, url.Values) error) http.Handler {
	return d.inWorkspace(func(out http.ResponseWriter, r *http.Request, w *subject.Workspace) error {
		if err := r.ParseForm(); err != nil {
			return fault.Usage.Errorf("read the form: %w; send it again", err)
		}
		if err := act(w, r.PostForm); err != nil {
			return err
		}
		back := "/"
		if from, err := url.Parse(r.Referer()); err == nil && from.Host == r.Host {
			back += strings.TrimLeft(from.RequestURI(), "/")
		}
		http.Redirect(out, r, back, http.StatusSeeOther)
		return nil
	})
}

func decide(w *subject.Workspace, form url.Values) error {
	action, reason := form.Get("decision"), form.Get("reason")
	switch {
	case action != gate.Dismiss && action != gate.Reopen:
		return fault.Unknown("decision", action, []string{gate.Dismiss, gate.Reopen})
	case action == gate.Dismiss && strings.TrimSpace(reason) == "":
		return fault.Usage.Errorf("a dismissal needs its reason; say why")
	}
	_, err := ledger.Decide(w, action, form["finding"], reason, ledger.ViaDashboard)
	return err
}

func vote(w *subject.Workspace, form url.Values) error {
	return ledger.Vote(w, form.Get("finding"), form.Get("vote"), ledger.ViaDashboard)
}

func link(w *subject.Workspace, form url.Values) error {
	ticket := notes.Ticket{Task: form.Get("task"), Finding: form.Get("finding"), URL: form.Get("url"), Removed: form.Has("remove")}
	return ledger.Link(w, ticket, ledger.ViaDashboard)
}
