package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitreview/gate"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// output is the file of -o. What it holds stays until there is a result to put in its place.
type output struct {
	*os.File
	made bool // it was not there, and nothing has been written yet
	kept bool // it still holds what it did
}

// openOutput makes sure that a file can be written. It empties only an earlier pass, which a script could take for
// this run's.
func openOutput(name string) (*output, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return nil, err
	}
	_, absent := os.Lstat(name)
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	earlier, _ := subject.ReadRegular(name, gate.MaxText) // a device or a pipe holds nothing
	o := &output{File: f, made: absent != nil, kept: earlier != ""}
	if isPass(earlier) {
		err = o.empty()
	}
	return o, err
}

// isPass says whether a text is our JSON or SARIF for a run that passed.
func isPass(text string) bool {
	status := gjson.Get(text, `runs.#(tool.driver.name=="git-review").properties.status`).Str
	if gjson.Get(text, "v").Int() == 1 {
		status = strings.ToLower(gjson.Get(text, "status").Str)
		if gjson.Get(text, "passed").Bool() {
			status = review.Pass
		}
	}
	return slices.Contains([]string{review.Pass, review.ChecksOnly}, status) && gjson.Valid(text)
}

func (o *output) empty() error {
	if !o.kept {
		return nil
	}
	o.kept = false
	return o.Truncate(0)
}

// put adds to the result.
func (o *output) put(text string) error {
	if err := o.empty(); err != nil {
		return err
	}
	o.made = false
	_, err := io.WriteString(o.File, text)
	return err
}

// finish closes the file, and leaves no empty one behind for a run that had nothing to say.
func (o *output) finish() error {
	if o.made {
		defer os.Remove(o.Name())
	}
	return o.Close()
}

// spareOutput keeps the report of a failure from replacing what the file of -o holds.
func (c *call) spareOutput() {
	if c.file != nil && c.file.kept {
		_, c.file = c.file.Close(), nil
	}
}
