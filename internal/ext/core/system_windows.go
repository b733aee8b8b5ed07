package core

const osName, osFamily, lineEnd = "WINNT", "Windows", "\r\n"
