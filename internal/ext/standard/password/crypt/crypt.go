// Package crypt implements the password hashes of PHP's crypt(): DES, extended DES, MD5, bcrypt,
// SHA-256 and SHA-512.
package crypt

import (
	"crypto/sha256"
	"crypto/sha512"
	"strings"
)

const alphabet = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Crypt hashes a password by the scheme and salt that setting names, and reports false if it is
// malformed. Both end at a NUL byte. Slow schemes call poll between rounds, so that a time limit can
// end them.
func Crypt(password, setting string, poll func()) (string, bool) {
	password, _, _ = strings.Cut(password, "\x00")
	setting, _, _ = strings.Cut(setting, "\x00")
	switch {
	case strings.HasPrefix(setting, "$1$"):
		return cryptMD5([]byte(password), setting), true
	case strings.HasPrefix(setting, "$5$"):
		return cryptSHA(sha256.New(), []byte(password), setting, poll)
	case strings.HasPrefix(setting, "$6$"):
		return cryptSHA(sha512.New(), []byte(password), setting, poll)
	case strings.HasPrefix(setting, "$2"):
		return cryptBlowfish(password, setting, poll)
	case strings.HasPrefix(setting, "_"):
		return cryptExtendedDES(password, setting, poll)
	}
	return cryptDES(password, setting)
}
