// Command instant is the cheapest stand-in model: it reads its prompt and finds nothing. With no arguments it answers
// as an exec provider, and with any as Gemini CLI, which is how roborev calls it.
//
// It adds the size of each prompt to a file beside itself, so that its own cost can be measured and left out.
package main

import (
	"bytes"
	"io"
	"os"
	"strconv"
)

func main() {
	request, err := io.ReadAll(os.Stdin)
	check(err)
	self, err := os.Executable()
	check(err)
	calls, err := os.OpenFile(self+".calls", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	check(err)
	_, err = calls.WriteString(strconv.Itoa(len(request)) + "\n")
	check(err)

	answer := `{"type":"result","result":"No issues found."}`
	if len(os.Args) == 1 {
		// Inside a JSON string the quotes would be escaped, and no benchmark has a bracket in a path.
		_, rest, _ := bytes.Cut(request, []byte(`"files":[`))
		files, _, _ := bytes.Cut(rest, []byte("]"))
		answer = `{"files_reviewed":[` + string(files) + `],"summary":"fine","findings":[],"earlier":[]}`
	}
	_, err = os.Stdout.WriteString(answer + "\n")
	check(err)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
