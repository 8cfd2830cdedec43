package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	startTimeout = time.Minute
	stopTimeout  = 30 * time.Second
)

// process is a running HTTP server. Its log goes to our standard error.
type process struct {
	// address is its host and port.
	address string
	pid     int
	stop    func()
}

// serverCommand returns a command, and a function that ends it.
func serverCommand(ctx context.Context, binary string, arguments ...string) (command *exec.Cmd, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	command = exec.CommandContext(ctx, binary, arguments...)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = stopTimeout
	command.Stderr = os.Stderr
	// Settings in the caller's shell would change what is measured, and could name real feeds and services.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "LINKWARD_") })
	return command, func() {
		cancel()
		_ = command.Wait() // reports the signal that ended it
	}
}

// startProcess runs a server, and waits until it prints where it listens.
func startProcess(ctx context.Context, binary string, arguments ...string) (*process, error) {
	ctx, cancel := context.WithCancel(ctx)
	command, stopCommand := serverCommand(ctx, binary, arguments...)
	stop := func() {
		cancel()
		stopCommand()
	}
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	defer time.AfterFunc(startTimeout, cancel).Stop()
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, address, ok := strings.Cut(lines.Text(), "listening on http://"); ok {
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			return &process{address: address, pid: command.Process.Pid, stop: stop}, nil
		}
	}
	stop()
	return nil, errors.New("it never began to listen")
}
