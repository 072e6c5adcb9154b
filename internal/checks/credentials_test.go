package checks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"
)

// Credentials are built in pieces, so that this file passes the check that it tests.
const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	mixed   = "q7Zk2Vx9" + "Lm4Rt8Wb" + "3Nc6Hy1J" + "d5Fg0Ps7" + "Kw2Tz8Bv"
	base62  = letters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

var (
	github   = "ghp_" + mixed[:36]
	keyLines = []string{"MIIEow" + mixed + mixed[:18], mixed[8:] + "+/" + mixed[:30], "c2hvcnQ="}
)

func pem(lines ...string) string {
	return "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Join(lines, "\n") + "\n-----END RSA PRIVATE KEY-----\n"
}

func random(r *rand.Rand, alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(out)
}

// caught fails unless value in text is a blocker, and is in no hit and hidden by Mask.
func caught(t *testing.T, path, text, value string) {
	t.Helper()
	hits := Run(changed(path, "", text))
	found := false
	for _, hit := range hits {
		found = found || hit.Credential && hit.Priority == 0 && hit.Confidence >= 0.9 && len(hit.Title) <= 80
	}
	if !found || strings.Contains(fmt.Sprint(hits), value) {
		t.Errorf("%s %q: got %+v", path, text, hits)
	}
	for _, path := range []string{path, ""} {
		if masked := Mask(path, text); masked != strings.ReplaceAll(text, value, Placeholder) {
			t.Errorf("Mask(%q, %q) = %q", path, text, masked)
		}
	}
}

func TestTokensInAnyFile(t *testing.T) {
	for _, token := range []string{
		github, "ghp_" + letters + letters[:10], "ghp_" + strings.Repeat("a", 36), "github_pat_" + mixed[:22] + "_" + mixed,
		"AKIA" + "ABCDEFGHIJKLMNOP", "ASIA" + "Q7ZK2VX9LM4RT8WB", "glpat-" + letters[:20], "xoxb-" + "1234567890-abcdefghij",
		"sk_live_" + letters[:24], "sk-" + mixed + "T3BlbkFJ", "sk-proj-" + mixed, "sk-ant-" + "api03-" + letters, "AIza" + mixed[:35],
		"npm_" + mixed[:36], "pypi-" + "AgEIcHlwaS5vcmc" + mixed, "SG." + mixed[:22] + "." + mixed + "abc",
		"hooks.slack.com/services/" + "T0123ABCD/B0123ABCD/" + mixed[:24],
	} {
		for _, path := range []string{"a.go", "a_test.go", "README.md", "package-lock.json", "testdata/a", "a.toml"} {
			for _, form := range []string{"%s", "x = \"%s\"\r\n", "key = %s\n", "Use %s.\n", `"a\n%s\n"`, "https://u:%s@host/", "a%%3D%s&b", "_%s"} {
				caught(t, path, fmt.Sprintf(form, token), token)
			}
		}
	}
}

func TestEveryFormat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, f := range formats {
		alphabet := strings.Map(func(c rune) rune {
			if f.alphabet(byte(c)) {
				return c
			}
			return -1
		}, base62)
		for prefix := range strings.SplitSeq(f.prefixes, " ") {
			body := random(r, alphabet, f.min)
			if f.valid == nil || f.valid(body) {
				if got := tokenAt(prefix+body, 0); got.name != f.name || got.end != len(prefix+body) {
					t.Errorf("%s: got %+v", prefix+body, got)
				}
			}
		}
	}
}

func TestSecretsByContext(t *testing.T) {
	for _, e := range []struct{ path, form, value string }{
		{"a.go", "\tapiKey := \"%s\"\n", mixed[:24]},
		{"a.py", "CLIENT_SECRET: str = '%s'\n", "9f86d081884c" + "7d659a2feaa0c55ad015"},
		{"a.ts", "const authToken =\n  \"%s\";\n", mixed},
		{"a.php", "['password' => '%s']\n", "Tr0ub4d" + "or&3xK!9"},
		{"a.js", "fetch(\"https://host/?access_token=%s&a=1\")\n", mixed},
		{"a.json", "{\"Authorization\": \"Bearer %s\"}\n", mixed},
		{".env", "export DB_PASSWORD=%s # live\n", mixed[:12]},
		{"secrets.txt", "token: %s\n", strings.Repeat(mixed, 9)},
		{"tests/credentials", "aws_secret_access_key = %s\n", mixed},
		{"a.cs", "var c = \"Server=db;Password=%s;\";\n", mixed[:14]},
		{"a.yml", "url: postgres://admin:%s@db.corp.net:5432/app\n", "hunter22"},
		{"src/com/example/A.java", "connect(\"amqp://app:%s@queue\");\n", mixed[:16]},
	} {
		caught(t, e.path, fmt.Sprintf(e.form, e.value), e.value)
	}
	expect(t, "credential", []example{
		{advice, "a_test.go", "token := \"" + mixed + "\"\n"},
		{advice, ".env.example", "SECRET=" + mixed + "\n"},
		{advice, "a.yml", "url: postgres://app:" + "hunter22@localhost/app\n"},
		{advice, "a.go", "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0." + mixed},
	})
}

