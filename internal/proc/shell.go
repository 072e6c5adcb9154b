package proc

import "runtime"

// Shell returns the arguments that run a user's command line: with sh, or on a Windows that has none, with cmd.
func Shell(line string) []string {
	if _, err := LookPath("sh"); err != nil && runtime.GOOS == "windows" {
		return []string{"cmd", "/D", "/C", line}
	}
	return []string{"sh", "-c", line}
}
