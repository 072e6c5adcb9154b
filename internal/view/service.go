package view

import (
	"gitreview/internal/render"
	"gitreview/internal/service"
)

// Service says whether a server is running, and where.
func Service(p *render.Page, s service.Status) {
	switch {
	case s.Running:
		p.Line("git review %s is at %s", s.Name, p.In(render.Code, "%s", s.URL))
	case s.Stopped:
		p.Line("git review %s has stopped.", s.Name)
	default:
		p.Line("git review %s is not running. To start it: git review %[1]s start", s.Name)
	}
	if s.Enabled {
		p.Line("It starts at login.")
	}
}