func TestRandomSecretsAreMostlyCaught(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, kind := range []struct {
		alphabet string
		length   int
	}{{"0123456789abcdef", 32}, {base62, 20}, {base62, 32}, {base62 + "+/", 40}, {letters + "0123456789", 32}} {
		missed := 0
		for range 1000 {
			if text := "api_key = '" + random(r, kind.alphabet, kind.length) + "'"; Mask("a.py", text) == text {
				missed++
			}
		}
		t.Logf("%d of an alphabet of %d: %d of 1000 missed", kind.length, len(kind.alphabet), missed)
		if missed > 30 {
			t.Fail()
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		program(10), "AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + strings.Repeat("x", 36), "sk-ant-your-api-key-goes-right-here",
		"sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc", "xoxb-bot-token-from-the-settings", "task-" + mixed, "npm_config_registry_for_all_the_scoped_packages",
		`password = os.environ["DB_PASSWORD"]`, `token = oauth2Config.TokenSource(ctx)`, `secret: ${{ secrets.NPM_TOKEN_V2 }}`,
		`const passwordKey = "DB_PWD_V2_SRC"`, `token = "DB_PWD_V2_SRC_KMS_ID"`, `apiKey: "x-amz-server-side-encryption"`, `token = base64URLEncodedSHA256Token`,
		`"password": "Passwort vergessen?"`, `password = "/run/secrets/db_password"`, `password: "^[A-Za-z0-9]{8,64}$"`,
		`"auth-token": "^1.0.0-20240131.9f86d081"`, "image: registry/auth:9f86d081884c7d659a2f", `password: "$2b$12$` + mixed + `"`,
		`publicKey = "` + mixed + `"`, `nextPageToken = "` + mixed + `"`, `"integrity": "sha512-` + mixed + mixed + `=="`,
		mixed + mixed + "/AKIA" + "ABCDEFGHIJKLMNOP+" + mixed,
		"postgres://user:password@host/db", "https://x:${TOKEN}@host.com", "https://%s:%s@host.com", "https://a:a%20secret@host.com",
		"https://host.com:8080/a@b", "ssh://git@host.com:22", "https://host.com:443?mail=someone@host.com",
		pem("..."), pem("MIIEvQIBADANBg..."), pem("<your key here>"), pem("YOUR_KEY_HERE"), pem(strings.Repeat("X", 64)), pem("${key}"),
		pem(`" + privateKeyBase64 + "`), pem(`") {`, "\treturn parsePKCS1PrivateKeyFromTheDecodedBlock(block)", `} else if has("`),
		strings.ReplaceAll(pem(keyLines...), "PRIVATE", "PUBLIC"),
	} {
		if got := outcome(Run(changed("config", "", text)), "credential"); got != nothing {
			t.Errorf("%q: got %s", text, got)
		}
		if masked := Mask("", text); unsafe.StringData(masked) != unsafe.StringData(text) {
			t.Errorf("%q was copied or masked: %q", text, masked)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	key := pem(keyLines...)
	for _, text := range []string{
		key, key[:strings.Index(key, "-----END")], strings.ReplaceAll(key, "RSA", "OPENSSH"), strings.ReplaceAll(key, "RSA ", ""),
		strings.ReplaceAll(key, "RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK"),
		strings.ReplaceAll(key, "\n", "\r\n"), strings.ReplaceAll(key, "\n", "\n    "), strings.ReplaceAll(key, "\n", "\n// "),
		strings.ReplaceAll(key, "\n", `\n`), strings.ReplaceAll(key, "\n", " "), strings.ReplaceAll(key, "\n", "\\n\" +\n\t\""),
		strings.ReplaceAll(key, "\n", "\n+"), strings.ReplaceAll(key, "\n", "\n-"), strings.ReplaceAll(key, "\n", "\");\nb.append(\""),
	} {
		if hits := Run(changed("testdata/key", "", text)); len(hits) != 1 || !hits[0].Credential {
			t.Errorf("%q: got %+v", text, hits)
		}
		want := text
		for _, line := range keyLines {
			want = strings.Replace(want, line, Placeholder, 1)
		}
		if got := Mask("", text); got != want {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
	for _, body := range []string{"MIIEowIBAAKCAQEA", letters, strings.Repeat("A", 64)} {
		caught(t, "key.pem", pem(body), body)
	}
	hits := Run(changed("key.pem", key, pem(keyLines[0], "edited", keyLines[2])))
	if len(hits) != 1 || hits[0].Line != 3 || !hits[0].Credential {
		t.Errorf("an edit inside a key: got %+v", hits)
	}
}

func TestCredentialsInBinaries(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split("key="+github, ""), "\x00") + "\x00"
	for _, e := range []struct{ want, old, data string }{
		{blocker, "", "\x00" + github + "\x00"}, {blocker, "", utf16}, {nothing, "\x00" + github, "\x00\x01" + github},
	} {
		if got := outcome(Run(File{Path: "a", Binary: true, Old: e.old, New: e.data}), "credential"); got != e.want {
			t.Errorf("%q: got %s, want %s", e.data, got, e.want)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{github + github, pem(keyLines...), "token='" + mixed + "'", "a://b:" + mixed + "@c.d", "secret=a" + github + "-AKIA" + letters} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked := Mask("", text)
		if Mask("", masked) != masked || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("Mask(%q) = %q", text, masked)
		}
		if outcome(Run(changed("a", "", masked)), "credential") != nothing {
			t.Errorf("a credential is left in %q", masked)
		}
	})
}
