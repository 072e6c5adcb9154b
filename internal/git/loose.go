package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
)

// maxLoose is the largest file that readLoose takes. Git inflates a bigger one faster than we do.
const maxLoose = 16 << 10

// inflater is what reading one loose object needs. It is some 60 KB, so it is reused.
type inflater struct {
	file   [maxLoose]byte
	stream io.ReadCloser
	text   bufio.Reader
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// readLoose is a shortcut for a small object that is a file of its own, as recent notes and edits are: it takes a
// fifth of what asking git does. An id fixes its object, so no setting can change the answer. Whatever it cannot read,
// for any reason, is for git to find or to explain.
func (r *Repo) readLoose(id string, limit int64) (o Object, ok bool) {
	dir := r.objects.Load()
	if dir == nil || !IsID(id) {
		return o, false
	}
	f, err := os.Open(*dir + "/" + id[:2] + "/" + id[2:])
	if err != nil {
		return o, false
	}
	defer f.Close()
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	n, _ := f.Read(in.file[:])
	if n == maxLoose || in.start(bytes.NewReader(in.file[:n])) != nil {
		return o, false
	}
	header, _ := in.text.ReadSlice(0)
	kind, digits, _ := strings.Cut(strings.TrimSuffix(string(header), "\x00"), " ")
	size, err := strconv.ParseInt(digits, 10, 25) // no file of maxLoose that is worth a shortcut holds more
	if err != nil || size < 0 {
		return o, false
	}
	data, err := take(&in.text, min(size, limit))
	if err == nil && size <= limit {
		_, err = in.text.ReadByte() // the end is where the checksum is verified
		return Object{id, kind, size, data}, errors.Is(err, io.EOF)
	}
	return Object{id, kind, size, data}, err == nil
}

func (in *inflater) start(file io.Reader) (err error) {
	if in.stream == nil {
		in.stream, err = zlib.NewReader(file)
	} else {
		err = in.stream.(zlib.Resetter).Reset(file, nil)
	}
	in.text.Reset(in.stream)
	return err
}

// take reads so many bytes into a string, with no second copy.
func take(from *bufio.Reader, n int64) (string, error) {
	var data strings.Builder
	data.Grow(int(n))
	for int64(data.Len()) < n {
		chunk, err := from.Peek(min(int(n)-data.Len(), from.Size()))
		if err != nil {
			return "", err
		}
		data.Write(chunk)
		_, _ = from.Discard(len(chunk))
	}
	return data.String(), nil
}

// IsID says whether text is a whole object id.
func IsID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
