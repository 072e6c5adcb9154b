package board

import "testing"

func TestSameModel(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"", "anything"}, {"gpt-5", ""}, {"GPT-5", "openai/gpt-5-2025-08-07"}, {"gpt-4", "gpt-4-0613"},
			{"sonnet", "claude-sonnet-4-5-20250929"}, {"sonnet[1m]", "claude-sonnet-4-5"}, {"opusplan", "claude-sonnet-4-5"},
			{"claude-sonnet-4-0", "claude-sonnet-4-20250514"}, {"claude-3-5-haiku-latest", "claude-3-5-haiku-20241022"},
			{"anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929"},
			{"claude-opus-4-1", "us.anthropic.claude-opus-4-1-20250805-v1:0"}, {"claude-opus-4-1", "claude-opus-4-1@20250805"},
			{"gemini-2.5-pro", "models/gemini-2.5-pro-preview-05-06"}, {"gemini-2.0-flash", "gemini-2.0-flash-001"},
			{"gemini-flash-latest", "gemini-2.5-flash"}, {"openrouter/auto", "x-ai/grok-4"}, {"openrouter/free", "qwen/qwen3"},
			{"qwen", "qwen2.5-coder:7b"}, {"qwen3", "qwen3:latest"}, {"z-ai/glm-4.5-air:free", "z-ai/glm-4.5-air"},
			{"mine", "/models/Other-Q4_K_M.gguf"}, {"mine", `C:\models\other.bin`},
		},
		false: {
			{"gpt-5", "gpt-5-mini"}, {"gpt-5-mini", "gpt-5"}, {"gpt-5", "gpt-5-nano-2025-08-07"}, {"gpt-5", "gpt-5.1"},
			{"gpt-4", "gpt-4o"}, {"o3", "o3-pro"}, {"opus", "claude-haiku-4-5"}, {"claude-sonnet-4", "claude-sonnet-4-5-20250929"},
			{"gemini-2.5-pro", "gemini-2.5-flash"}, {"gemini-flash-latest", "gemini-2.5-flash-lite"},
			{"qwen3:32b", "qwen3:8b"}, {"m1", "m2"}, {"z-ai/glm-4.5-air:free", "qwen/qwen3"}, {"model-100", "model-200"},
		},
	} {
		for _, p := range pairs {
			if sameModel(p[0], p[1]) != want {
				t.Errorf("sameModel(%q, %q) = %v", p[0], p[1], !want)
			}
		}
	}
}

func TestIdentity(t *testing.T) {
	for name, want := range map[string]string{
		"OpenAI/GPT-5-2025-08-07": "gpt-5", "qwen3:latest": "qwen3", "qwen3:8b": "qwen3:8b", "/home/me/Big.gguf": "big", "": "",
	} {
		if got := identity(name); got != want {
			t.Errorf("identity(%q) = %q, want %q", name, got, want)
		}
	}
}
