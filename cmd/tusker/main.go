// Command tusker runs PHP programs.
package main

import (
	"os"

	"github.com/tusker-php/tusker/internal/ext"
	"github.com/tusker-php/tusker/internal/vm"
)

func main() {
	path := os.Args[len(os.Args)-1]
	source, _ := os.ReadFile(path)
	engine := &vm.Engine{Extensions: ext.All}
	os.Exit(engine.New(vm.Config{Stdout: os.Stdout}).RunScript(path, string(source)))
}
