package api

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"gitreview/backends"
)

type toolSpec struct {
	Name        string
	Description string
	Parameters  map[string]any
}

//go:embed prompts/tools.json
var toolsJSON []byte

var toolSpecs = sync.OnceValue(func() (specs []toolSpec) {
	if err := json.Unmarshal(toolsJSON, &specs); err != nil {
		panic(err)
	}
	return specs
})

// runTool returns a call's result in at most room bytes. A mistake is a result too, so that the model can mend it.
func runTool(ctx context.Context, req backends.Request, call toolCall, room int) string {
	out := &page{room: room - noteRoom}
	if err := dispatch(ctx, req, call, out); err != nil {
		return "error: " + clip(err.Error(), noteRoom, "…")
	}
	return strings.ToValidUTF8(cmp.Or(out.String(), "[nothing]"), "?")
}

func dispatch(ctx context.Context, req backends.Request, call toolCall, out *page) error {
	if call.args != "" && !gjson.Valid(call.args) {
		return errors.New("the arguments are not JSON")
	}
	root, err := os.OpenRoot(req.Dir)
	if err != nil {
		return errors.New("the tree cannot be opened")
	}
	defer root.Close()
	t, args := tree{root, req.Mask}, gjson.Parse(call.args)
	name, err := t.resolve(args.Get("path").String())
	if err != nil {
		return err
	}
	switch call.name {
	case "read":
		return t.read(out, name, int(args.Get("offset").Int()), int(args.Get("limit").Int()))
	case "grep":
		return t.grep(ctx, out, name, args.Get("pattern").String(), args.Get("glob").String())
	case "list":
		return t.list(out, name)
	}
	return fmt.Errorf("there is no tool %q; the tools are read, grep and list", call.name)
}

const (
	noteRoom = 200 // bytes kept free on a page for saying what was left out
	maxLine  = 600 // bytes
)

// page is a tool's output, which holds whole lines until it is full.
type page struct {
	strings.Builder
	room int
}

// add appends a line and reports whether it fitted. If not, the caller adds a note and stops.
func (p *page) add(line string) bool {
	line = clip(line, maxLine, " [line cut]")
	if p.Len()+len(line) >= p.room {
		return false
	}
	p.WriteString(line + "\n")
	return true
}

func (p *page) note(format string, args ...any) { fmt.Fprintf(p, "["+format+"]\n", args...) }
