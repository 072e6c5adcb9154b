package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// Watch answers with server-sent events until the page or the server goes away. It calls state at once and then at every
// interval, and sends the result as JSON whenever that differs from the last. A call that fails is passed over.
//
// Polling sees what other processes write, and sending the whole state means that a page which reconnects misses nothing.
func Watch[T any](w http.ResponseWriter, r *http.Request, interval time.Duration, state func() (T, error)) {
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	send := func(text string) bool {
		_ = control.SetWriteDeadline(time.Now().Add(writeLimit))
		_, err := fmt.Fprintf(w, "%s\n\n", text)
		return err == nil && control.Flush() == nil
	}
	tick, heartbeat := time.NewTicker(interval), time.NewTicker(writeLimit/4)
	defer tick.Stop()
	defer heartbeat.Stop()
	for last, open := "", send("retry: 1000"); open; {
		if value, err := state(); err == nil {
			if data, err := json.Marshal(value); err == nil && string(data) != last {
				last = string(data)
				open = send("data: " + last)
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-heartbeat.C:
			open = send(":")
		case <-tick.C:
		}
	}
}
