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
	"sync/atomic"
	"time"
)

const (
	maxInFlight = 32
	// timeout is under a check's own deadline, so that a slow provider is told apart from a caller that left.
	timeout = 3 * time.Second
	backOff = 2 * time.Second
)

// errRefusedRequest is about one request. Were it to pause the rest, one odd URL could stall every link.
var errRefusedRequest = errors.New("the request or the key was refused")

// Client talks to one service. It is safe for concurrent use, and none of its errors holds the key or a URL.
type Client struct {
	baseURL, key string
	http         *http.Client
	slots        chan struct{}
	lastFault    atomic.Pointer[fault]
}

type fault struct {
	cause error
	at    time.Time
}

// Request is one GET.
type Request struct {
	Path     string
	Query    url.Values
	MaxBytes int64
	// Spend is called just before the request is sent, and stops it by failing.
	Spend func() error
	// Parse reads the body of a 200. Its error counts as a fault of the service.
	Parse func(body []byte) error
}

// NewClient returns a client of the service at baseURL.
func NewClient(baseURL, key string) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" || strings.ContainsAny(baseURL, "?#") {
		return nil, errors.New("must be an http or https URL without a query")
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: maxInFlight, IdleConnTimeout: time.Minute,
		TLSHandshakeTimeout: timeout,
		// Without pings, a dead HTTP/2 connection would take every later request with it.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: timeout},
	}
	// A redirect would carry the key to wherever it points.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		baseURL: strings.TrimSuffix(baseURL, "/"), key: strings.TrimSpace(key),
		http: &http.Client{Transport: transport, CheckRedirect: stay, Timeout: timeout}, slots: make(chan struct{}, maxInFlight),
	}, nil
}

// Get sends the request, unless the service has just failed.
func (c *Client) Get(ctx context.Context, request Request) error {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return fmt.Errorf("wait behind other requests: %w", ctx.Err())
	}
	if last := c.lastFault.Load(); last != nil && time.Since(last.at) < backOff {
		return fmt.Errorf("backing off: %w", last.cause)
	}
	if err := request.Spend(); err != nil {
		return err
	}
	err := c.exchange(ctx, request)
	if err != nil && ctx.Err() == nil && !errors.Is(err, errRefusedRequest) {
		c.lastFault.Store(&fault{cause: err, at: time.Now()})
	}
	return err
}

func (c *Client) exchange(ctx context.Context, request Request) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.baseURL+request.Path+"?"+request.Query.Encode(), nil)
	if err != nil {
		return c.scrub(err)
	}
	req.Header.Set("X-Goog-Api-Key", c.key)
	response, err := c.http.Do(req)
	if err != nil {
		return c.scrub(err)
	}
	defer func() { _ = response.Body.Close() }() // only read from
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong, http.StatusRequestHeaderFieldsTooLarge:
		return fmt.Errorf("%w with status %d", errRefusedRequest, response.StatusCode)
	default:
		return fmt.Errorf("answered with status %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, request.MaxBytes+1))
	if err != nil {
		return c.scrub(err)
	}
	if int64(len(body)) > request.MaxBytes {
		return fmt.Errorf("answered with over %d bytes", request.MaxBytes)
	}
	return request.Parse(body)
}

// scrub drops the URL, since other links' scans repeat the error, and the key, which a broken answer may echo.
func (c *Client) scrub(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return errors.New("no answer: " + strings.ReplaceAll(err.Error(), c.key, "[key]"))
}
