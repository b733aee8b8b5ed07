package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/profiler"
	"github.com/tusker-php/tusker/internal/vm"
)

const (
	// often is the number of runs from which an instruction is worth a note.
	often = 1000
	// An array counts as copied in a loop from so many copies, and elements in all.
	manyCopies, manyElements = 10, 2000
)

// function is all that is known of one function of the source.
type function struct {
	profiler.Function
	time profiler.Split

	compiled, optimized, refused, wasInlined bool
	regions, exits, copied                   int
	loops, newCode                           []int32 // lines
	inlined                                  map[int32][]string
	lines                                    map[int32]*lineNotes
}

type lineNotes struct {
	exits                               int
	reasons, mixed, copies, megamorphic []string
}

// findings gathers them by function.
type findings struct {
	functions map[profiler.Function]*function
	hot       map[profiler.Line]bool
	sources   *profiler.Sources
}

func (all findings) named(name profiler.Function) *function {
	if all.functions[name] == nil {
		all.functions[name] = &function{Function: name, inlined: map[int32][]string{}, lines: map[int32]*lineNotes{}}
	}
	return all.functions[name]
}

func (all findings) of(fn *vm.Func) *function { return all.named(profiler.FunctionOf(fn)) }

func (f *function) at(in *bytecode.Instr) *lineNotes {
	if f.lines[in.Line] == nil {
		f.lines[in.Line] = &lineNotes{}
	}
	return f.lines[in.Line]
}

func addOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

func calleeName(fn *vm.Func) string {
	if fn.Is(bytecode.Closure) {
		return profiler.FunctionOf(fn).Name
	}
	return profiler.Unqualified(fn.FullName()) + "()"
}

func (r *Recorder) find(p *profiler.Profile, sources *profiler.Sources) findings {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := findings{map[profiler.Function]*function{}, map[profiler.Line]bool{}, sources}
	for _, cost := range p.Functions() {
		if cost.Of.File != "" {
			all.named(cost.Of)
		}
	}
	for _, cost := range p.Lines() {
		all.named(cost.In).time.Add(cost.Self)
		all.hot[cost.Of] = p.Percent(cost.Self.Sum()) >= hotPercent
	}
	for _, region := range r.regions {
		all.addRegion(region)
		for _, x := range region.Exits {
			if record := r.exits[x]; record != nil {
				all.addExit(x, record, r.expected[x])
			}
		}
	}
	for _, fn := range r.engine.Funcs() {
		if fn.Compiled.Load() {
			all.addCompiled(fn)
		}
	}
	for key, record := range r.copies {
		if record.count >= manyCopies && record.elements >= manyElements {
			all.addCopies(key, record)
		}
	}
	return all
}

func (all findings) addRegion(region *jit.Code) {
	f := all.of(region.Func)
	switch {
	case region.Size == 0:
		f.refused = true
		return
	case region.Midway && (region.Start == 0 || !region.Func.Code[region.Start-1].Op.Has(bytecode.Suspends)):
		addOnce(&f.loops, loopLine(region.Func, region.Start))
	default:
		f.optimized = true
	}
	f.regions++
	seen := map[*deopt.Call]bool{}
	for _, place := range region.Places {
		if call := place.Call; call.Caller != nil && !seen[call] {
			seen[call], all.of(call.Func).wasInlined = true, true
			caller, line := all.of(call.Caller.Func), call.Caller.Func.Code[call.From].Line
			names := caller.inlined[line]
			addOnce(&names, calleeName(call.Func))
			caller.inlined[line] = names
		}
	}
}

// loopLine is where a loop starts in the source. The test of a for or a while follows its body in bytecode.
func loopLine(fn *vm.Func, head int32) int32 {
	line := fn.Code[head].Line
	for _, in := range fn.Code[head:] {
		if in.Op.Has(bytecode.Branches) && in.Target == head {
			line = min(line, in.Line)
		}
	}
	return line
}

func (all findings) addExit(x *deopt.Exit, record *exitRecord, before knowledge) {
	f, list := all.of(x.Call.Func), reasons(x, record, before)
	if list == nil {
		addOnce(&f.newCode, x.Call.Func.Code[x.PC].Line)
		return
	}
	f.exits += record.count
	var counted []*lineNotes
	for _, reason := range list {
		addOnce(&f.at(reason.in).reasons, reason.text)
		addOnce(&counted, f.at(reason.in))
	}
	for _, notes := range counted {
		notes.exits += record.count
	}
}

