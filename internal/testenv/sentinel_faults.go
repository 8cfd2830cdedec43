package testenv

import (
	"context"
	"net"
	"syscall"

	"github.com/stretchr/testify/require"
)

// DialMaster connects to the server that the sentinel now names. Any goroutine may call it.
func (g *SentinelGroup) DialMaster() (net.Conn, error) {
	master, _ := g.roles()
	return new(net.Dialer).DialContext(context.Background(), "tcp", master.address())
}

// Kill is kill -9 for both servers, so that there is none to promote.
func (g *SentinelGroup) Kill() (restart func()) {
	for _, server := range g.servers {
		server.kill()
	}
	return func() {
		master, replica := g.roles()
		master.start(replicating())
		replica.follow(master)
	}
}

// Freeze suspends both servers: connections stay open, and nothing answers.
func (g *SentinelGroup) Freeze() (thaw func()) {
	signal := func(signal syscall.Signal) {
		for _, server := range g.servers {
			require.NoError(server.t, server.process.Signal(signal))
		}
	}
	signal(syscall.SIGSTOP)
	return func() { signal(syscall.SIGCONT) }
}

// Wipe makes the master forget its keys and scripts.
func (g *SentinelGroup) Wipe() {
	ctx := context.Background()
	g.watcher.await("name a master that can be wiped", func() bool {
		master, _ := g.roles()
		return master.client.FlushAll(ctx).Err() == nil && master.client.ScriptFlush(ctx).Err() == nil
	})
}

func (g *SentinelGroup) roles() (master, replica *redisNode) {
	if g.MasterPort() == g.servers[1].port {
		return g.servers[1], g.servers[0]
	}
	return g.servers[0], g.servers[1]
}
