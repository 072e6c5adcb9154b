package agent

import (
	"context"

	"gitreview/internal/config"
)

func omp() dialect {
	return dialect{
		program: "omp", npm: "bun @oh-my-pi/pi-coding-agent", signIn: "run `omp`, then /login", accountVar: "PI_CODING_AGENT_DIR",
		efforts: config.Efforts,
		noise:   piNoise(),
		login:   func(ctx context.Context, c *cli) login { return ompState(ctx, c).login(c.provider.DefaultModel) },
		prepare: ompPrepare, read: piRead,
	}
}

// ompState asks omp which vendors it reaches with no key, since its logins are in a database.
func ompState(ctx context.Context, c *cli) multi {
	home := c.home(".omp", "agent")
	state := multi{map[string]storedLogin{}, string(slurp(home, "config.yml")) + string(slurp(home, "models.yml"))}
	for _, model := range decode[struct{ Models []struct{ Provider string } }](c.aside(ctx, nil, "models", "--json").stdout).Models {
		state.stored[model.Provider] = storedLogin{}
	}
	return state
}

func ompPrepare(ctx context.Context, c *call) {
	c.login.keys = ompState(ctx, c.cli).keysFor(c.Model)
	off := object{"enabled": false}
	overlay := object{ // JSON is YAML too
		"startup": object{"checkUpdate": false}, "mcp": object{"enableProjectConfig": false}, "dev": object{"autoqa": false},
		"retry": object{"enabled": false, "modelFallback": false}, "fetch": off, "compaction": off, "magicKeywords": off,
	}
	c.args("--no-title", "--no-rules", "--no-lsp", "--no-pty", "--tools", "read,grep,glob",
		"--approval-mode", "always-ask", "--config", c.file("overlay.yml", encode(overlay)))
	piCommon(c)
}
