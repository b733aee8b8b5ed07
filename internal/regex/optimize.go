package regex

// viableBytes returns, for each instruction, the next bytes (or the end) on which running from there
// can do anything but fail without a trace. With pastVerbs, verbs count as leaving no trace.
func viableBytes(re *Regexp, t *tree, pastVerbs bool) []byteSet {
	viable := make([]byteSet, len(re.prog)+1)
	// The sets only grow, so this ends. Only backward jumps make a further pass necessary.
	for again := true; again; {
		changed, loops := false, false
		for pc := len(re.prog) - 1; pc >= 0; pc-- {
			in := &re.prog[pc]
			if in.op == opSplit && min(in.x, in.y) <= int32(pc) || in.op == opCall {
				loops = true
			}
			if set := viableAt(in, t, viable, viable[pc+1], pastVerbs); set != viable[pc] {
				viable[pc], changed = set, true
			}
		}
		again = changed && loops
	}
	return viable
}

func viableAt(in *inst, t *tree, viable []byteSet, next byteSet, pastVerbs bool) (set byteSet) {
	switch in.op {
	case opFail:
	case opByte:
		set.add(int(in.x))
	case opLiteral:
		set.add(int(in.text[0]))
	case opFolded:
		set.add(int(in.text[0]))
		set.add(int(in.text[0] &^ in.mask[0]))
	case opSet, opWideSet:
		return in.class.first
	case opRun, opWideRun, opLazyRun:
		if in.min == 0 {
			return in.class.first.or(next)
		}
		return in.class.first
	case opPeek:
		return in.guard.and(next)
	case opAssert:
		switch a := assertion(in.x); {
		case a == atSubjectEnd:
			set.add(edge)
		case (a == atFinalNewline || a == atLineEnd) && t.newline == newlineLF:
			set.add(edge)
			set.add('\n')
		default:
			return next
		}
		return set.and(next)
	case opJump, opSwitch, opCall:
		return viable[in.x]
	case opSplit:
		if in.logged && !t.hasVerbs { // a negative assertion: its body never leads anywhere
			return viable[in.y]
		}
		return viable[in.x].or(viable[in.y])
	case opLoop, opIfSet, opIfRecursing:
		return viable[in.x].or(next)
	case opSave, opSaveLogged, opCapture, opFence, opMark, opPeekBack, opArrived, opScriptRun:
		return next
	case opVerb:
		if pastVerbs && in.y == 0 {
			return next
		}
		return everyByte()
	default:
		return everyByte()
	}
	return set
}

// addGuards lets each choice look at the next byte, so that it skips what is bound to fail. A run
// that could never give a byte back to what follows becomes possessive.
func addGuards(re *Regexp, t *tree) {
	viable := viableBytes(re, t, false)
	for pc := range re.prog {
		switch in := &re.prog[pc]; in.op {
		case opSplit:
			in.guard, in.otherGuard = &viable[in.x], &viable[in.y]
		case opSwitch:
			in.rareOperands = &rareOperands{targets: switchTargets(re.prog, in, viable)}
		case opRun, opWideRun, opLazyRun:
			follow := viable[pc+1]
			if t.utf() && in.class.first[3] != 0 {
				follow = follow.atCharStarts()
			}
			in.guard = &follow
			if overlap := follow.and(in.class.first); overlap.count() == 0 {
				if in.possessive = true; in.op == opLazyRun {
					in.op = opRun
				}
			} else if in.op != opLazyRun && re.prog[pc+1].op == opCut {
				in.possessive = true
			}
		}
	}
	re.start.first = viable[0]
	if t.hasVerbs {
		re.start.first = viableBytes(re, t, true)[0]
	}
}

// switchTargets maps each byte to the first of a chain of splits whose branch is viable.
func switchTargets(prog []inst, in *inst, viable []byteSet) *[edge + 1]int32 {
	targets := new([edge + 1]int32)
	open := everyByte()
	pc := in.x
	for branch := range in.y {
		taken := open
		if branch < in.y-1 {
			taken = open.and(viable[prog[pc].x])
		}
		for b := range taken.each {
			targets[b] = pc
		}
		if taken.has(edge) {
			targets[edge] = pc
		}
		open, pc = open.and(taken.not()), prog[pc].y
	}
	return targets
}
