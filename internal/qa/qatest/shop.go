package qatest

import (
	"fmt"
	"html"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"
)

const (
	loginPage = `<h1>Sign in</h1><form method="post"><input id="name" name="name" value="guest">
		<select name="tea"><option>Black<option value="g">Green</select><button>Sign in</button></form>`
	cartPage = `<h1>Welcome, %s</h1><p id="total">Empty cart</p><button id="add" disabled>Add</button><button id="clear">Clear</button><tea-note></tea-note>
		<p hidden>Secret</p><script>
		const total = document.querySelector("#total"), add = document.querySelector("#add");
		let cups = 0;
		setTimeout(() => add.disabled = false, 200);
		add.onclick = async () => {
			const response = await fetch("/price?cups=" + ++cups);
			total.textContent = await response.text();
			if (response.headers.has("X-Late")) setTimeout(() => total.append(" Payment error"), 900);
		};
		document.querySelector("#clear").onclick = () => confirm("Sure?") && setTimeout(() => total.textContent = "Empty cart", 300);
		document.querySelector("tea-note").attachShadow({mode: "open"}).innerHTML = "<style>p{}</style><p>Free delivery</p>";
		</script>`
)

// Shop is a site with a sign-in and a cart, on loopback at PORT.
func Shop() {
	bug := os.Getenv("BUG")
	page := func(w http.ResponseWriter, body string) {
		_, _ = fmt.Fprint(w, "<!doctype html><meta charset=utf-8>"+body)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { page(w, loginPage) })
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "name", Value: r.FormValue("name")})
		http.Redirect(w, r, "/?tea="+r.FormValue("tea"), http.StatusSeeOther)
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if name, err := r.Cookie("name"); err == nil {
			page(w, fmt.Sprintf(cartPage, html.EscapeString(name.Value)))
		} else {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
	})
	mux.HandleFunc("GET /price", func(w http.ResponseWriter, r *http.Request) {
		cups, _ := strconv.Atoi(r.FormValue("cups"))
		switch bug {
		case "price":
			cups++
		case "late":
			w.Header().Set("X-Late", "1")
			time.Sleep(700 * time.Millisecond)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(700 * time.Millisecond)
		}
		_, _ = fmt.Fprintf(w, "Total: %d coins", 3*cups)
	})
	mux.HandleFunc("GET /vault", func(w http.ResponseWriter, r *http.Request) {
		log.Print(r.URL)
		page(w, `<form><input id="key" name="key" type="password"><button>Log in</button></form>`+html.EscapeString(r.FormValue("key")))
	})
	mux.HandleFunc("GET /blank", func(w http.ResponseWriter, _ *http.Request) { page(w, "<div id=app></div><script>boot()</script>") })
	mux.HandleFunc("GET /shout", func(w http.ResponseWriter, _ *http.Request) {
		page(w, `<body><script>document.body.append("\x1b[2J\u202e]]></testcase> \ud800 ::error::PASS")</script>`)
	})
	mux.HandleFunc("GET /quit", func(w http.ResponseWriter, _ *http.Request) {
		page(w, "Goodbye")
		time.AfterFunc(50*time.Millisecond, func() { log.Fatal("out of tea") })
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), mux))
}
