//go:build profile

package main

import (
	"log"
	"os"
	"runtime/pprof"
)

// startProfile writes a CPU profile of tusker itself to the file that
// TUSKER_CPUPROFILE names.
func startProfile() (stop func()) {
	path := os.Getenv("TUSKER_CPUPROFILE")
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	return pprof.StopCPUProfile
}
