package api

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"gitreview/backends"
)

const (
	maxErrorBody = 64 << 10
	// maxBody bounds a stream that never ends. Events wrap each token in a few hundred bytes.
	maxBody = 32 * backends.MaxAnswer
)

// newClient returns a client that follows no redirect to another server, which would get the code and perhaps the key.
func newClient(local bool) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if local {
		transport.Proxy = nil
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if first := via[0]; next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 3 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// exchange is one HTTP request and its response.
type exchange struct {
	*backend
	trace io.Writer
	whole []byte // the body, if it was one JSON document and not a stream
}

// intercept is middleware for both SDKs. It traces the body, turns an error of any shape into a *rejection,
// and sets aside a body that is plain JSON. The SDK sees a stream of events, or an empty one.
func (x *exchange) intercept(req *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	req.URL.RawQuery = x.base.RawQuery // such as Azure's api-version, which the SDKs drop
	res, err := next(req)
	if err != nil {
		return nil, err
	}
	source := &tracedBody{ReadCloser: http.MaxBytesReader(nil, res.Body, maxBody), trace: x.trace, key: x.Key}
	body := bufio.NewReader(source)
	if res.StatusCode >= http.StatusMultipleChoices {
		defer source.Close()
		data, _ := io.ReadAll(io.LimitReader(body, maxErrorBody)) // the status is enough where the body breaks off
		return nil, x.reject(res.StatusCode, res.Header, data)
	}
	if startsAsJSON(body) {
		defer source.Close()
		if x.whole, err = io.ReadAll(body); err != nil {
			return nil, err
		}
		if !gjson.ValidBytes(x.whole) {
			return nil, io.ErrUnexpectedEOF
		}
		res.Body = http.NoBody
		return res, x.errorIn(gjson.ParseBytes(x.whole))
	}
	// Some servers leave out the blank line that ends the last event.
	res.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(body, strings.NewReader("\n\n")), source}
	return res, nil
}

// startsAsJSON goes by the body, since servers that ignore "stream" are as careless with Content-Type.
func startsAsJSON(body *bufio.Reader) bool {
	for {
		switch r, _, err := body.ReadRune(); {
		case err != nil:
			return false
		case !strings.ContainsRune(" \t\r\n\ufeff", r):
			_ = body.UnreadRune()
			return r == '{' || r == '['
		}
	}
}

// broken types an error that an SDK or a stream returned.
func (x *exchange) broken(err error) error {
	if r, ok := errors.AsType[*rejection](err); ok {
		return r
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok || errors.Is(err, bufio.ErrTooLong) {
		return errOversize()
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // without the URL, which may hold a password
	}
	cause := x.quote(err.Error())
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return backends.Unavailable.Failf("%s: %s; check base_url and the trusted certificates", x.base.Host, cause)
	}
	return backends.Transient.Failf("no whole reply from %s: %s", x.base.Host, cause)
}

// Local servers take placeholder keys such as "none". Masking those would garble the text around them.
const (
	maskableKey     = 4  // bytes: shorter keys stay even in a trace
	unmistakableKey = 16 // bytes: shorter keys stay in an answer
)

func maskKey(text, key string) string {
	if len(key) < maskableKey {
		return text
	}
	return strings.NewReplacer(key, "[key]", strings.ReplaceAll(key, "/", `\/`), "[key]").Replace(text)
}

// tracedBody copies what is read to a trace, with the key masked. A trace that fails does not fail the read.
type tracedBody struct {
	io.ReadCloser
	trace io.Writer
	key   string
	held  []byte // may be the start of a key whose rest has yet to arrive
}

func (t *tracedBody) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	if t.trace != nil && n > 0 {
		text := []byte(maskKey(string(t.held)+string(p[:n]), t.key))
		hold := min(len(text), len(t.key))
		for hold > 0 && !bytes.HasSuffix(text, []byte(t.key[:hold])) {
			hold--
		}
		t.held = text[len(text)-hold:]
		_, _ = t.trace.Write(text[:len(text)-hold])
	}
	return n, err
}

func (t *tracedBody) Close() error {
	if len(t.held) > 0 {
		_, _ = t.trace.Write(t.held)
		t.held = nil
	}
	return t.ReadCloser.Close()
}
