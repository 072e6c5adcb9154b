package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"gitreview/internal/render"
)

type junitTally struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTally
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTally
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
	Err     string        `xml:"system-err,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
}

type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

// JUnit writes the report as JUnit XML. A blocked case is an error, and one that was left out is skipped.
func (r *Report) JUnit() (string, error) {
	run := junitRun{junitTally: junitTally{Name: "git review qa"}}
	for _, c := range r.Cases {
		name := render.Line(c.Suite)
		if len(run.Suites) == 0 || run.Suites[len(run.Suites)-1].Name != name {
			run.Suites = append(run.Suites, &junitSuite{junitTally: junitTally{Name: name}})
		}
		s := run.Suites[len(run.Suites)-1]
		s.Cases = append(s.Cases, c.junit())
		s.count(c)
		run.count(c)
	}
	data, err := xml.MarshalIndent(run, "", "  ")
	return xml.Header + string(data) + "\n", err
}

// OfFailure returns the report of a run that could give none, so that an empty file is never taken for a clean one.
func OfFailure(cause string) *Report {
	return &Report{Cases: []*Case{{Suite: "qa", Title: "the run starts", Status: Blocked, Reason: cause}}}
}

func (t *junitTally) count(c *Case) {
	t.Tests, t.Time = t.Tests+1, t.Time+seconds(c.Seconds)
	switch c.Status {
	case Fail:
		t.Failures++
	case Blocked:
		t.Errors++
	case NotRun:
		t.Skipped++
	}
}

func (c *Case) junit() junitCase {
	var out, log []string
	for _, proof := range c.Proof {
		out = append(out, render.Line(proof))
	}
	if c.Screenshot != "" {
		out = append(out, "[[ATTACHMENT|"+render.Line(c.Screenshot)+"]]")
	}
	for line := range strings.Lines(c.Log) {
		log = append(log, render.Line(line))
	}
	name := render.Line(c.Suite)
	j := junitCase{Name: render.Line(c.Title), Class: name, File: name, Line: c.Line, Time: seconds(c.Seconds), Out: strings.Join(out, "\n"), Err: strings.Join(log, "\n")}
	switch message := (&junitMessage{render.Line(c.Reason)}); c.Status {
	case Fail:
		j.Failure = message
	case Blocked:
		j.Error = message
	case NotRun:
		j.Skipped = message
	}
	return j
}
