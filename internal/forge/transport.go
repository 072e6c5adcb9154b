package forge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gitreview/internal/fault"
	"gitreview/internal/proc"
	"gitreview/internal/render"
)

const (
	attempts    = 3
	longestWait = 2 * time.Minute
	patience    = time.Minute // for one answer
	maxAnswer   = 64 << 20
)

// Error is a request that failed.
type Error struct {
	Status  int           // 0 if no answer came
	Limited bool          // by a rate limit
	Wait    time.Duration // what the forge asked for
	text    string
}

func (e *Error) Error() string { return e.text }

// Status returns the HTTP status in an error, or 0.
func Status(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}

// Limited says whether an error is a rate limit.
func Limited(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Limited
}

// Pause waits before the attempt after this one, which is counted from 1. It returns the failure if none is worth making.
func Pause(ctx context.Context, failure error, attempt int, notify func(string)) error {
	e, ok := errors.AsType[*Error](failure)
	if !ok || attempt >= attempts || e.Wait > longestWait || !e.Limited && e.Status != 0 && e.Status < 500 {
		return failure
	}
	wait := cmp.Or(e.Wait, time.Duration(attempt)*time.Second)
	cause, _, _ := strings.Cut(e.text, "; ")
	notify(fmt.Sprintf("%s; waiting %v", cause, wait))
	return proc.Sleep(ctx, wait)
}

// caller is the way to a site. It adds the token, goes nowhere else, turns each failure into an Error, and repeats reads.
type caller struct {
	Site
	credential
	notify func(string)
}

func (s Site) client(c credential, notify func(string)) *caller { return &caller{s, c, notify} }

func (c *caller) http() *http.Client {
	return &http.Client{Transport: c, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if len(via) > 5 || req.Method != via[0].Method {
			return fault.Usage.Errorf("%s has moved that repository; set the remote to its new URL", c.Host)
		}
		return nil
	}}
}

// RoundTrip implements http.RoundTripper.
func (c *caller) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != c.API.Scheme || req.URL.Host != c.API.Host {
		return nil, fault.Usage.Errorf("%s redirects to %s, which was not asked; check the forge's API address", c.API.Host, req.URL.Host)
	}
	for attempt := 1; ; attempt++ {
		resp, err := c.send(req)
		if err == nil || req.Method != http.MethodGet {
			return resp, err
		}
		if err := Pause(req.Context(), err, attempt, c.notify); err != nil {
			return nil, err
		}
	}
}

func (c *caller) send(original *http.Request) (*http.Response, error) {
	req, token := original.Clone(original.Context()), ""
	req.Header.Set("User-Agent", "git-review")
	if c.token != nil {
		var err error
		if token, err = c.token(req.Context()); err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+token)
	}
	ctx, cancel := context.WithTimeout(req.Context(), patience)
	defer cancel()
	var body []byte
	resp, err := http.DefaultTransport.RoundTrip(req.WithContext(ctx))
	if err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(io.LimitReader(resp.Body, maxAnswer+1))
	}
	switch {
	case original.Context().Err() != nil:
		return nil, context.Cause(original.Context())
	case err != nil:
		return nil, &Error{text: fmt.Sprintf("no answer from %s: %v; check the network and run this again", c.API.Host, err)}
	case len(body) > maxAnswer:
		return nil, fmt.Errorf("%s sent an answer over the limit of 64 MiB; check the forge's API address", c.API.Host)
	case resp.StatusCode >= 400:
		said := complaint(body)
		if token != "" {
			said = strings.ReplaceAll(said, token, "***")
		}
		return nil, c.failure(resp, render.Clip(said, 300))
	case resp.StatusCode < 300 && !gjson.ValidBytes(body):
		return nil, fmt.Errorf("%s did not answer in JSON; check the forge's API address, and any proxy", c.API.Host)
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// complaint returns the words of an error, in either forge's form.
func complaint(body []byte) string {
	var parts []string
	for _, path := range []string{"message", "error", "errors"} {
		for _, part := range gjson.GetBytes(body, path).Array() {
			parts = append(parts, cmp.Or(part.Get("message").String(), part.String()))
		}
	}
	return strings.Join(parts, ": ")
}

func (c *caller) failure(resp *http.Response, said string) error {
	e := &Error{Status: resp.StatusCode, Wait: askedWait(resp.Header)}
	e.Limited = e.Status == http.StatusTooManyRequests || e.Status == http.StatusForbidden && (e.Wait > 0 || strings.Contains(said, "rate limit"))
	kind, remedy := fault.Undecided, "run this again later"
	switch {
	case e.Limited:
		e.Wait = cmp.Or(e.Wait, time.Minute) // as GitHub asks, where it names no time
		if remedy = fmt.Sprintf("this is a rate limit, so run this again in %v", e.Wait); c.token == nil {
			remedy += ", or " + c.tokenAdvice()
		}
	case e.Status > http.StatusNotFound || e.Status == http.StatusBadRequest:
	case c.token == nil:
		kind, remedy = fault.Usage, "check the name and number, and if the repository is private, "+c.tokenAdvice()
	case e.Status == http.StatusUnauthorized:
		kind, remedy = fault.Usage, "renew the credential from "+c.source
	case e.Status == http.StatusForbidden:
		kind, remedy = fault.Usage, "give the credential from "+c.source+" the right to do this (publishing writes to pull requests)"
	default:
		kind, remedy = fault.Usage, "check the name and number, and that the credential from "+c.source+" can see the repository"
	}
	e.text = fmt.Sprintf("%s answered %d (%s); %s", c.Host, e.Status, cmp.Or(said, http.StatusText(e.Status)), remedy)
	return kind.Errorf("%w", e)
}

// askedWait returns how long the headers ask us to wait, or 0.
func askedWait(h http.Header) time.Duration {
	until, err := http.ParseTime(h.Get("Retry-After"))
	if seconds, invalid := strconv.ParseUint(h.Get("Retry-After"), 10, 32); invalid == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	if reset, invalid := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64); err != nil && invalid == nil && h.Get("X-RateLimit-Remaining") == "0" {
		until, err = time.Unix(reset, 0), nil
	}
	if err != nil {
		return 0
	}
	return max(time.Until(until).Truncate(time.Second), 0) + time.Second
}

// plain drops the URL that net/http puts before an error. It adds nothing, and may hold a one-time code.
func plain(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
