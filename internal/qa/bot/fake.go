package bot

import (
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

const botID = 100

// fake is the Bot API for one bot and one user, for the length of one case.
type fake struct {
	url, token string
	user       int64
	server     *http.Server

	mu      sync.Mutex
	seen    activity
	pending []object      // the updates that the bot has not confirmed
	news    chan struct{} // closed when there is another
	updates int
	lastID  int // of a message
}

// activity is what the bot has done so far.
type activity struct {
	listening  bool
	polls      int
	webhook    bool
	wrongToken bool
	taken      int // the last update that it was given
	confirmed  int // the last that it has asked to go past
	replies    []reply
	latest     time.Time // of anything but an idle poll
}

func serve(user int64) (*fake, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// Libraries check a token's shape.
	f := &fake{url: "http://" + listener.Addr().String(), token: "1000000" + strconv.Itoa(botID) + ":qa-only-0" + rand.Text(), user: user, news: make(chan struct{})}
	f.server = &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	go f.server.Serve(listener) //nolint:errcheck // it ends when closed
	return f, nil
}

func (f *fake) activity() activity {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.seen
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	result, refused := f.call(r)
	answer := object{"ok": true, "result": result}
	if refused != nil {
		w.WriteHeader(refused.code)
		answer = object{"ok": false, "error_code": refused.code, "description": refused.String()}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// refusal is an error of the API.
type refusal struct {
	code int
	why  string
}

func (r *refusal) String() string { return http.StatusText(r.code) + ": " + r.why }

func (f *fake) call(r *http.Request) (any, *refusal) {
	at := strings.LastIndex(r.URL.Path, "/") + 1
	before, method := r.URL.Path[:at], strings.ToLower(r.URL.Path[at:])
	p := readParams(r)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !strings.Contains(before, "/bot"+f.token+"/") {
		f.seen.wrongToken = true
		return nil, &refusal{http.StatusUnauthorized, "use the token in TG_BOT_TOKEN, as in /botTOKEN/METHOD"}
	}
	if method == "getupdates" {
		return f.poll(r, p), nil
	}
	f.seen.latest = time.Now()
	return f.act(method, p)
}

// poll answers getUpdates. It lets go of the lock while it waits.
func (f *fake) poll(r *http.Request, p params) []object {
	offset, wait := int(p.number("offset")), time.Duration(p.number("timeout"))*time.Second
	// A first short poll, or one from the end, is how a starting bot throws old updates away.
	if f.seen.polls++; offset >= 0 && (wait > 0 || f.seen.polls > 2) {
		f.seen.listening = true
	}
	if confirmed := min(offset-1, f.seen.taken); confirmed > f.seen.confirmed {
		f.seen.confirmed, f.seen.latest = confirmed, time.Now()
		f.pending = slices.DeleteFunc(f.pending, func(u object) bool { return u["update_id"].(int) <= confirmed })
	}
	if news := f.news; len(f.pending) == 0 {
		f.mu.Unlock()
		select {
		case <-news:
		case <-r.Context().Done():
		case <-time.After(max(wait, 20*time.Millisecond)):
		}
		f.mu.Lock()
	}
	if len(f.pending) > 0 && f.seen.taken < f.updates && r.Context().Err() == nil {
		f.seen.taken, f.seen.latest = f.updates, time.Now()
	}
	return append([]object{}, f.pending...)
}

// push queues an update, and returns its id.
func (f *fake) push(kind string, content object) int {
	f.updates++
	f.pending = append(f.pending, object{"update_id": f.updates, kind: content})
	close(f.news)
	f.news, f.seen.latest = make(chan struct{}), time.Now()
	return f.updates
}

func me() object {
	return object{"id": botID, "is_bot": true, "first_name": "QA", "username": "qa_bot"}
}

func (f *fake) person() object {
	return object{"id": f.user, "is_bot": false, "first_name": "Tester", "username": "tester", "language_code": "en"}
}

func chat(id int64) object {
	return object{"id": id, "type": "private", "first_name": "Tester", "username": "tester"}
}

func (f *fake) message(from object, chatID int64, text string) object {
	f.lastID++
	return object{"message_id": f.lastID, "date": time.Now().Unix(), "from": from, "chat": chat(chatID), "text": text}
}

// send has the user write to the bot.
func (f *fake) send(text string) (update int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	message := f.message(f.person(), f.user, text)
	if command, _, _ := strings.Cut(text, " "); len(command) > 1 && command[0] == '/' { // libraries route by this
		message["entities"] = []object{{"type": "bot_command", "offset": 0, "length": length(command)}}
	}
	return f.push("message", message)
}

// press has the user press the latest button with this data or label. With none such, the data is sent all the same,
// as from a message of an earlier day.
func (f *fake) press(name string) (update int, found bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	data, message := name, f.message(me(), f.user, "An earlier message")
	for _, r := range f.seen.replies {
		if b, ok := r.button(name); ok && !r.elsewhere {
			data, message, found = b.data, r.message, true
		}
	}
	id := strconv.Itoa(f.updates + 1)
	return f.push("callback_query", object{"id": id, "from": f.person(), "message": message, "chat_instance": "1", "data": data}), found
}
