package cli

import (
	"encoding/json"
	"path/filepath"

	"gitreview/internal/config"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

func configCommand() *command {
	return &command{name: "config", summary: "show the settings in force, and where each comes from", run: func(c *call) error {
		return show(c, viewSettings)(subject.ReadSettings("."))
	}}
}

func viewSettings(p *render.Page, s *subject.Settings) {
	rows := [][]string{{"setting", "value", "source"}}
	for _, setting := range s.Settings {
		value, _ := json.Marshal(setting.Value)
		rows = append(rows, []string{setting.Key, string(value), setting.Source})
	}
	p.Table(rows)
	p.Gap()
	p.Line("Your settings: %s", filepath.Join(config.Dir(), "config.toml"))
	p.Line("The repository's policy: %s, once committed", config.PolicyPath)
	for _, text := range s.Notices {
		p.Prose(0, render.Plain, "Note: ", text)
	}
}
