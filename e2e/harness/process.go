package harness

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var listening = regexp.MustCompile(`listening on (http://\S+)\n`)

// Process is a running `linkward serve`.
type Process struct {
	// URL is the origin that it answers on.
	URL string

	t       testing.TB
	cmd     *exec.Cmd
	outputs string
	exited  chan struct{}
	awaited bool
}

// Serve starts a process with these further settings, and waits until it is ready.
// When the test ends it is stopped, and must exit cleanly.
func (d *Deployment) Serve(settings ...string) *Process {
	d.t.Helper()
	p := &Process{t: d.t, outputs: d.t.TempDir(), exited: make(chan struct{})}
	p.cmd = d.command(context.WithoutCancel(d.t.Context()), settings, "serve")
	p.cmd.Stdout, p.cmd.Stderr = p.create("stdout"), p.create("stderr")
	require.NoError(d.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // Wait reports the exit code
		close(p.exited)
	}()
	d.t.Cleanup(p.finish)

	Await(d.t, "the process to be ready", func() bool {
		require.False(d.t, p.hasExited(), "it exited while starting")
		match := listening.FindStringSubmatch(p.Stdout())
		if match == nil {
			return false
		}
		p.URL = match[1]
		answer, err := p.Client("").Try(http.MethodGet, "/readyz", nil)
		return err == nil && answer.Status == http.StatusOK
	})
	return p
}

// Stdout returns what the process has printed so far.
func (p *Process) Stdout() string { return p.read("stdout") }

// Stderr returns what the process has logged so far.
func (p *Process) Stderr() string { return p.read("stderr") }

// Stop asks the process to end, and requires a clean exit.
func (p *Process) Stop() {
	p.t.Helper()
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // if it has exited, its code says why
	require.Zero(p.t, p.Wait(), "exit code")
}

// Kill is kill -9.
func (p *Process) Kill() {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Kill())
	p.Wait()
}

// Freeze suspends the process: its connections stay open, and nothing answers.
func (p *Process) Freeze() { require.NoError(p.t, p.cmd.Process.Signal(syscall.SIGSTOP)) }

// Thaw undoes Freeze.
func (p *Process) Thaw() { require.NoError(p.t, p.cmd.Process.Signal(syscall.SIGCONT)) }

// Wait waits for the process to exit, and returns its exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	p.awaited = true
	Await(p.t, "the process to exit", p.hasExited)
	return p.cmd.ProcessState.ExitCode()
}

func (p *Process) finish() {
	defer func() {
		_ = p.cmd.Process.Kill() // it lives only if Stop failed
		if p.t.Failed() {
			log := p.Stderr()
			p.t.Logf("the log of %s ends:\n%s", p.URL, log[max(0, len(log)-8<<10):])
		}
	}()
	if !p.awaited {
		p.Stop()
	}
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *Process) create(name string) *os.File {
	file, err := os.Create(filepath.Join(p.outputs, name))
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = file.Close() })
	return file
}

func (p *Process) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.outputs, name))
	require.NoError(p.t, err)
	return string(text)
}

// Await polls until done. Unlike testify's Eventually it stays on the test's goroutine, so done may use require.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}