func (all findings) addCopies(key copyKey, record *copyRecord) {
	f, in, s := all.of(key.at.Func), key.at.Instr(), spelling{fn: key.at.Func}
	amount := fmt.Sprintf("%s, with %s elements on average", times(record.count), grouped(record.elements/record.count))
	text := fmt.Sprintf("%s was copied %s, because something else holds the same array", subject(s.operand(in, in.A)), amount)
	switch caller := record.caller; {
	case key.builtin != nil:
		text = fmt.Sprintf("%s copied an array %s", calleeName(key.builtin), amount)
	case in.Op == bytecode.UpdateProp || in.Op == bytecode.UpdateStatic:
		text = fmt.Sprintf("%s was copied %s", subject(s.result(in)), amount)
	case in.Op == bytecode.Add:
		text = fmt.Sprintf("+ copied %s %s", subject(s.operand(in, in.A)), amount)
	case in.A.Kind() == bytecode.Local && in.A.Index() < key.at.Func.NumParams && caller.Func != nil:
		text += "; the call at " + all.sources.ShortName(profiler.Line{File: caller.Func.Decl.Unit.Path, Number: caller.Instr().Line}) + " passes it"
	}
	f.copied += record.elements
	addOnce(&f.at(in).copies, text)
}

// addCompiled looks through the sites of a function that has baseline code.
func (all findings) addCompiled(fn *vm.Func) {
	f, s, starts := all.of(fn), spelling{fn: fn}, fn.Decl.BlockStarts()
	f.compiled = true
	count := uint32(0)
	for pc := range fn.Code {
		in, site := &fn.Code[pc], fn.Site(int32(pc))
		if starts[pc] {
			count = site.Count
		}
		if count < often {
			continue
		}
		if cache := site.Cache(); cache != nil && cache.Full != 0 && in.Op != bytecode.IterNext {
			addOnce(&f.at(in).megamorphic, fmt.Sprintf("%s has met %s and more", subject(s.result(in)), strings.Join(cachedNames(in, site), ", ")))
		}
		all.addMixedNumbers(fn, in)
		if how := rebuilds(s, in); how != "" && (all.hot[profiler.Line{File: f.File, Number: in.Line}] || loopAround(fn, in) >= 0) {
			f.copied += int(count)
			addOnce(&f.at(in).copies, fmt.Sprintf("%s copies all of %s each time; add to it in place", how, s.result(in)))
		}
	}
}

// loopAround gives the head of the innermost loop that holds an instruction, or -1.
func loopAround(fn *vm.Func, in *bytecode.Instr) int32 {
	for _, jump := range fn.Code[in.PC:] {
		if jump.Op.Has(bytecode.Branches) && jump.Target <= in.PC {
			return jump.Target
		}
	}
	return -1
}

// addMixedNumbers notes a variable that changed its type in a loop too early to cause an exit.
func (all findings) addMixedNumbers(fn *vm.Func, in *bytecode.Instr) {
	if in.Op != bytecode.Assign && in.Op != bytecode.Update || in.A.Kind() != bytecode.Local || !profile.Number.In(profile.Type(fn.Site(in.PC).A)) {
		return
	}
	f, head, changed := all.of(fn), loopAround(fn, in), spelling{fn: fn}.result(in)+" changed "
	for _, notes := range f.lines {
		if slices.ContainsFunc(notes.reasons, func(reason string) bool { return strings.HasPrefix(reason, changed+"from int to float") }) {
			return
		}
	}
	if head >= 0 {
		addOnce(&f.at(writer(fn, head, in.A, profile.Float)).mixed, changed+"between int and float")
	}
}

// rebuilds recognizes $a = array_merge($a, ...) and $a = [...$a, ...], and names the means.
func rebuilds(s spelling, in *bytecode.Instr) string {
	if in.Op != bytecode.Assign && in.Op != bytecode.AssignProp && in.Op != bytecode.AssignDim && in.Op != bytecode.AssignStatic {
		return ""
	}
	first, how := definer(s.fn, in, in.C), "the spread"
	if first != nil && first.Op == bytecode.Call && s.result(first) == "array_merge()" {
		first, how = definer(s.fn, first, first.A), "array_merge()"
	} else if first == nil || first.Op != bytecode.NewArray {
		return ""
	}
	target := s.result(in)
	for pc := first.PC + 1; pc < in.PC && !strings.Contains(target, unspelt); pc++ {
		part := &s.fn.Code[pc]
		sent := part.Op == bytecode.Send && part.B.Index() == first.Dst.Index() && s.operand(part, part.A) == target
		if sent || part.Op == bytecode.ArraySpread && part.A.Index() == first.Dst.Index() && s.operand(part, part.C) == target {
			return how
		}
	}
	return ""
}
