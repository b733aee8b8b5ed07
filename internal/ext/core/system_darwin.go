package core

const osName, osFamily, lineEnd = "Darwin", "Darwin", "\n"
