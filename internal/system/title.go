package system

import (
	"os"
	"runtime"
	"strings"
	"unsafe"
)

// commandLine is the memory that the system shows as the process's command.
var commandLine []byte

// ClaimTitle frees the memory of the command line for SetTitle. Only a main function may call it, before it reads os.Args.
func ClaimTitle() {
	if runtime.GOOS == "windows" || len(os.Args) == 0 || os.Args[0] == "" {
		return
	}
	start, size := unsafe.StringData(os.Args[0]), 0
	for i, arg := range os.Args { // they lie side by side, each with a NUL
		size, os.Args[i] = size+len(arg)+1, strings.Clone(arg)
	}
	commandLine = unsafe.Slice(start, size-1)
}

// OwnsProcess reports whether ClaimTitle has found that tusker is the program.
func OwnsProcess() bool { return commandLine != nil }

// SetTitle shows as much of a title as fits in the command line.
func SetTitle(title string) { clear(commandLine[copy(commandLine, title):]) }
