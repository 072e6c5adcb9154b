package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin") // under no-referrer a browser sends our own forms with "Origin: null"
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")

		reads := r.Method == http.MethodGet || r.Method == http.MethodHead
		byProgram := s.isToken(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		origin := r.Header.Get("Origin")
		switch {
		case !s.isOurHost(r.Host):
			http.Error(w, "This server does not answer to that host name. Open the URL that git review printed.", http.StatusForbidden)
		case reads && s.isToken(r.URL.Query().Get("token")):
			s.admit(w, r)
		case !byProgram && !s.hasCookie(r):
			h.Set("WWW-Authenticate", `Bearer realm="git-review"`)
			http.Error(w, "This page needs its token. Open the whole URL that git review printed; the status command prints it again.", http.StatusUnauthorized)
		case origin != "http://"+r.Host && (origin != "" || !reads && !byProgram):
			http.Error(w, "This request did not come from one of this server's own pages.", http.StatusForbidden)
		case r.ContentLength > s.maxBody:
			http.Error(w, "This request is too large.", http.StatusRequestEntityTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, s.maxBody)
			next.ServeHTTP(w, r)
		}
	})
}

// isOurHost keeps out a site that points its own name at this machine. Any port will do, since a tunnel changes it.
func (s *Server) isOurHost(header string) bool {
	name := strings.ToLower((&url.URL{Host: header}).Hostname())
	if ip, err := netip.ParseAddr(name); err == nil {
		return s.exposed || ip.IsLoopback()
	}
	return name == "localhost" || name == s.host || s.exposed && name == s.host+".local"
}

func (s *Server) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(s.token)) == 1
}

// cookieName holds the port, since a browser keeps one set of cookies for all of a host's ports.
func (s *Server) cookieName() string { return "git-review-" + s.port }

func (s *Server) hasCookie(r *http.Request) bool {
	for _, cookie := range r.CookiesNamed(s.cookieName()) {
		if s.isToken(cookie.Value) {
			return true
		}
	}
	return false
}

// admit turns the URL's token into a cookie, and takes it out of the address bar.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) {
	// A strict cookie would be withheld from the redirect whenever the link was on another site's page.
	http.SetCookie(w, &http.Cookie{Name: s.cookieName(), Value: s.token, Path: "/", MaxAge: 30 * 24 * 3600, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	query := r.URL.Query()
	query.Del("token")
	target := url.URL{Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: query.Encode()}
	w.Header().Set("Location", "/"+strings.TrimLeft(target.RequestURI(), "/"))
	w.WriteHeader(http.StatusSeeOther)
}
