package agent

import (
	"slices"
	"strings"

	"gitreview/internal/proc"
)

// vendor is a model provider and the variables that hold its keys.
type vendor struct {
	name string // how the multi-provider CLIs begin its name
	keys string
}

var vendors = [...]vendor{
	{"anthropic", "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_OAUTH_TOKEN ANTHROPIC_FOUNDRY_API_KEY CLAUDE_CODE_OAUTH_TOKEN"},
	{"openai", "OPENAI_API_KEY CODEX_API_KEY"},
	{"google", "GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GENERATIVE_AI_API_KEY"},
	{"amazon-bedrock", "AWS_BEARER_TOKEN_BEDROCK"},
	{"azure", "AZURE_OPENAI_API_KEY AZURE_API_KEY"},
	{"cerebras", "CEREBRAS_API_KEY"},
	{"cohere", "COHERE_API_KEY"},
	{"command", "COMMANDCODE_API_KEY COMMAND_CODE_API_KEY"},
	{"deepseek", "DEEPSEEK_API_KEY"},
	{"fireworks", "FIREWORKS_API_KEY"},
	{"groq", "GROQ_API_KEY"},
	{"kimi", "KIMI_API_KEY"},
	{"minimax", "MINIMAX_API_KEY"},
	{"mistral", "MISTRAL_API_KEY"},
	{"moonshot", "MOONSHOT_API_KEY"},
	{"ollama", "OLLAMA_API_KEY"},
	{"opencode", "OPENCODE_API_KEY"},
	{"openrouter", "OPENROUTER_API_KEY"},
	{"perplexity", "PERPLEXITY_API_KEY"},
	{"together", "TOGETHER_API_KEY"},
	{"vercel", "AI_GATEWAY_API_KEY"},
	{"xai", "XAI_API_KEY"},
	{"zai", "ZAI_API_KEY ZHIPU_API_KEY"},
	{"zhipu", "ZHIPU_API_KEY"},
}

// keysWhere lists the well-known key variables that pass a test.
func keysWhere(test func(vendor, key string) bool) (keys []string) {
	for _, v := range vendors {
		for key := range strings.FieldsSeq(v.keys) {
			if test(v.name, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func keysOf(name string) []string {
	return keysWhere(func(vendor, _ string) bool { return vendor == name })
}

func allKeys() []string { return keysWhere(func(_, _ string) bool { return true }) }

// forgeTokens are the variables by which a forge or its CI lets a job in. A seat has no use for them.
const forgeTokens = "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GITHUB_PAT GITHUB_PERSONAL_ACCESS_TOKEN " +
	"ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN GITLAB_TOKEN GITLAB_ACCESS_TOKEN GITLAB_PRIVATE_TOKEN GL_TOKEN " +
	"CI_JOB_TOKEN CI_REPOSITORY_URL CI_REGISTRY_PASSWORD CI_DEPLOY_PASSWORD CI_DEPENDENCY_PROXY_PASSWORD " +
	"GITEA_TOKEN FORGEJO_TOKEN BITBUCKET_TOKEN SYSTEM_ACCESSTOKEN AZURE_DEVOPS_EXT_PAT"

// withKeys removes every well-known key and forge token from env, but for those named.
func withKeys(env, others, keep []string) []string {
	secret := slices.Concat(allKeys(), strings.Fields(forgeTokens), others)
	return proc.Unset(env, slices.DeleteFunc(secret, func(key string) bool { return slices.Contains(keep, key) })...)
}

// WithoutKeys returns a copy of env with no model's key: no well-known one, none of the variables named, and no
// other variable that holds the same secret.
func WithoutKeys(env, named []string) []string {
	held := secretsIn(env, named)
	return slices.DeleteFunc(withKeys(env, named, nil), func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return slices.Contains(held, value)
	})
}

// secrets are the keys that a child holds, and so might print.
type secrets []string

// secretsIn returns the values in env of the well-known keys and of those named.
func secretsIn(env, named []string) (found secrets) {
	const shortest = 8 // a placeholder such as "none" would blank out ordinary words
	names := append(allKeys(), named...)
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= shortest && slices.Contains(names, name) {
			found = append(found, value)
		}
	}
	return found
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "[key]")
	}
	return text
}
