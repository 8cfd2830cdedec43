package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// Client calls one process. It follows no redirect, so no destination is ever fetched.
type Client struct {
	t      testing.TB
	origin string
	header http.Header
	http   *http.Client
}

// Answer is a response, read whole.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// Client returns a client that sends the key. With an empty key it is a visitor.
func (p *Process) Client(key string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	p.t.Cleanup(transport.CloseIdleConnections)
	client := &Client{t: p.t, origin: p.URL, header: http.Header{}, http: &http.Client{
		Transport:     transport,
		Timeout:       Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if key == "" {
		return client
	}
	return client.With("Authorization", "Bearer "+key)
}

// With returns a client that also sends the header.
func (c *Client) With(name, value string) *Client {
	changed := *c
	changed.header = c.header.Clone()
	changed.header.Set(name, value)
	return &changed
}

// Try sends a request with a JSON body, or none. It never fails the test, so any goroutine may call it.
func (c *Client) Try(method, path string, body []byte) (Answer, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.origin+path, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	request.Header = c.header.Clone()
	request.Host = c.header.Get("Host")
	if body != nil && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Answer{Status: response.StatusCode, Header: response.Header, Body: string(text)}, err
}

// Do is Try for a request that must be answered.
func (c *Client) Do(method, path string, body []byte) Answer {
	c.t.Helper()
	answer, err := c.Try(method, path, body)
	require.NoError(c.t, err)
	return answer
}

// JSON encodes a request's body.
func JSON[T any](t testing.TB, value T) []byte {
	t.Helper()
	body, err := json.Marshal(value)
	require.NoError(t, err)
	return body
}

// Expect requires the status, and decodes the answer's body.
func Expect[T any](t testing.TB, status int, answer Answer) T {
	t.Helper()
	require.Equal(t, status, answer.Status, answer.Body)
	var value T
	require.NoError(t, json.Unmarshal([]byte(answer.Body), &value), answer.Body)
	return value
}
