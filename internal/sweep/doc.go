// Package sweep holds only tests. They call every builtin with edge values and with
// callbacks that change its arguments, and feed mutated text to the parsers, in child
// processes. docs/limits.md gives the command for a long run.
package sweep
