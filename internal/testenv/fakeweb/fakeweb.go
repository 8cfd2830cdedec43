// Package fakeweb plays any number of http:// sites behind one HTTP proxy on loopback.
// It forwards nothing: an unknown site, like any https:// one, gets the 502 of a proxy that cannot reach it.
package fakeweb

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Web is the proxy. Its pages may be changed while it serves.
type Web struct {
	// URL is the address of the proxy.
	URL string

	t        testing.TB
	mu       sync.Mutex
	pages    map[string]http.Handler
	requests []Request
}

// Request is one request that the proxy received.
type Request struct {
	URL    string
	Header http.Header
}

// New starts a web with no sites, which ends with the test.
func New(t testing.TB) *Web {
	web := &Web{t: t, pages: map[string]http.Handler{}}
	server := httptest.NewServer(http.HandlerFunc(web.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	web.URL = server.URL
	return web
}

// Handle sets or replaces what a URL answers. A URL without a query also answers for every query.
func (w *Web) Handle(rawURL string, handler http.Handler) {
	u, err := url.Parse(rawURL)
	require.NoError(w.t, err)
	require.Equal(w.t, "http", u.Scheme, "the fake web has http:// sites only")
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pages[u.Host+u.RequestURI()] = handler
}

// Page makes a URL answer with HTML.
func (w *Web) Page(rawURL, html string) { w.Handle(rawURL, HTML(html)) }

// Redirect makes a URL answer with a 302.
func (w *Web) Redirect(from, to string) { w.Handle(from, Found(to)) }

// Requests returns all requests so far, oldest first.
func (w *Web) Requests() []Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

func (w *Web) serve(out http.ResponseWriter, r *http.Request) {
	page := r.URL.Host + r.URL.RequestURI()
	withoutQuery, _, _ := strings.Cut(page, "?")
	w.mu.Lock()
	w.requests = append(w.requests, Request{URL: r.RequestURI, Header: r.Header.Clone()})
	handler, known := w.pages[page]
	if !known {
		handler, known = w.pages[withoutQuery]
	}
	w.mu.Unlock()
	if !known {
		http.Error(out, "no such site", http.StatusBadGateway)
		return
	}
	handler.ServeHTTP(out, r)
}

// HTML answers with a page.
func HTML(html string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html)
	})
}

// Found answers with a 302 whose Location is spelt exactly as given.
func Found(location string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusFound)
	})
}

// ByDevice answers phones differently from other browsers.
func ByDevice(desktop, phone http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent(), "Mobile") {
			phone.ServeHTTP(w, r)
		} else {
			desktop.ServeHTTP(w, r)
		}
	})
}
