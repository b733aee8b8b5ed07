package jit

import (
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/jit/trace"
	"github.com/tusker-php/tusker/internal/vm"
)

// Mode is a value of opcache.jit, as PHP's four digits.
type Mode struct {
	CPU, Registers, Trigger, Level int

	Disabled bool // for good; a Level of zero is off until a script turns it on
}

const tracingTrigger = 5

// ParseMode reads opcache.jit.
func ParseMode(text string) (mode Mode, ok bool) {
	switch text = vm.Lower(text); text {
	case "disable":
		return Mode{Disabled: true}, true
	case "", "0", "off", "no", "false":
		return Mode{}, true
	case "1", "on", "yes", "true":
		text = "1235"
	case "tracing":
		text = "1254"
	case "function":
		text = "1205"
	}
	n := int(vm.ParseInt(text))
	mode = Mode{CPU: n / 1000, Registers: n / 100 % 10, Trigger: n / 10 % 10, Level: n % 10}
	if strings.Trim(text, "0123456789") != "" || mode.CPU > 1 || mode.Registers > 2 || mode.Trigger > 5 || mode.Trigger == 4 || mode.Level < 1 || mode.Level > 5 {
		return Mode{Disabled: true}, false
	}
	return mode, true
}

// ModeOf gives the mode that a script has asked for.
func ModeOf(m *vm.VM) Mode {
	mode, _ := ParseMode(m.INI("opcache.jit"))
	return mode
}

// On reports whether anything is compiled.
func (m Mode) On() bool { return m.Level > 0 }

func (m Mode) optimizes() bool { return m.Level > 2 }
func (m Mode) traces() bool    { return m.Trigger == tracingTrigger }

// config holds the settings that are read once, when an engine starts.
type config struct {
	mode                         Mode
	warmup                       int32
	callThreshold, loopThreshold int64
	patience                     int64 // failed guards before a region is first dropped
	optimize, foreground, verify bool
	buffer                       int // the most bytes of code
	bisect                       int // the most regions, if positive
	debug                        topics
	tracing                      tracingConfig
}

type tracingConfig struct {
	trace.Limits
	samples               int   // recordings from the root before it is compiled
	hotExit, exitAttempts int32 // hits before an exit is recorded from, and how often it is
	rootAttempts          int   // compilations in which a tree has not grown
	maxRoots, maxSides    int
}

// never is a threshold that no program reaches.
const never = math.MaxInt64 / 2

func newConfig(e *vm.Engine) config {
	text := func(name string) string { return e.Configured(e.FindSetting(name)) }
	quantity := func(name string) int64 {
		n, _ := vm.ParseQuantity(text("opcache.jit_" + name))
		return n
	}
	number := func(name string) int { return int(min(max(quantity(name), 0), math.MaxInt32)) }
	threshold := func(name string) int64 {
		if n := number(name); n > 0 {
			return int64(n)
		}
		return never
	}
	c := config{
		callThreshold: threshold("hot_func"), loopThreshold: threshold("hot_loop"), patience: 16,
		optimize: text("tusker.jit_tier") != "baseline", buffer: number("buffer_size"), bisect: number("bisect_limit"),
		debug: parseTopics(text("tusker.jit_debug"), quantity("debug")),
		tracing: tracingConfig{
			Limits: trace.Limits{
				Length: max(number("max_trace_length"), 1), Rounds: max(number("max_loop_unrolls"), 1),
				Recursion: number("max_recursive_calls"), Polymorphism: number("max_polymorphic_calls"),
			},
			samples: 4, hotExit: int32(min(threshold("hot_side_exit"), math.MaxInt32/2)), exitAttempts: int32(min(number("blacklist_side_trace"), 255)),
			rootAttempts: number("blacklist_root_trace"), maxRoots: number("max_root_traces"), maxSides: number("max_side_traces"),
		},
	}
	c.mode, _ = ParseMode(text("opcache.jit"))
	c.warmup = int32(min(48, c.callThreshold, c.loopThreshold))
	c.foreground = c.bisect > 0 // so that each run compiles in the same order
	if vm.ParseBool(text("tusker.jit_eager")) {
		c.warmup, c.callThreshold, c.loopThreshold, c.patience, c.foreground, c.verify = 0, 1, 1, 3, true, true
		c.tracing.samples, c.tracing.hotExit = 1, 1
	}
	return c
}

