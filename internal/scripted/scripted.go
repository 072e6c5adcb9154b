// Package scripted is a stand-in model for tests and benchmarks, which speaks the exec provider's protocol.
//
// It flags each added line that holds FATAL (P0), BUG (P1), MEH (P2) or NIT (P3), under the correctness role, with the
// rest of that line as the title. It calls an open finding fixed once its title is no longer in its file, and upholds
// any candidate whose title does not hold "bogus"; with "unsure" in it, at low confidence.
//
// For any other purpose it fills in the request's schema, taking the first of each enum, or says "PURPOSE by ROLE on MODEL".
//
// The model's name changes that:
//
//	silent   says nothing of earlier findings     yes    calls every earlier finding fixed
//	blind    raises nothing                       every  raises under every role
//	die      exits 1                              prose  answers in prose
//	skip     leaves a file out of its receipt     hang   never answers
//
// A name may join several with "-", and any other word means nothing. In the directory $SCRIPTED, each request is
// kept under calls/. A file there named PURPOSE.MODEL.ROLE, PURPOSE.ROLE, PURPOSE.MODEL or PURPOSE takes over:
// with .json it is the answer, to which a receipt is added; with .sh it is run first, with the request on stdin,
// and if it fails or prints anything, that is the outcome.
package scripted

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gitreview/backends"
	"gitreview/internal/proc"
)

// Main answers the request on stdin, and exits.
func Main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(max(proc.ExitCode(err), 1))
	}
}

func serve() error {
	raw, err := io.ReadAll(os.Stdin)
	var req backends.Request
	if err := errors.Join(err, json.Unmarshal(raw, &req)); err != nil {
		return err
	}
	answer := Answer(req)
	if dir := os.Getenv("SCRIPTED"); dir != "" {
		if err := keep(dir, raw); err != nil {
			return err
		}
		if done, err := takeOver(dir, req, raw, answer); done || err != nil {
			return err
		}
	}
	switch {
	case is(req, "die"):
		return errors.New("the model crashed")
	case is(req, "hang"):
		time.Sleep(time.Minute)
	case is(req, "prose"):
		_, err := fmt.Println("I could not open the diff. No issues found.")
		return err
	case answer == nil:
		_, err := fmt.Println(said(req))
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}

func is(req backends.Request, trait string) bool {
	return slices.Contains(strings.Split(req.Model, "-"), trait)
}

func keep(dir string, raw []byte) error {
	dir = filepath.Join(dir, "calls")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d-%d.json", time.Now().UnixNano(), os.Getpid())), raw, 0o644)
}

// Take returns the requests that were kept in a directory since the last time, oldest first.
func Take(dir string) (requests []backends.Request, err error) {
	files, _ := filepath.Glob(filepath.Join(dir, "calls", "*.json"))
	for _, file := range files {
		var req backends.Request
		raw, err := os.ReadFile(file)
		if err := errors.Join(err, json.Unmarshal(raw, &req), os.Remove(file)); err != nil {
			return nil, err
		}
		requests = append(requests, req)
	}
	return requests, nil
}

func takeOver(dir string, req backends.Request, raw []byte, answer map[string]any) (done bool, err error) {
	for _, suffix := range []string{"." + req.Model + "." + req.Role, "." + req.Role, "." + req.Model, ""} {
		name := filepath.Join(dir, req.Purpose+suffix)
		if _, absent := os.Stat(name + ".sh"); absent == nil {
			var out bytes.Buffer
			err := proc.Run(context.Background(), proc.Command{Argv: []string{"sh", name + ".sh"}, Stdin: bytes.NewReader(raw), Stdout: &out, Stderr: os.Stderr})
			if _, _ = os.Stdout.Write(out.Bytes()); err != nil || out.Len() > 0 {
				return true, err
			}
		}
		if text, absent := os.ReadFile(name + ".json"); absent == nil {
			return false, json.Unmarshal(text, &answer)
		}
	}
	return false, nil
}

// Answer returns the stand-in's answer, or nil where prose is asked for.
func Answer(req backends.Request) map[string]any {
	if req.Purpose != "review" && req.Purpose != "validate" {
		object, _ := fit(gjson.ParseBytes(req.Schema), "", said(req)).(map[string]any)
		return object
	}
	list := []map[string]any{}
	if req.Purpose == "validate" {
		for _, f := range req.Findings {
			confidence := map[bool]float64{false: 0.9, true: 0.7}[strings.Contains(f.Title, "unsure")]
			list = append(list, map[string]any{"id": f.ID, "valid": !strings.Contains(f.Title, "bogus"), "confidence": confidence, "reason": "checked"})
		}
		return map[string]any{"results": list}
	}
	for _, f := range req.Findings {
		status := "fixed"
		if text, _ := os.ReadFile(filepath.Join(req.Dir, f.File)); bytes.Contains(text, []byte(f.Title)) && !is(req, "yes") {
			status = "open"
		}
		if !is(req, "silent") {
			list = append(list, map[string]any{"id": f.ID, "status": status, "reason": "looked"})
		}
	}
	receipt := req.Files
	if is(req, "skip") {
		receipt = receipt[1:]
	}
	return map[string]any{"files_reviewed": receipt, "summary": "scripted", "findings": findings(req), "earlier": list}
}

func findings(req backends.Request) []map[string]any {
	list, file := []map[string]any{}, ""
	if is(req, "blind") || req.Role != "correctness" && !is(req, "every") {
		return list
	}
	for row := range strings.Lines(req.Prompt) {
		row = strings.TrimSuffix(row, "\n")
		for _, name := range req.Files {
			if row == "### "+name || strings.HasPrefix(row, "### "+name+" (") {
				file = name
			}
		}
		number, code, _ := strings.Cut(row, " +")
		line, notRow := strconv.Atoi(number)
		for priority, marker := range []string{"FATAL", "BUG", "MEH", "NIT"} {
			if at := strings.Index(code, marker); at >= 0 && notRow == nil {
				list = append(list, map[string]any{
					"title": code[at:], "body": "It goes wrong: " + code[at:], "fix": "Mend it.", "priority": priority, "confidence": 0.9,
					"file": file, "line_start": line, "line_end": line, "evidence": code,
				})
			}
		}
	}
	return list
}
