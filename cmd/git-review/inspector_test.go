//go:build external

package main

import "testing"

// TestInspector drives the MCP server with the official inspector's command line.
func TestInspector(t *testing.T) { runScripts(t, "inspector", nil) }
