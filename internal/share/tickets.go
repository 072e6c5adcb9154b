package share

import "gitreview/notes"

// chooseTickets shares a task's links once the remote has, or is about to get, one of its iterations.
func (c *choice) chooseTickets() {
	going := map[string]bool{}
	for _, it := range c.iterations {
		going[it.Task] = true
		id, err := c.local.ID(notes.Ticket{Task: it.Task}.Key())
		c.keep(err)
		c.keep(c.take([]string{id})) // an earlier sync may have passed it over
	}
	c.each("tickets", func(n *note) {
		_, task := n.Key.Kind()
		there, err := c.there.Task(task, 1)
		c.keep(err)
		pick(n, "ticket", func(notes.Ticket, notes.Record) bool { return going[task] || there.Total > 0 })
	})
}
