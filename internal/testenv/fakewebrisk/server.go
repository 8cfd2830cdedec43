// Package fakewebrisk is a server on loopback that speaks Web Risk's uris:search.
package fakewebrisk

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Key is the only API key that the server accepts.
const Key = "fake-webrisk-key"

type listing struct {
	threatType string
	lifetime   time.Duration
}

// Server matches URLs exactly as they were listed.
type Server struct {
	URL string

	mu       sync.Mutex
	listings map[string]listing
	searched []string
	fault    http.HandlerFunc
}

// Start returns a server that lists nothing, and stops with the test.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{listings: map[string]listing{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// List makes a URL match, with an expireTime that lies the given time after each answer.
func (s *Server) List(url, threatType string, lifetime time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listings[url] = listing{threatType: threatType, lifetime: lifetime}
}

// Fail has the handler answer in the server's place. Nil ends the fault.
func (s *Server) Fail(fault http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Searched returns the uri of every request so far.
func (s *Server) Searched() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searched)
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	query := req.URL.Query()
	s.mu.Lock()
	s.searched = append(s.searched, query.Get("uri"))
	fault := s.fault
	match, listed := s.listings[query.Get("uri")]
	s.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	switch {
	case fault != nil:
		fault(w, req)
	case req.Method != http.MethodGet || req.URL.Path != "/v1/uris:search":
		w.WriteHeader(http.StatusNotFound)
	case req.Header.Get("X-Goog-Api-Key") != Key:
		w.WriteHeader(http.StatusForbidden)
	case len(query) != 2 || len(query["uri"]) != 1 || !query.Has("threatTypes"):
		w.WriteHeader(http.StatusBadRequest)
	case listed && slices.Contains(query["threatTypes"], match.threatType):
		expires := time.Now().Add(match.lifetime).UTC().Format(time.RFC3339Nano)
		_, _ = fmt.Fprintf(w, `{"threat": {"threatTypes": [%q], "expireTime": %q}}`, match.threatType, expires)
	default:
		_, _ = fmt.Fprintln(w, "{}")
	}
}