// topics are what the JIT reports.
type topics uint8

const (
	showCompile topics = 1 << iota
	showExits
	showHIR
	showPasses
	showPerf
	showTraces
)

// parseTopics joins tusker's names for them with the bits of PHP's opcache.jit_debug.
func parseTopics(names string, bits int64) (all topics) {
	for i, t := range [...]struct {
		name string
		bits int64
	}{
		{"compile", 1<<9 | 1<<10 | 1<<14},
		{"exits", 1<<15 | 1<<20},
		{"hir", 1<<0 | 1<<1 | 1<<2 | 1<<19 | 1<<25 | 3<<30},
		{"passes", 1<<24 | 15<<26},
		{"perf", 1<<4 | 1<<5},
		{"traces", 1<<12 | 1<<13 | 7<<16},
	} {
		if strings.Contains(names, t.name) || bits&t.bits != 0 {
			all |= 1 << i
		}
	}
	return all
}

func (c *config) shows(t topics) bool { return c.debug&t != 0 }

// Settings are the JIT's. All but opcache.jit are read once, when an engine starts.
var Settings = []vm.Setting{
	{Name: "opcache.jit", Default: "on", Apply: applyMode},
	{Name: "opcache.jit_bisect_limit", Default: "0", Access: vm.AccessSystem},
	{Name: "opcache.jit_blacklist_root_trace", Default: "16", Access: vm.AccessSystem},
	{Name: "opcache.jit_blacklist_side_trace", Default: "8", Access: vm.AccessSystem},
	{Name: "opcache.jit_buffer_size", Default: "128M", Access: vm.AccessSystem},
	{Name: "opcache.jit_debug", Default: "0", Access: vm.AccessSystem},
	{Name: "opcache.jit_hot_func", Default: "1500", Access: vm.AccessSystem},
	{Name: "opcache.jit_hot_loop", Default: "2000", Access: vm.AccessSystem},
	{Name: "opcache.jit_hot_side_exit", Default: "8", Access: vm.AccessSystem},
	{Name: "opcache.jit_max_loop_unrolls", Default: "8", Access: vm.AccessSystem},
	{Name: "opcache.jit_max_polymorphic_calls", Default: "4", Access: vm.AccessSystem},
	{Name: "opcache.jit_max_recursive_calls", Default: "2", Access: vm.AccessSystem},
	{Name: "opcache.jit_max_root_traces", Default: "100000", Access: vm.AccessSystem},
	{Name: "opcache.jit_max_side_traces", Default: "128", Access: vm.AccessSystem},
	{Name: "opcache.jit_max_trace_length", Default: "1024", Access: vm.AccessSystem},
	{Name: "tusker.jit_debug", Access: vm.AccessSystem},
	{Name: "tusker.jit_eager", Default: "0", Access: vm.AccessSystem},
	{Name: "tusker.jit_stress", Default: "0", Access: vm.AccessSystem},
	{Name: "tusker.jit_tier", Default: "optimized", Access: vm.AccessSystem},
	{Name: "tusker.jit_verify", Default: "0", Access: vm.AccessSystem},
}

func applyMode(m *vm.VM, text string) bool {
	mode, ok := ParseMode(text)
	switch {
	case !m.Starting() && m.Engine.Tier == nil && !mode.Disabled:
		m.Raise(vm.EWarning, "Cannot change opcache.jit setting at run-time (JIT is disabled)")
		return false
	case !ok:
		m.Raise(vm.EWarning, `Invalid "opcache.jit" setting. Should be "disable", "on", "off", "tracing", "function" or 4-digit number`)
	}
	return ok
}
