//go:build !linux && !darwin && !windows

package core

const osName, osFamily, lineEnd = "Unknown", "Unknown", "\n"
