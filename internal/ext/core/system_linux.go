package core

const osName, osFamily, lineEnd = "Linux", "Linux", "\n"
