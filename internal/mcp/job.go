package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"gitreview/internal/fault"
	"gitreview/internal/jobs"
	"gitreview/internal/render"
)

// callCommand begins the command line that leads to Server.Call.
func callCommand() []string { return []string{"mcp", "call"} }

// startJob runs a tool again in a process of its own, which outlives the call and the server.
func (c *call) startJob(name string, arguments json.RawMessage, seconds float64) *Result {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(arguments, &fields); err != nil {
		return failure(err)
	}
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return strings.EqualFold(key, "wait_seconds") }) // as the decoder reads it
	stdin, err := json.Marshal(fields)
	if err != nil {
		return failure(err)
	}
	j, err := jobs.Start(c.ctx, jobs.Spec{Args: append(callCommand(), name, "-", "--json", "--task="+c.Task, "--timeout="+c.Limit.String()), Stdin: stdin})
	if err != nil {
		return failure(err)
	}
	if j, err = j.Settle(c.ctx); err != nil {
		return failure(err)
	}
	return c.await(j, seconds)
}

type jobInput struct {
	Job    string   `json:"job" jsonschema:"The job's id."`
	Wait   *float64 `json:"wait_seconds,omitempty" jsonschema:"How long to wait for it. Default: 45."`
	Cancel bool     `json:"cancel,omitempty" jsonschema:"Stop it. What was already answered is kept."`
}

// usualWait is under the minute after which many clients give up on a call.
const usualWait = 45.0

func followJob(c *call, in jobInput) *Result {
	j, err := jobs.Find(in.Job)
	if err == nil && (len(j.Args) < 2 || !slices.Equal(j.Args[:2], callCommand())) {
		err = fault.Usage.Errorf("job %s was started from the command line; follow it with git review jobs wait %[1]s", j.ID)
	}
	if err == nil && in.Cancel {
		j, err = j.Cancel(c.ctx)
	}
	if err != nil {
		return failure(err)
	}
	return c.await(j, *cmp.Or(in.Wait, new(usualWait)))
}

// await returns a job's own result, or says that there is none yet.
func (c *call) await(j jobs.Job, seconds float64) *Result {
	j, err := j.Wait(c.ctx, max(time.Duration(min(seconds, c.Limit.Seconds())*float64(time.Second)), 1), c.log)
	if err != nil {
		return failure(err)
	}
	if j.State == jobs.Running {
		return newResult(Running, j, func(p *render.Page) { p.Line(`Call the job tool with {"job": "%s"} for the result.`, j.ID) }, nil)
	}
	var out bytes.Buffer
	var r Result
	if err := j.Collect(&out); json.Unmarshal(out.Bytes(), &r) != nil || r.Data == nil {
		return newResult("", j, func(p *render.Page) { p.Line("Job %s has no result. Its log is %s", j.ID, j.Log) }, cmp.Or(err, fault.Undecided.Silent()))
	}
	return &r
}
