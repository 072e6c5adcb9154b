package config

import "testing"

func TestMinVersion(t *testing.T) {
	t.Cleanup(func() { Version = "" })
	for version, enough := range map[string]bool{
		"1.10.0": true, "v1.10": true, "v1.10.0-3-gabcdef0-dirty": true, "2.0.0": true,
		"1.9.9": false, "dev": false, "1234567": false, "": false,
	} {
		Version = version
		if _, err := ParsePolicy("policy", []byte("[gate]\nmin_version = \"1.10.0\"\n")); (err == nil) != enough {
			t.Errorf("version %q: %v", version, err)
		}
	}
}
