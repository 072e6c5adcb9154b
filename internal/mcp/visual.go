package mcp

import (
	"cmp"
	"path/filepath"

	"gitreview/internal/render"
	"gitreview/internal/view"
	"gitreview/internal/visual"
)

type visualInput struct {
	Image   string   `json:"image" jsonschema:"The path of a PNG, JPEG or WebP screenshot."`
	Intent  string   `json:"intent,omitempty" jsonschema:"What the image should show."`
	Before  string   `json:"before,omitempty" jsonschema:"The path of an earlier screenshot, to compare it with."`
	Expect  string   `json:"expect,omitempty" jsonschema:"With before, the kind of change: zero-diff, style, text, move, resize, insert or delete."`
	Checks  []string `json:"checks,omitempty" jsonschema:"Names of the project's checks in .review/visual."`
	Offline bool     `json:"offline,omitempty" jsonschema:"Judge by pixels alone."`
	Board
	Place
}

func judgeImage(c *call, in visualInput) *Result {
	if err := in.check(); err != nil {
		return failure(err)
	}
	report, err := visual.Run(c.ctx, visual.Request{
		Dir: in.Dir, Task: cmp.Or(in.Task, c.Task), Image: in.file(in.Image), Before: in.file(in.Before), Expect: in.Expect,
		Intent: in.Intent, Checks: in.Checks, Offline: in.Offline, Models: in.Models, Events: c.event,
	})
	if err != nil {
		return failure(err)
	}
	return newResult(Passed, report, func(p *render.Page) { view.Visual(p, report) }, report.Err())
}

// file reads a relative path from the call's directory.
func (p Place) file(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}
