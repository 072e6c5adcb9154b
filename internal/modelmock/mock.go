// Package modelmock is a stand-in model server for tests. It speaks Anthropic Messages, OpenAI Responses,
// OpenAI Chat and Gemini, streaming or not, under any base path, and answers as a Go function tells it to.
package modelmock

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Mock is the server's http.Handler.
type Mock struct {
	script Script

	mu   sync.Mutex
	seen []Request
}

// New returns a handler that answers by script.
func New(script Script) *Mock { return &Mock{script: script} }

// Server is a Mock that listens on loopback.
type Server struct {
	*Mock
	URL string // http://127.0.0.1:PORT; clients of the OpenAI APIs add /v1
}

// Start serves script until t ends.
func Start(t interface{ Cleanup(func()) }, script Script) *Server {
	mock := New(script)
	server := httptest.NewServer(mock)
	t.Cleanup(func() {
		server.CloseClientConnections() // releases replies that hang
		server.Close()
	})
	return &Server{Mock: mock, URL: server.URL}
}

// Requests returns the requests for a model's answer so far, oldest first.
func (m *Mock) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.seen)
}

func (m *Mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api := apiAt(r.URL.Path)
	if api == "" || r.Method != http.MethodPost {
		serveSide(w, r)
		return
	}
	req, err := parse(api, r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	m.seen = append(m.seen, req)
	id := fmt.Sprint(len(m.seen))
	m.mu.Unlock()

	switch reply := m.script(req); {
	case reply.Hang:
		<-r.Context().Done()
	case reply.Garbage:
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<html>\x00\xff Welcome to the guest network</html>")
	case reply.Status != 0 || reply.Code != "":
		writeError(w, api, reply)
	default:
		newTurn(id, req, reply).write(w, req)
	}
}

// serveSide answers what clients ask on the side. None of it reaches the script.
func serveSide(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case r.Header.Get("Upgrade") != "":
		w.WriteHeader(http.StatusUpgradeRequired) // makes codex fall back from a WebSocket to POST
	case strings.HasSuffix(path, "/count_tokens"), strings.HasSuffix(path, ":countTokens"):
		tokens := cmp.Or(max(r.ContentLength, 0)/4, 1)
		writeJSON(w, http.StatusOK, object{"input_tokens": tokens, "totalTokens": tokens})
	case strings.HasSuffix(path, "/models"):
		writeJSON(w, http.StatusOK, object{"object": "list", "data": list{}, "models": list{}})
	default:
		writeJSON(w, http.StatusNotFound, object{})
	}
}
