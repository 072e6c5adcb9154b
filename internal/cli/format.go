package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/format"
	"gitreview/internal/render"
)

func formats() []string { return append([]string{"text", "json"}, format.Names...) }

func formatFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "print the result as `FORMAT`: " + strings.Join(formats(), ", "), DefaultText: "text"}
}

func (c *call) checkFormat() error {
	valid := formats()
	if c.flags.Command.Name == "qa" {
		valid = qaFormats()
	}
	switch name := c.flags.String("format"); {
	case name == "":
	case !slices.Contains(valid, name):
		return fault.Unknown("format", name, valid)
	case name != "json" && c.flags.Bool("json"):
		return fault.Usage.Errorf("--json and --format %s each choose a format; give one", name)
	}
	return nil
}

// wantsFormat says whether the result is for the format package to write.
func (c *call) wantsFormat() bool {
	return c.flags != nil && !c.wantsJSON() && slices.Contains(format.Names, c.flags.String("format"))
}

// emitAs is emit for a command that has --format.
func (c *call) emitAs(formatted format.Result, result any, text func(*render.Page)) error {
	if !c.wantsFormat() {
		return c.emit(result, text)
	}
	formatted.Version = c.Version
	page, err := formatted.In(c.flags.String("format"))
	if err != nil {
		return err
	}
	return c.print(func(io.Writer) string { return page })
}
