package e2e_test

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

func TestSlowClientsAreCutOff(t *testing.T) {
	t.Parallel()
	deployment := harness.Shared(t)
	process := deployment.Serve()
	key := deployment.Account("member")

	const head = "POST " + harness.LinksPath + " HTTP/1.1\r\nHost: linkward.test\r\nContent-Type: application/json\r\n"
	// What has arrived is a whole link, so storing it is the tempting mistake.
	const body = "Content-Length: 100\r\n\r\n" + `{"long_url":"https://example.com/"}`
	// All stall together, so the test waits out one timeout.
	stalledBody := stall(t, process, head+"Authorization: Bearer "+key+"\r\n"+body)
	stalledWithoutKey := stall(t, process, head+body)
	stalledVisit := stall(t, process, "GET /unknown HTTP/1.1\r\nHost: linkward.test\r\n"+body)
	stalledHeader := stall(t, process, head)

	timeout := harness.Expect[harness.Problem](t, http.StatusRequestTimeout, readAnswer(t, stalledBody))
	require.NotEmpty(t, timeout.Code)
	require.Contains(t, timeout.Detail, "body")
	require.Contains(t, []int{http.StatusUnauthorized, http.StatusRequestTimeout}, readAnswer(t, stalledWithoutKey).Status)
	require.Equal(t, http.StatusNotFound, readAnswer(t, stalledVisit).Status)

	// Before its header ends there is no request to answer.
	unanswered, err := io.ReadAll(stalledHeader)
	require.NoError(t, err, "the connection is closed")
	require.Empty(t, unanswered)

	require.Empty(t, process.Client(key).List().Items)
}

// stall sends the start of a request, and no more.
func stall(t *testing.T, process *harness.Process, start string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(process.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(harness.Patience)))
	_, err = io.WriteString(conn, start)
	require.NoError(t, err)
	return conn
}

func readAnswer(t *testing.T, conn net.Conn) harness.Answer {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return harness.Answer{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}
