package view

import (
	"gitreview/internal/forge"
	"gitreview/internal/render"
)

// App writes where a GitHub App stands.
func App(p *render.Page, a forge.AppStatus) {
	p.Line("%s", p.In(render.Strong, "App %d on %s publishes as %s[bot]", a.ID, a.Host, a.Slug))
	if a.Stored != "" {
		detail(p, "", "its key is in "+a.Stored)
	}
	if a.Overridden != "" {
		detail(p, "", "the token in "+a.Overridden+" is used in its place, for as long as that is set")
	}
	if a.Repository != "" {
		detail(p, "", "it can publish to "+a.Repository)
		return
	}
	p.Line("Choose its repositories at %s", a.InstallURL)
}
