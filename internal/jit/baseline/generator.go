package baseline

func (c *compiler) yield() bool { return false }

func (c *compiler) nextOfGenerator() { c.Jump(c.otherwise()) }
