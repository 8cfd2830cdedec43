package main

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVersionNamesTheCommit(t *testing.T) {
	t.Parallel()
	info := &debug.BuildInfo{GoVersion: "go1.26.0", Main: debug.Module{Version: "v1.2.0"}, Settings: []debug.BuildSetting{
		{Key: "GOOS", Value: "darwin"}, {Key: "GOARCH", Value: "arm64"},
	}}
	assert.Contains(t, describeBuild(info), "commit unknown")

	info.Settings = append(info.Settings,
		debug.BuildSetting{Key: "vcs.revision", Value: "0a1b2c"}, debug.BuildSetting{Key: "vcs.time", Value: "2026-01-02T03:04:05Z"})
	assert.Equal(t, "linkward v1.2.0\ncommit 0a1b2c of 2026-01-02T03:04:05Z\ngo1.26.0 darwin/arm64\n", describeBuild(info))

	info.Settings = append(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"})
	assert.Contains(t, describeBuild(info), "with uncommitted changes")
}
