package regex

import "slices"

// peek compiles a look-around at one character as a test of one byte, if it can.
func (c *compiler) peek(n *node) bool {
	set, single := singleChar(n.subs[0])
	if !single || len(n.subs) > 1 {
		return false
	}
	bytes, _, ok := c.asBytes(set)
	if !ok {
		return false
	}
	if n.negated {
		bytes = bytes.not()
	}
	in := inst{op: opPeek, guard: &bytes}
	if n.behind {
		in.op = opPeekBack
	}
	c.emit(in)
	return true
}

func (c *compiler) look(n *node, s scope) {
	if c.peek(n) {
		return
	}
	if n.negated {
		fence := c.fence()
		split := c.emit(inst{op: opSplit, x: c.here() + 1, logged: true})
		s.optional = true
		c.lookBody(n, c.confine(s), c.lookStart(n, s))
		c.emit(inst{op: opUnwind, x: fence, logged: c.leavesTraces(split)})
		c.prog[split].y = c.here()
		return
	}
	start := c.save(c.hasCalls || n.nonAtomic)
	body := func() {
		if c.hasThen {
			s.thenFence = c.fence()
		}
		c.lookBody(n, s, start)
	}
	if n.nonAtomic {
		body()
	} else {
		c.atomic(body)
	}
	c.emit(inst{op: opRewind, x: start})
}

// lookStart saves the position if a branch of a negative look-behind has to check where it ends.
func (c *compiler) lookStart(n *node, s scope) int32 {
	if slices.ContainsFunc(n.widths, func(w width) bool { return w.min != w.max }) {
		return c.save(s.subroutine)
	}
	return 0
}

func (c *compiler) lookBody(n *node, s scope, start int32) {
	var accepts []int
	s.accepts, s.open = &accepts, nil
	c.branches(n.subs, s, func(i int, s scope) {
		var w width
		if n.behind {
			w = n.widths[i]
			c.emit(inst{op: opBack, min: int32(w.min), max: int32(w.max)})
		}
		c.node(n.subs[i], s)
		if w.min != w.max {
			c.emit(inst{op: opArrived, x: start})
		}
	})
	c.land(accepts)
}

func (c *compiler) scan(n *node, s scope) {
	c.atomic(func() {
		c.emit(inst{op: opScan, x: c.here() + 2, rareOperands: referredGroups(n.refs)})
		skip := c.emit(inst{op: opJump})
		c.acceptable(n.subs[0], c.confine(s))
		c.emit(inst{op: opScanEnd})
		c.land([]int{skip})
	})
}

func (c *compiler) conditional(n *node, s scope) {
	s.optional = true
	yes, no := n.subs[0], n.subs[1]
	var test int
	switch n.condition {
	case ifTrue:
		c.node(yes, s)
		return
	case ifFalse:
		c.node(no, s)
		return
	case ifGroupSet:
		test = c.emit(inst{op: opIfSet, rareOperands: referredGroups(n.refs)})
	case ifRecursing:
		operands := referredGroups(n.refs)
		if operands.groups[0] == 0 {
			operands.groups = nil
		}
		test = c.emit(inst{op: opIfRecursing, rareOperands: operands})
	case ifAssertion:
		start := c.save(c.hasCalls)
		c.atomic(func() {
			test = c.emit(inst{op: opSplit, x: c.here() + 1})
			c.lookBody(n.test, c.confine(s), start)
		})
		c.emit(inst{op: opRewind, x: start})
		if n.test.negated {
			yes, no = no, yes
		}
	}
	c.node(yes, s)
	exit := c.emit(inst{op: opJump})
	if n.condition == ifAssertion {
		c.prog[test].y = c.here()
	} else {
		c.prog[test].x = c.here()
	}
	c.node(no, s)
	c.land([]int{exit})
}
