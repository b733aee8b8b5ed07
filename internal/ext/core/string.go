package core

//php:func strlen(string $string): int
//php:pure
func strlen(s string) int { return len(s) }
