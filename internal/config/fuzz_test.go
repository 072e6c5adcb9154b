package config

import (
	"reflect"
	"strings"
	"testing"

	"gitreview/internal/fault"
)

func FuzzSettings(f *testing.F) {
	f.Add("[gate]\nmin_roles = 2\nmin_version = \"0.1\"\n[[gate.paths]]\nmatch = [\"a/**\"]\nmin_models = 2\n[review]\nexclude = [\"b\"]\n")
	f.Add("models = [\"a:b\"]\nidle_timeout = \"1m\"\n[[board]]\nrole = \"r\"\nmodel = \"m\"\n[providers.a]\nkind = \"exec\"\ncomand = [\"c\"]\n")
	f.Fuzz(func(t *testing.T, text string) {
		u := Default()
		if _, err := decode("fuzz", []byte(text), u); err == nil {
			_ = u.validate()
		} else if fault.KindOf(err) != fault.Usage {
			t.Errorf("not a usage error: %v", err)
		}
		p, err := ParsePolicy("fuzz", []byte(text))
		if err != nil {
			if fault.KindOf(err) != fault.Usage {
				t.Errorf("not a usage error: %v", err)
			}
			return
		}
		if p.Gate.MinRoles < 0 || p.Review.ChunkTokens < MinChunkTokens {
			t.Errorf("accepted %+v", p)
		}
		for range 3 { // keys are taken from a map
			if again, _ := ParsePolicy("fuzz", []byte(text)); !reflect.DeepEqual(again, p) {
				t.Errorf("it reads as %+v, and as %+v", p, again)
			}
		}
		if Text(text) != text || strings.Contains(text, "\r") || strings.Contains(text, `"""`) || strings.Contains(text, "'''") {
			return
		}
		if saved, err := ParsePolicy("fuzz", []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))); err != nil || !reflect.DeepEqual(saved, p) {
			t.Errorf("saved on Windows it reads as %+v: %v", saved, err)
		}
	})
}

func TestAKeyInTwoSpellingsIsRefused(t *testing.T) {
	for _, text := range []string{"[gate]\nmin_roles = 3\nMIN_ROLES = 0\n", "[gate]\nmin_roles = 3\n[Gate]\nmin_roles = 0\n"} {
		if _, err := ParsePolicy("policy", []byte(text)); err == nil || !strings.Contains(err.Error(), "twice") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
