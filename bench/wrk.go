package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"
)

//go:embed skewed.lua
var skewedScript []byte

// load is wrk asking for a skewed choice of codes.
type load struct {
	scriptPath, codesPath string
	connections           int
}

// loadResult is what one run of wrk saw.
type loadResult struct {
	Answers         int64 `json:"answers"`
	Bytes           int64 `json:"bytes"`
	Microseconds    int64 `json:"microseconds"`
	P99Microseconds int64 `json:"p99_microseconds"`
	// ErrorAnswers have a status of 400 or more.
	ErrorAnswers int64 `json:"error_answers"`
	SocketErrors int64 `json:"socket_errors"`
}

func (r *rig) newLoad(links []seeded, connections int) (load, error) {
	l := load{scriptPath: filepath.Join(r.dir, "skewed.lua"), codesPath: filepath.Join(r.dir, "codes.txt"), connections: connections}
	var codes bytes.Buffer
	for _, s := range links {
		codes.WriteString(s.code + "\n")
	}
	return l, errors.Join(os.WriteFile(l.scriptPath, skewedScript, 0o600), os.WriteFile(l.codesPath, codes.Bytes(), 0o600))
}

// run loads a server. Runs with the same seed ask for the same codes.
func (l load) run(ctx context.Context, server *process, duration time.Duration, seed int) (loadResult, error) {
	threads := min(max(runtime.NumCPU()/4, 1), l.connections)
	output, err := exec.CommandContext(ctx, "wrk",
		"--threads", strconv.Itoa(threads), "--connections", strconv.Itoa(l.connections),
		"--duration", strconv.Itoa(int(duration.Seconds())), "--timeout", "10", "--script", l.scriptPath,
		"http://"+server.address, "--", l.codesPath, strconv.Itoa(seed),
	).CombinedOutput()
	if err != nil {
		return loadResult{}, fmt.Errorf("run wrk: %w\n%s", err, output)
	}
	var result loadResult
	_, line, _ := bytes.Cut(output, []byte("\nresult "))
	if err := json.Unmarshal(line, &result); err != nil {
		return loadResult{}, fmt.Errorf("read the result of wrk: %w\n%s", err, output)
	}
	return result, nil
}

func (r loadResult) perSecond() float64 { return float64(r.Answers) / float64(r.Microseconds) * 1e6 }

func (r loadResult) p99Milliseconds() float64 { return float64(r.P99Microseconds) / 1e3 }

// checkAllRedirects fails unless every answer was the server's 302, which is known by its size. By
// itself wrk would pass a 200 or a 202, the pages of warned and pending links.
func (r loadResult) checkAllRedirects(redirectBytes int64) error {
	switch {
	case r.Answers == 0:
		return errors.New("no request was answered")
	case r.ErrorAnswers > 0 || r.SocketErrors > 0:
		return fmt.Errorf("%d answers were errors, and %d requests got none", r.ErrorAnswers, r.SocketErrors)
	case r.Bytes != r.Answers*redirectBytes:
		return fmt.Errorf("not every answer was a 302: %d answers of %d bytes do not make %d", r.Answers, redirectBytes, r.Bytes)
	}
	return nil
}
