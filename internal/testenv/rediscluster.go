package testenv

import (
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

const (
	clusterNodes = 3
	clusterSlots = 16384
)

// RedisCluster is three masters that share the slots.
type RedisCluster struct {
	URL string
	// Nodes has a client for each master, which sees only that master's keys.
	Nodes []*redis.Client
}

// Cluster starts a Redis Cluster that lasts as long as the test.
func Cluster(t testing.TB) *RedisCluster {
	t.Helper()
	c := &RedisCluster{}
	var nodes []*redisNode
	var addresses []string
	for i := range clusterNodes {
		node := newRedisNode(t)
		node.start([]string{`save ""`, "cluster-enabled yes"})
		first, last := i*clusterSlots/clusterNodes, (i+1)*clusterSlots/clusterNodes-1
		require.NoError(t, node.client.ClusterAddSlotsRange(t.Context(), first, last).Err())
		for _, other := range nodes { // quicker than waiting for gossip
			require.NoError(t, node.client.ClusterMeet(t.Context(), loopback, other.port).Err())
		}
		nodes, addresses, c.Nodes = append(nodes, node), append(addresses, node.address()), append(c.Nodes, node.client)
	}
	for _, node := range nodes {
		node.await("join the cluster", func() bool {
			return strings.Contains(node.client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		})
	}
	c.URL = "redis+cluster://" + strings.Join(addresses, ",")
	return c
}
