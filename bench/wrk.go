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

//go:embed load.lua
var loadScript []byte

// load is wrk running one of the loads in load.lua.
type load struct {
	scriptPath, name, argument string
	connections                int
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

func (r *rig) scriptPath() string { return filepath.Join(r.dir, "load.lua") }

func (r *rig) newLoad(name, argument string, connections int) load {
	return load{scriptPath: r.scriptPath(), name: name, argument: argument, connections: connections}
}

// newVisits returns a load that chooses among the links' codes.
func (r *rig) newVisits(name string, links []seeded, connections int) (load, error) {
	var codes bytes.Buffer
	for _, s := range links {
		codes.WriteString(s.code + "\n")
	}
	path := filepath.Join(r.dir, "codes.txt")
	return r.newLoad(name, path, connections), os.WriteFile(path, codes.Bytes(), 0o600)
}

// run loads a server. Runs with the same seed ask for the same codes.
func (l load) run(ctx context.Context, server *process, duration time.Duration, seed int) (loadResult, error) {
	threads := min(max(runtime.NumCPU()/4, 1), l.connections)
	output, err := exec.CommandContext(ctx, "wrk",
		"--threads", strconv.Itoa(threads), "--connections", strconv.Itoa(l.connections),
		"--duration", strconv.Itoa(int(duration.Seconds())), "--timeout", "10", "--script", l.scriptPath,
		"http://"+server.address, "--", l.name, strconv.Itoa(seed), l.argument,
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
	if err := r.checkNoErrors(); err != nil {
		return err
	}
	if r.Bytes != r.Answers*redirectBytes {
		return fmt.Errorf("not every answer was a 302: %d answers of %d bytes do not make %d", r.Answers, redirectBytes, r.Bytes)
	}
	return nil
}

func (r loadResult) checkNoErrors() error {
	switch {
	case r.Answers == 0:
		return errors.New("no request was answered")
	case r.ErrorAnswers > 0 || r.SocketErrors > 0:
		return fmt.Errorf("%d answers were errors, and %d requests got none", r.ErrorAnswers, r.SocketErrors)
	}
	return nil
}

// checkAllNotFound tells the 404 from a 503 by its size. A page can arrive in parts, so each connection
// may have read some of one more.
func (r loadResult) checkAllNotFound(pageBytes int64, connections int) error {
	spare := r.Bytes - r.Answers*pageBytes
	if r.Answers == 0 || r.ErrorAnswers != r.Answers || r.SocketErrors > 0 || spare < 0 || spare > int64(connections)*pageBytes {
		return fmt.Errorf("not every guess got the 404 of %d bytes: %+v", pageBytes, r)
	}
	return nil
}
