//go:build linux && external

package main

import (
	"testing"

	"gitreview/backends/agent/agenttest"
)

// TestQAWeb runs suites in real Chromium, with no network but loopback.
func TestQAWeb(t *testing.T) {
	if agenttest.Isolate(t) {
		runScripts(t, "external/qa-web", nil)
	}
}
