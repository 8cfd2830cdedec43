// Package googleapi makes keyed requests to Google's threat services, and fails fast while one is unwell.
package googleapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// SearchTimeout ends before a check's own time does, so that a slow server is told from a caller who left.
const SearchTimeout = 4 * time.Second

// ErrBadRequest marks a refusal that may concern only the one request.
var ErrBadRequest = errors.New("the request or the key is wrong")

// ErrForbidden marks a refusal of the key.
var ErrForbidden = errors.New("check the key, and that its project has the API enabled")

// ErrQuota marks a refusal that passes with time.
var ErrQuota = errors.New("the key's quota is used up")

// Client talks to one service. None of its errors holds the key, a URL or a body.
type Client struct {
	origin, key string
	http        *http.Client
}

// NewClient returns a client of the service at origin.
func NewClient(origin, key string) (*Client, error) {
	parsed, err := url.Parse(origin)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" ||
		parsed.User != nil || strings.ContainsAny(origin, "?#") {
		return nil, errors.New("give an http or https origin, without a key or a query")
	}
	return &Client{origin: strings.TrimRight(origin, "/"), key: strings.TrimSpace(key), http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: MaxSearches, IdleConnTimeout: time.Minute,
			TLSHandshakeTimeout: SearchTimeout,
			// Without pings, a dead HTTP/2 connection would take every later request with it.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: SearchTimeout},
		},
		// Go would pass the key's header on to the next host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Request is one GET.
type Request struct {
	Path, Accept string
	Query        url.Values
	Timeout      time.Duration
	MaxBytes     int
}

// Get returns the body of a 200.
func (c *Client) Get(ctx context.Context, r Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.origin+r.Path, nil)
	if err != nil {
		return nil, c.unreached(err)
	}
	request.URL.RawQuery = r.Query.Encode()
	request.Header.Set("X-Goog-Api-Key", c.key)
	request.Header.Set("Accept", r.Accept)
	request.Header.Set("User-Agent", "Linkward")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreached(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(r.MaxBytes)+1))
	if err != nil {
		return nil, c.unreached(err)
	}
	if len(body) > r.MaxBytes {
		return nil, fmt.Errorf("the server's answer is larger than %d bytes", r.MaxBytes)
	}
	return body, nil
}

// unreached leaves out the request's URL, and the key, which Go quotes if it comes back in a malformed response.
func (c *Client) unreached(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the server did not answer in time")
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return errors.New("the request failed: " + strings.ReplaceAll(err.Error(), c.key, "[key]"))
}

func refusal(status int) error {
	switch status {
	case http.StatusTooManyRequests:
		return fmt.Errorf("the server answered %d: %w", status, ErrQuota)
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong, http.StatusRequestHeaderFieldsTooLarge:
		return fmt.Errorf("the server answered %d: %w", status, ErrBadRequest)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the server answered %d: %w", status, ErrForbidden)
	default:
		return fmt.Errorf("the server answered %d", status)
	}
}
