package faults

import (
	"math/rand/v2"
	"syscall"
	"time"
)

const (
	// A fault outlasts the second within which a revocation must hold.
	shortestFault = 1300 * time.Millisecond
	rest          = 400 * time.Millisecond
)

// fault breaks something, and returns how to mend it.
type fault struct {
	name   string
	inject func() (heal func())
}

// nemesis breaks a cluster. It runs on the test's goroutine.
type nemesis struct {
	cluster *cluster
	record  *recorder
	random  *rand.Rand
}

// run deals out every kind of fault, each to a server together with one to a process, and deals again
// until the duration is over. Later deals hold their faults for longer, past the product's timeouts.
func (n *nemesis) run(duration time.Duration) {
	end := time.Now().Add(duration)
	for deal := 0; ; deal++ {
		servers, processes := n.shuffled(n.serverFaults()), n.shuffled(n.processFaults())
		for i, f := range processes {
			if deal > 0 && time.Now().After(end) {
				return
			}
			// The process is mended last, since it needs the servers to start.
			together := []fault{f}
			if i < len(servers) {
				together = append(together, servers[i])
			}
			n.hold(together, shortestFault+time.Duration(min(deal, 1)*n.random.IntN(5000))*time.Millisecond)
			time.Sleep(rest + time.Duration(min(deal, 1)*n.random.IntN(3000))*time.Millisecond)
		}
	}
}

// hold mends in reverse order, even if the test fails.
func (n *nemesis) hold(faults []fault, while time.Duration) {
	for _, f := range faults {
		start := n.record.now()
		heal := f.inject()
		defer func() {
			heal()
			n.record.add(func(h *History) { h.Faults = append(h.Faults, Fault{n.record.since(start), f.name}) })
		}()
	}
	time.Sleep(while)
}

func (n *nemesis) shuffled(faults []fault) []fault {
	n.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func (n *nemesis) serverFaults() []fault {
	c := n.cluster
	return []fault{
		{"kill PostgreSQL", func() func() { c.database.kill(); return c.database.start }},
		{"freeze PostgreSQL", func() func() {
			signal := c.database.freeze()
			return func() { signal(syscall.SIGCONT) }
		}},
		// Only some, so that transactions get as far as their commit.
		{"lose PostgreSQL's replies", func() func() { return n.loseReplies(12, func(n *node) *route { return n.toDatabase }) }},
		{"kill Redis", c.redis.Kill},
		{"freeze Redis", c.redis.Freeze},
		// A batch of clicks that arrived is then sent again.
		{"lose Redis's replies", func() func() { return n.loseReplies(1, func(n *node) *route { return n.toRedis }) }},
		{"wipe Redis", func() func() { c.redis.Wipe(); return func() {} }},
		{"fail Redis over", func() func() { c.redis.Failover(); return func() {} }},
	}
}

func (n *nemesis) loseReplies(oneIn int64, routeOf func(*node) *route) (heal func()) {
	set := func(oneIn int64) {
		for _, each := range n.cluster.nodes() {
			routeOf(each).replies.breakEvery.Store(oneIn)
		}
	}
	set(oneIn)
	return func() { set(0) }
}

func (n *nemesis) processFaults() (faults []fault) {
	for _, role := range [][]*node{{n.cluster.api}, n.cluster.redirectors, n.cluster.workers} {
		pick := func() *node { return role[n.random.IntN(len(role))] }
		faults = append(faults, kill(pick()), n.freeze(pick()), partition(pick()))
	}
	return faults
}

func kill(victim *node) fault {
	return fault{"kill " + victim.name, func() func() { victim.kill(); return victim.start }}
}

func (n *nemesis) freeze(victim *node) fault {
	return fault{"freeze " + victim.name, func() func() {
		start := n.record.now()
		victim.process.Freeze()
		return func() {
			victim.process.Thaw()
			n.record.add(func(h *History) { h.Freezes = append(h.Freezes, Period{n.record.since(start), victim.name}) })
		}
	}}
}

func partition(victim *node) fault {
	set := func(on bool) {
		victim.toDatabase.partition(on)
		victim.toRedis.partition(on)
	}
	return fault{"partition " + victim.name, func() func() {
		set(true)
		return func() { set(false) }
	}}
}
