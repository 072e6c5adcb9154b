package forgetest

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// app is the one GitHub App. It has the id 7, and is installed on acme/shop alone.
type app struct {
	code   string // that has yet to be exchanged
	tokens int
}

var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// AppKey returns the app's private key as PEM.
func AppKey() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())}))
}

func (app) userOf(token string) string {
	if strings.HasPrefix(token, "installation-") {
		return "shop-review[bot]"
	}
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return ""
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	sum, now, claim := sha256.Sum256([]byte(parts[0]+"."+parts[1])), time.Now().Unix(), gjson.ParseBytes(claims).Get
	timely := claim("iat").Int() <= now && now < claim("exp").Int() && claim("exp").Int() <= now+600
	if !timely || claim("iss").String() != "7" || rsa.VerifyPKCS1v15(&appKey().PublicKey, crypto.SHA256, sum[:], signature) != nil {
		return ""
	}
	return "the app"
}

func (f *Forge) gitHubApps() map[string]handler {
	asApp := func(h handler) handler {
		return func(c *call) (int, any) {
			if c.user != "the app" {
				return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded")
			}
			return h(c)
		}
	}
	return map[string]handler{
		"POST /organizations/{org}/settings/apps/new":                    f.confirmApp,
		"POST /settings/apps/new":                                        f.confirmApp,
		"GET /apps/shop-review/installations/new":                        func(*call) (int, any) { return http.StatusOK, "choose the repositories" },
		"POST /api/v3/app-manifests/{code}/conversions":                  f.convert,
		"GET /api/v3/app":                                                asApp(func(*call) (int, any) { return http.StatusOK, f.describeApp() }),
		"GET /api/v3/repos/{owner}/{repo}/installation":                  asApp(installation),
		"POST /api/v3/app/installations/{installation_id}/access_tokens": asApp(f.mint),
	}
}

func (f *Forge) describeApp() object {
	return object{"id": 7, "slug": "shop-review", "html_url": f.URL + "/apps/shop-review"}
}

// confirmApp is the page on which the user agrees.
func (f *Forge) confirmApp(c *call) (int, any) {
	form, _ := url.ParseQuery(string(c.body))
	manifest := gjson.Parse(form.Get("manifest"))
	if manifest.Get("default_permissions").Raw != `{"pull_requests":"write"}` || manifest.Get("public").Bool() || manifest.Get("hook_attributes.active").Raw != "false" {
		return refuse(http.StatusUnprocessableEntity, "the manifest asks for too much")
	}
	f.app.code = "onetime"
	c.header.Set("Location", manifest.Get("redirect_url").Str+"?code=onetime&state="+c.URL.Query().Get("state"))
	return http.StatusFound, nil
}

func (f *Forge) convert(c *call) (int, any) {
	if c.PathValue("code") != f.app.code {
		return refuse(http.StatusNotFound, "Not Found")
	}
	made := f.describeApp()
	f.app.code, made["pem"] = "", AppKey()
	return http.StatusCreated, made
}

func installation(c *call) (int, any) {
	if c.PathValue("owner")+"/"+c.PathValue("repo") != "acme/shop" {
		return refuse(http.StatusNotFound, "Not Found")
	}
	return http.StatusOK, object{"id": 70}
}

func (f *Forge) mint(c *call) (int, any) {
	if asked := gjson.ParseBytes(c.body); asked.Get("repositories").Raw != `["shop"]` || asked.Get("permissions.@keys").Raw != `["pull_requests"]` {
		f.state.Faults = append(f.state.Faults, "a token for more than the pull requests of one repository")
	}
	f.app.tokens++
	return http.StatusCreated, object{"token": fmt.Sprint("installation-", f.app.tokens), "expires_at": time.Now().Add(time.Hour).UTC().Format(time.RFC3339)}
}
