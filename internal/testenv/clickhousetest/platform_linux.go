package clickhousetest

import (
	"os/exec"
	"syscall"
)

// endWithTests covers a test binary that dies without its clean-ups, as on a timeout.
func endWithTests(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
