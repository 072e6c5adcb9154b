package cli

import (
	"io"
	"os"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/spec"
	"gitreview/internal/view"
)

func replyToComment(c *call) error {
	if c.flags.NArg() < 2 {
		return fault.Usage.Errorf("a reply needs a comment's id and some text; see git review spec reply -h")
	}
	within, err := optionalSpec(spec.Known, c.flags.String("spec"))
	if err != nil {
		return err
	}
	s, id, err := spec.Find(c.arg(0), within)
	if err != nil {
		return err
	}
	text := c.arg(1)
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(c.Stdin, 4*spec.MaxText))
		if err != nil {
			return err
		}
		text = config.Text(string(data))
	}
	t, err := s.Answer(id, c.flags.String("as"), text, c.flags.Bool("resolve"))
	if err != nil {
		return err
	}
	return c.emit(struct {
		V       int         `json:"v"`
		Spec    string      `json:"spec"`
		Comment spec.Thread `json:"comment"`
	}{1, s.Path, t}, func(p *render.Page) { p.Line("Replied to %s in %s. It is %s.", t.ID, s.Path, t.Status) })
}

func exportComments(c *call, s *spec.Spec) error {
	archive, err := s.Export()
	if err != nil {
		return err
	}
	return c.printJSON(archive, "  ")
}

func importComments(c *call, s *spec.Spec) (err error) {
	from := c.Stdin
	if name := c.arg(1); name != "-" {
		if from, err = os.Open(name); err != nil {
			return fault.Usage.Errorf("%w; after the spec, give a file that git review spec export wrote, or - for stdin", err)
		}
		defer from.Close()
	}
	return show(c, view.Imported)(s.Import(from))
}
