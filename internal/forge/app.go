package forge

import (
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v84/github"

	"gitreview/backends"
	"gitreview/internal/auth"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// App is the user's own GitHub App, in whose name reviews are published.
type App struct {
	site Site
	id   int64
	key  *rsa.PrivateKey
}

// AppStatus is what GitHub says of an app. Its JSON form is a public interface.
type AppStatus struct {
	V          int    `json:"v"`
	Host       string `json:"host"`
	ID         int64  `json:"id"`
	Slug       string `json:"slug"`
	InstallURL string `json:"install_url"`
	Stored     string `json:"stored,omitempty"`     // where the key was put
	Repository string `json:"repository,omitempty"` // one that it can publish to
	Overridden string `json:"overridden_by,omitempty"`
}

func keyName(site Site) backends.Provider {
	return backends.Provider{Name: "github-app-" + site.Web().Hostname(), BaseURL: site.API.String()}
}

// NewApp returns an app from its id and the PEM text of its private key.
func NewApp(site Site, id int64, text string) (*App, error) {
	if block, _ := pem.Decode([]byte(config.Text(text))); block != nil {
		if key := parseKey(block.Bytes); key != nil {
			return &App{site, id, key}, nil
		}
	}
	return nil, fault.Usage.Errorf("that is not an RSA private key in PEM form; generate one on the app's settings page")
}

func parseKey(der []byte) *rsa.PrivateKey {
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key
	}
	parsed, _ := x509.ParsePKCS8PrivateKey(der)
	key, _ := parsed.(*rsa.PrivateKey)
	return key
}

// LoadApp returns the app that is stored for a site, or nil.
func LoadApp(site Site) (*App, error) {
	stored, source, err := auth.Key(keyName(site))
	if stored == "" {
		return nil, err
	}
	digits, encoded, _ := strings.Cut(stored, ":")
	der, _ := base64.StdEncoding.DecodeString(encoded)
	id, _ := strconv.ParseInt(digits, 10, 64)
	if key := parseKey(der); key != nil {
		return &App{site, id, key}, nil
	}
	return nil, fault.Usage.Errorf("the app's key in %s is damaged; run git review github app configure", source)
}

// RemoveApp forgets a site's app, and says whether there was one. It stays on GitHub.
func RemoveApp(site Site) (bool, error) { return auth.Delete(keyName(site).Name) }

func (a *App) store(storage auth.Storage) (where string, err error) {
	return auth.Set(keyName(a.site), fmt.Sprintf("%d:%s", a.id, base64.StdEncoding.EncodeToString(x509.MarshalPKCS1PrivateKey(a.key))), storage)
}

// Configure stores the app, once GitHub has accepted its key.
func (a *App) Configure(ctx context.Context, storage auth.Storage, notify func(string)) (AppStatus, error) {
	status, err := a.describe(ctx, notify)
	if err == nil {
		status.Stored, err = a.store(storage)
	}
	return status, err
}

// Status asks GitHub about the app, and whether it can publish to a repository, if one is named.
func (a *App) Status(ctx context.Context, path string, notify func(string)) (AppStatus, error) {
	status, err := a.describe(ctx, notify)
	if err != nil || path == "" {
		return status, err
	}
	repo, err := a.site.Repository(path)
	if err == nil {
		status.Repository = path
		_, err = a.credential(repo, "write", notify).token(ctx)
	}
	return status, err
}

func (a *App) describe(ctx context.Context, notify func(string)) (AppStatus, error) {
	info, _, err := rest(a.self(notify)).Apps.Get(ctx, "")
	return a.status(info.GetSlug(), info.GetHTMLURL()), plain(err)
}

func (a *App) status(slug, page string) AppStatus {
	_, variable, _ := auth.Variable(a.site.tokenEnv...)
	return AppStatus{V: 1, Host: a.site.Host, ID: a.id, Slug: slug, InstallURL: page + "/installations/new", Overridden: variable}
}

// self calls as the app itself, with a JSON Web Token. Its times allow for a clock that is a minute off.
func (a *App) self(notify func(string)) *caller {
	return a.site.client(credential{source: "the GitHub App's id and key", token: func(context.Context) (string, error) {
		encode, now := base64.RawURLEncoding.EncodeToString, time.Now().Unix()
		text := encode([]byte(`{"alg":"RS256","typ":"JWT"}`)) + "." + encode(fmt.Appendf(nil, `{"iat":%d,"exp":%d,"iss":"%d"}`, now-60, now+8*60, a.id))
		sum := sha256.Sum256([]byte(text))
		signature, err := rsa.SignPKCS1v15(nil, a.key, crypto.SHA256, sum[:])
		return text + "." + encode(signature), err
	}}, notify)
}

// credential gives tokens for the pull requests of one repository. They stay in memory, and a review may outlast one.
func (a *App) credential(r Repository, access string, notify func(string)) credential {
	var token string
	var expires time.Time
	return credential{source: "the GitHub App", app: a, token: func(ctx context.Context) (string, error) {
		if time.Until(expires) > 5*time.Minute {
			return token, nil
		}
		owner, name, _ := strings.Cut(r.Path, "/")
		apps := rest(a.self(notify)).Apps
		installation, _, err := apps.FindRepositoryInstallation(ctx, owner, name)
		if Status(err) == http.StatusNotFound {
			return "", fault.Usage.Errorf("your GitHub App is not installed on %s; install it at the address that git review github app status gives, or %s", r, strings.TrimSuffix(r.tokenAdvice(), ", or run gh auth login"))
		} else if err != nil {
			return "", plain(err)
		}
		made, _, err := apps.CreateInstallationToken(ctx, installation.GetID(), &github.InstallationTokenOptions{
			Repositories: []string{name}, Permissions: &github.InstallationPermissions{PullRequests: &access},
		})
		if Status(err) == http.StatusUnprocessableEntity {
			return "", fault.Usage.Errorf("your GitHub App may not %s the pull requests of %s; grant that on its settings page", access, r)
		}
		token, expires = made.GetToken(), made.GetExpiresAt().Time
		return token, plain(err)
	}}
}
