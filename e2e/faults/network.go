package faults

import (
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
)

const anyPort = "127.0.0.1:0"

// valve is a toxic that stays in place and is switched. Adding and removing toxics can deadlock
// toxiproxy while connections are breaking, as they are here.
type valve struct {
	// shut holds data back until it is cleared, as TCP does across a partition.
	shut atomic.Bool
	// breakEvery, unless 0, ends the connection in place of every so-manyth piece of data.
	breakEvery, passed atomic.Int64
}

// Pipe implements toxics.Toxic.
func (v *valve) Pipe(stub *toxics.ToxicStub) {
	for chunk := range stub.Input {
		for v.shut.Load() {
			time.Sleep(10 * time.Millisecond)
		}
		if n := v.breakEvery.Load(); n > 0 && v.passed.Add(1)%n == 0 {
			stub.Close()
		}
		if !stub.Closed() {
			stub.Output <- chunk
		}
	}
	stub.Close()
}

// route is one process's way to one server.
type route struct {
	address           string
	requests, replies *valve
}

func newRoute(t *testing.T, upstream string) *route {
	toxics.Register("valve", new(valve))
	proxy := toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), upstream, anyPort, upstream)
	add := func(stream string) *valve {
		added, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type":"valve","stream":"` + stream + `"}`))
		require.NoError(t, err)
		v, ok := added.Toxic.(*valve)
		require.True(t, ok)
		return v
	}
	r := &route{requests: add("upstream"), replies: add("downstream")}
	require.NoError(t, proxy.Start())
	t.Cleanup(proxy.Stop)
	r.address = proxy.Listen
	return r
}

func (r *route) partition(on bool) {
	r.requests.shut.Store(on)
	r.replies.shut.Store(on)
}

// bridge gives a server a loopback address that lasts: toxiproxy reaches no Unix socket, and follows no failover.
func bridge(t *testing.T, dial func() (net.Conn, error)) (address string) {
	listener, err := net.Listen("tcp", anyPort)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, dial)
		}
	}()
	return listener.Addr().String()
}

// relay ignores errors: each reaches the caller as a closed connection.
func relay(client net.Conn, dial func() (net.Conn, error)) {
	defer client.Close()
	server, err := dial()
	if err != nil {
		return
	}
	var copying sync.WaitGroup
	for _, ends := range [][2]net.Conn{{client, server}, {server, client}} {
		copying.Go(func() {
			_, _ = io.Copy(ends[0], ends[1])
			_ = ends[0].Close()
		})
	}
	copying.Wait()
}
