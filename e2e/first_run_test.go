package e2e_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

var (
	shownKey  = regexp.MustCompile(`lw_[\w-]+`)
	shownCurl = regexp.MustCompile(`(?m)^\s*(curl (?:.*\\\n)*.*)$`)
)

func TestANewcomersFirstRun(t *testing.T) {
	t.Parallel()
	deployment := harness.Private(t, feedOf(t, "https://files.example/invoice.exe", "phish.example"))
	process := deployment.Serve()
	key := shownKey.FindString(process.Stdout())
	require.NotEmpty(t, key, process.Stdout())
	require.NotContains(t, process.Stdout(), "basic checks only")
	admin, visitor := process.Client(key), process.Client("")

	link := runShownCurl(t, process.Stdout())
	require.Equal(t, process.URL+"/"+link.Code, link.ShortURL)
	requireRedirect(t, process, link)

	for _, listed := range []string{"https://files.example/invoice.exe", "https://login.phish.example/bank"} {
		code := admin.Create(harness.Draft{LongURL: listed}).Code
		harness.Await(t, "the listed link to be refused", func() bool {
			answer := visitor.Visit(code)
			require.Contains(t, []int{http.StatusAccepted, http.StatusForbidden}, answer.Status)
			require.Empty(t, answer.Header.Get("Location"))
			require.NotContains(t, answer.Body, listed)
			return answer.Status == http.StatusForbidden
		})
		require.Equal(t, "disabled", admin.Get(code).Status)
	}

	// A command shares the servers of the running process, and leaves them running.
	member := process.Client(deployment.Account("member"))
	requireRedirect(t, process, member.CreateActive("https://files.example/manual.pdf"))

	servers := serverPIDs(t, deployment)
	process.Stop()
	for _, pid := range servers {
		require.False(t, isRunning(pid), "a server outlived Linkward")
	}
	require.NotContains(t, process.Stderr(), key)

	process = deployment.Serve()
	require.NotContains(t, process.Stdout()+process.Stderr(), "lw_", "the key is shown only once")
	requireRedirect(t, process, link)
	harness.Await(t, "the clicks from before and after the restart", func() bool {
		return process.Client(key).Get(link.Code).ClickCount == 2
	})
}

func TestPrivateServersRecoverFromKill9(t *testing.T) {
	t.Parallel()
	deployment := harness.Private(t)
	key := deployment.Account("member")
	process := deployment.Serve()
	require.Contains(t, process.Stdout(), "basic checks only")
	links := []harness.Link{process.Client(key).CreateActive("https://example.com/first")}

	// The restart does not wait for the old servers to be gone.
	process.Kill()
	process = deployment.Serve()
	links = append(links, process.Client(key).CreateActive("https://example.com/second"))

	require.NoError(t, syscall.Kill(serverPIDs(t, deployment)[0], syscall.SIGKILL))
	require.NotZero(t, process.Wait())
	require.Contains(t, process.Stderr(), "the private PostgreSQL stopped")

	process = deployment.Serve()
	for _, link := range links {
		requireRedirect(t, process, link)
	}

	if runtime.GOOS == "linux" {
		servers := serverPIDs(t, deployment)
		process.Kill()
		harness.Await(t, "the servers to follow", func() bool { return !isRunning(servers[0]) && !isRunning(servers[1]) })
	}
}

func runShownCurl(t *testing.T, banner string) (link harness.Link) {
	t.Helper()
	line := shownCurl.FindStringSubmatch(banner)
	require.NotNil(t, line, banner)
	shell := exec.CommandContext(t.Context(), "sh", "-c", line[1])
	shell.Env = []string{"PATH=" + os.Getenv("PATH")} // no proxy, no .curlrc
	output, err := shell.Output()
	require.NoError(t, err, line[1])
	require.NoError(t, json.Unmarshal(output, &link), string(output))
	require.NotEmpty(t, link.Code, string(output))
	return link
}

// serverPIDs returns the process ids of the private PostgreSQL and Redis, in that order.
func serverPIDs(t *testing.T, deployment *harness.Deployment) (pids []int) {
	t.Helper()
	for _, name := range []string{"postgres/data/postmaster.pid", "redis/redis.pid"} {
		text, err := os.ReadFile(filepath.Join(deployment.DataDir, name))
		require.NoError(t, err)
		pid, err := strconv.Atoi(strings.Fields(string(text))[0])
		require.NoError(t, err)
		require.True(t, isRunning(pid))
		pids = append(pids, pid)
	}
	return pids
}

// isRunning does not count a zombie, which lingers in a container that has no init.
func isRunning(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}
