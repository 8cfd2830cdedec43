//go:build !linux

package clickhousetest

import "os/exec"

func endWithTests(*exec.Cmd) {}
