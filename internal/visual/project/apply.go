package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gitreview/internal/checks"
	"gitreview/internal/picture"
	"gitreview/internal/proc"
	"gitreview/internal/render"
	"gitreview/internal/visual/pixels"
)

// Shot is what is judged. Before and Difference are both nil, or neither.
type Shot struct {
	Image, Before *picture.Image
	Difference    *pixels.Difference
}

// Apply returns what the check objects to, leaving aside its questions. An error means that some of it could not be
// applied, which is no pass; the objections up to there stand.
func (c *Check) Apply(ctx context.Context, s Shot) (objections []string, err error) {
	if c.Broken != nil {
		return nil, c.Broken
	}
	for _, r := range c.Regions {
		if (r.Must == stay || r.Must == change) && s.Before == nil {
			err = errNoBefore
		} else if text := r.objection(s); text != "" {
			objections = append(objections, "region "+r.Name+" "+text)
		}
	}
	switch {
	case c.MaxChanged == nil:
	case s.Before == nil:
		err = errNoBefore
	case s.Difference.Changed > *c.MaxChanged:
		objections = append(objections, fmt.Sprintf("%s of the image changed, and the most allowed is %s", pixels.Percent(s.Difference.Changed), pixels.Percent(*c.MaxChanged)))
	}
	switch {
	case c.Command == nil || err != nil:
		return objections, err
	case !c.Trusted():
		return objections, fmt.Errorf("its command, as %s has it, is not trusted; read %s, then run git review visual trust %s", c.Source, Dir, render.Arg(c.Name))
	}
	text, err := c.run(ctx, s)
	if text != "" {
		objections = append(objections, text)
	}
	return objections, err
}

var errNoBefore = errors.New("it compares two images; give the earlier one with --before")

func (r Region) objection(s Shot) string {
	area := r.Rect()
	switch {
	case !area.In(s.Image.Pixels.Rect):
		return fmt.Sprintf("reaches outside the image, which is %d by %d pixels", s.Image.Width, s.Image.Height)
	case r.Must == haveContent && pixels.Empty(s.Image, area):
		return "is empty"
	case r.Must == stay && s.Difference.Differs(area):
		return "changed"
	case r.Must == change && !s.Difference.Differs(area):
		return "did not change"
	case r.Must == haveColor:
		c, _ := parseColor(r.Color) // validated
		if share := pixels.Share(s.Image, area, c); share < r.MinShare {
			return fmt.Sprintf("is %s %s, and must be %s or more", pixels.Percent(share), r.Color, pixels.Percent(r.MinShare))
		}
	}
	return ""
}

// run runs the command in a directory that holds only the scripts that were trusted, so that what runs is what was
// hashed. Exit 0 is no objection, and 1 is one. A crash may exit 1 too, and is told by its writing to stderr.
func (c *Check) run(ctx context.Context, s Shot) (objection string, err error) {
	dir, remove, err := proc.TempDir("check")
	if err != nil {
		return "", err
	}
	defer remove()
	env, err := c.layOut(dir, s)
	if err != nil {
		return "", err
	}
	argv := append([]string{}, c.Command...)
	if _, own := c.scripts[path.Clean(argv[0])]; own {
		argv[0] = filepath.Join(dir, argv[0])
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout.Duration, fmt.Errorf("its command did not end within %v; mend it, or raise its timeout", c.Timeout))
	defer cancel()
	var out head
	var log proc.Tail
	err = proc.Supervise(ctx, proc.Command{Argv: argv, Dir: dir, Env: env, Stdout: &out, Stderr: &log})
	complaint := []rune(oneLine(log.String()))
	switch {
	case err == nil:
		return "", nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case proc.ExitCode(err) == 1 && len(complaint) == 0:
		return cmp.Or(out.String(), "its command exited 1"), nil
	}
	var said string
	if out.String() != "" {
		said = ", stdout: " + out.String()
	}
	if len(complaint) > 0 {
		said += ", stderr: " + string(complaint[max(0, len(complaint)-maxSaid):]) // a traceback ends with its cause
	}
	return "", fmt.Errorf("its command failed (%w)%s; it must exit 0, or exit 1 with its objection on stdout and nothing on stderr", err, cmp.Or(said, " and said nothing"))
}

// layOut writes the scripts and the images, and returns the environment that names the latter.
func (c *Check) layOut(dir string, s Shot) (env []string, err error) {
	for name, text := range c.scripts {
		file := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o700)); err != nil {
			return nil, err
		}
	}
	env = proc.Unset(proc.SeatEnv(dir), "REVIEW_BEFORE")
	for name, m := range map[string]*picture.Image{"IMAGE": s.Image, "BEFORE": s.Before} {
		if m == nil {
			continue
		}
		f, err := os.Create(filepath.Join(dir, strings.ToLower(name)+".png"))
		if err != nil {
			return nil, err
		}
		if err := errors.Join((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(f, m.Pixels), f.Close()); err != nil {
			return nil, err
		}
		env = proc.Set(env, "REVIEW_"+name+"="+f.Name())
	}
	return env, nil
}

// head keeps the start of a command's output.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), 8<<10-len(h.kept))]...)
	return len(p), nil
}

func (h *head) String() string { return render.Clip(oneLine(string(h.kept)), maxSaid) }

// maxSaid is how many characters of each of a command's streams are shown.
const maxSaid = 500

func oneLine(output string) string {
	return strings.Join(strings.Fields(checks.Mask("", strings.ToValidUTF8(output, ""))), " ")
}
