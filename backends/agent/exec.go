package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/internal/proc"
)

// Exit statuses of sysexits.h that an exec command can use to say what kind of failure it had.
const (
	exitTempFail = 75
	exitNoPerm   = 77
)

// command is the exec provider: one JSON request on stdin, the answer on stdout.
type command struct{ backends.Provider }

func (c command) Probe(context.Context) backends.Status {
	if _, err := locate(c.Command); err != nil {
		return backends.Status{
			Detail: fmt.Sprintf("%s is missing or not executable", c.Command[0]),
			Remedy: fmt.Sprintf("install it, or correct command in [providers.%s]", c.Name),
		}
	}
	return backends.Status{Ready: true, Detail: "command found"}
}

func (c command) Route(context.Context) backends.Route {
	return backends.Route{
		Destination: "the command " + filepath.Base(c.Command[0]),
		Billing:     backends.UnknownCost,
		Local:       c.Local == nil || *c.Local,
		Vision:      true,
	}
}

func (c command) Ask(ctx context.Context, req backends.Request) (backends.Answer, error) {
	argv, err := locate(c.Command)
	if err != nil {
		return backends.Answer{}, unusable(backends.Unavailable, c.Probe(ctx))
	}
	if req.Dir == "" {
		if req.Dir, err = newScratch(); err != nil {
			return backends.Answer{}, err
		}
		defer os.RemoveAll(req.Dir)
	}
	req.Model = cmp.Or(req.Model, c.DefaultModel)
	stdin, err := encodeRequest(req)
	if err != nil {
		return backends.Answer{}, err
	}
	var stdout strings.Builder
	child := child{argv: argv, dir: req.Dir, env: c.env(req.Dir), stdin: stdin, trace: req.Trace, maxLine: backends.MaxAnswer + 1}
	child.secrets = secretsIn(child.env, c.KeyEnv)
	end, err := child.run(ctx, func(line []byte) error {
		if stdout.Write(line); stdout.Len() > backends.MaxAnswer+len("\n") {
			return tooBig()
		}
		return nil
	})
	if err != nil {
		return backends.Answer{}, err
	}
	answer, failure := readAnswer(stdout.String())
	if end.status != 0 {
		kind := map[int]backends.FailureKind{exitTempFail: backends.Transient, exitNoPerm: backends.Auth}[end.status]
		failure = cmp.Or(kind, backends.Unavailable).Failf("%s", end.describe(filepath.Base(argv[0])))
	}
	return conclude(answer, failure, req, child.secrets)
}

func (c command) env(dir string) []string {
	env := withKeys(proc.SeatEnv(dir), c.OtherKeys, c.KeyEnv)
	if c.Key != "" && len(c.KeyEnv) > 0 {
		env = proc.Set(env, c.KeyEnv[0]+"="+c.Key)
	}
	return env
}

func encodeRequest(req backends.Request) (string, error) {
	req.V = 1
	req.Images = append([]string{}, req.Images...)
	req.Files = append([]string{}, req.Files...)
	req.Findings = append([]backends.FindingRef{}, req.Findings...)
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(req); err != nil {
		return "", fmt.Errorf("encode the request: %w", err)
	}
	return line.String(), nil
}

// readAnswer picks up the optional fields that a JSON answer may have beside its content.
func readAnswer(stdout string) (backends.Answer, *backends.Failure) {
	answer := backends.Answer{Text: stdout}
	var fields struct{ Error, Usage, Model json.RawMessage }
	_ = json.Unmarshal([]byte(backends.Unwrap(stdout)), &fields) // prose has none
	_ = json.Unmarshal(fields.Model, &answer.Served)
	var usage backends.Usage
	if json.Unmarshal(fields.Usage, &usage) == nil && usage != (backends.Usage{}) {
		answer.Usage = &usage
	}
	var problem bytes.Buffer
	_ = json.Compact(&problem, fields.Error) // leaves nothing if there is no such field
	if slices.Contains([]string{``, `null`, `false`, `0`, `""`, `[]`, `{}`}, problem.String()) {
		return answer, nil
	}
	return answer, classify(0, "the command reported the error "+problem.String())
}
