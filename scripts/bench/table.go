package main

import (
	"fmt"
	"strings"
	"time"
)

// header starts a Markdown table.
func header(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(cells ...any) {
	for _, cell := range cells {
		if d, ok := cell.(time.Duration); ok {
			cell = ms(d)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.2f", float64(a)/float64(b)) }
