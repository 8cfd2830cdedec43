package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	visitors     = 128
	visitTimeout = 30 * time.Second
)

// visitAll asks for each link once, and fails unless each answer is a 302 to its destination,
// or a 403 for a disabled link.
func visitAll(ctx context.Context, server *process, links []seeded) error {
	visits, ctx := errgroup.WithContext(ctx)
	for first := range min(visitors, len(links)) {
		// Dealt in turn, so that the links are visited roughly in order.
		var share []seeded
		for i := first; i < len(links); i += visitors {
			share = append(share, links[i])
		}
		visits.Go(func() error {
			_, err := visitInTurn(ctx, server, share)
			return err
		})
	}
	return visits.Wait()
}

// visitInTurn is visitAll on one connection. It returns the size of the last answer on the wire,
// which an http.Client would hide.
func visitInTurn(ctx context.Context, server *process, links []seeded) (answerBytes int64, err error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", server.address)
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.Close() }()

	var wire bytes.Buffer
	answers := bufio.NewReader(io.TeeReader(conn, &wire))
	for _, l := range links {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		wire.Reset()
		if err := visit(conn, answers, l); err != nil {
			return 0, fmt.Errorf("visit /%s: %w", l.code, err)
		}
	}
	return int64(wire.Len()), nil
}

func visit(conn net.Conn, answers *bufio.Reader, l seeded) error {
	if err := conn.SetDeadline(time.Now().Add(visitTimeout)); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(conn, "GET /%s HTTP/1.1\r\nHost: %s\r\n%s\r\n", l.code, conn.RemoteAddr(), l.headers); err != nil {
		return err
	}
	answer, err := http.ReadResponse(answers, nil)
	if err != nil {
		return err
	}
	if err := answer.Body.Close(); err != nil {
		return err
	}
	switch status := answer.StatusCode; {
	case l.unknown && status == http.StatusNotFound, (l.disabled || l.goingDown) && status == http.StatusForbidden:
		return nil
	case l.unknown:
		return fmt.Errorf("got %d, want 404", status)
	case l.disabled:
		return fmt.Errorf("got %d, want 403", status)
	}
	if location := answer.Header.Get("Location"); answer.StatusCode != http.StatusFound || location != l.destination {
		return fmt.Errorf("got %d to %q, want 302 to %q", answer.StatusCode, location, l.destination)
	}
	return nil
}
