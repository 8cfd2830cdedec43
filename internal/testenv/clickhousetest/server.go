// Package clickhousetest gives a test a real ClickHouse.
package clickhousetest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Password is that of the user "default".
const Password = "open-sesame"

// The time zone is an odd one, since no figure may depend on it.
const config = `<yandex>
	<logger><level>warning</level><console>1</console></logger>
	<listen_host>127.0.0.1</listen_host><http_port>%d</http_port>
	<path>%[2]s/data/</path><tmp_path>%[2]s/tmp/</tmp_path>
	<timezone>Asia/Kathmandu</timezone><mark_cache_size>16777216</mark_cache_size>
	<users_config>config.xml</users_config>
	<profiles><default/></profiles><quotas><default/></quotas>
	<users><default>
		<password>` + Password + `</password><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota>
	</default></users>
</yandex>`

// Server lasts as long as the test that started it.
type Server struct {
	// Kill ends it at once.
	Kill func()

	origin    string
	databases atomic.Int64
}

// Start runs a server on a loopback port.
func Start(t testing.TB) *Server {
	t.Helper()
	program, err := exec.LookPath("clickhouse-server")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/clickhouse-server")
	}
	require.NoError(t, err, "this test needs ClickHouse: sudo apt-get install clickhouse-server")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address, ok := listener.Addr().(*net.TCPAddr)
	require.True(t, ok)
	dir := t.TempDir()
	file := filepath.Join(dir, "config.xml")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, config, address.Port, dir), 0o600))
	require.NoError(t, listener.Close())

	var output strings.Builder
	cmd := exec.Command(program, "--config-file="+file)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.Env = append(os.Environ(), "CLICKHOUSE_WATCHDOG_ENABLE=0") // later releases would fork
	endWithTests(cmd)
	require.NoError(t, cmd.Start())
	s := &Server{origin: "http://default:" + Password + "@" + address.String()}
	s.Kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // both report only that it has ended
	t.Cleanup(s.Kill)

	for deadline := time.Now().Add(time.Minute); s.exec("SELECT 1") != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Kill()
			t.Fatalf("ClickHouse did not start:\n%s", output.String())
		}
	}
	return s
}

// DatabaseURL returns a new, empty database.
func (s *Server) DatabaseURL(t testing.TB) string {
	t.Helper()
	name := fmt.Sprintf("test_%d", s.databases.Add(1))
	require.NoError(t, s.exec("CREATE DATABASE "+name))
	return s.origin + "/" + name
}

func (s *Server) exec(statement string) error {
	response, err := http.Post(s.origin, "text/plain", strings.NewReader(statement))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, answer)
	}
	return err
}
