//go:build !linux

package main

// Only Linux lets a process adopt orphans. Elsewhere the CPU is that of the processes that were waited for, and there
// is no figure for memory.

func adoptOrphans() {}

func settle(*cost) {}
