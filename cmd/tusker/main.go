// Command tusker runs PHP programs. It takes the options of php.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/tusker-php/tusker/internal/cli"
	"github.com/tusker-php/tusker/internal/system"
)

func main() {
	system.ClaimTitle()
	signal.Ignore(syscall.SIGPIPE) // a script sees a closed pipe as a failed write
	paceCollector(len(os.Args) > 1 && os.Args[1] == "serve")
	preferHugePages()
	stop := startProfile()
	status := cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}
