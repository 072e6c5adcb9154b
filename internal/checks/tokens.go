package checks

import (
	"strings"
	"sync"
)

// format is the public shape of a token: a prefix, then a run of min to max bytes of an alphabet.
type format struct {
	name     string
	prefixes string // space-separated
	alphabet func(byte) bool
	min, max int
	valid    func(body string) bool // for a prefix that ordinary names have too
	evidence evidence
}

// formats lists the longer of two overlapping prefixes first.
var formats = [...]format{
	{name: "AWS access key", prefixes: "AKIA ASIA ABIA", alphabet: isUpperOrDigit, min: 16, max: 16},
	{name: "AWS Bedrock API key", prefixes: "ABSKQmVkcm9ja0FQSUtleS", alphabet: isBase64, min: 40, max: 400},
	{name: "GitHub token", prefixes: "ghp_ gho_ ghu_ ghs_ ghr_", alphabet: isAlnum, min: 30, max: 255},
	{name: "GitHub token", prefixes: "github_pat_", alphabet: isWord, min: 40, max: 255, valid: isUnbroken},
	{name: "GitLab token", prefixes: "glpat- gldt- glrt- glptt- glcbt- glft- glsoat- gloas- glagent- glimt-", alphabet: isDotted, min: 20, max: 400, valid: isUnbroken},
	{name: "Slack token", prefixes: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", alphabet: isBase64URL, min: 18, max: 400, valid: func(body string) bool { return isDigit(body[0]) || isUnbroken(body) }},
	{name: "Slack webhook", prefixes: "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", alphabet: isBase64, min: 36, max: 200},
	{name: "Discord webhook", prefixes: "discord.com/api/webhooks/ discordapp.com/api/webhooks/", alphabet: isWebhook, min: 70, max: 200},
	{name: "Stripe secret key", prefixes: "sk_live_ rk_live_ sk_prod_ rk_prod_", alphabet: isAlnum, min: 16, max: 255},
	{name: "Stripe test key", prefixes: "sk_test_ rk_test_", alphabet: isAlnum, min: 24, max: 255, evidence: byContext},
	{name: "webhook signing secret", prefixes: "whsec_", alphabet: isBase64, min: 32, max: 128, evidence: byContext},
	{name: "Anthropic API key", prefixes: "sk-ant-", alphabet: isBase64URL, min: 24, max: 255, valid: isUnbroken},
	{name: "OpenRouter API key", prefixes: "sk-or-v1-", alphabet: isAlnum, min: 32, max: 128},
	{name: "OpenAI API key", prefixes: "sk-proj- sk-svcacct- sk-admin-", alphabet: isBase64URL, min: 20, max: 255, valid: isUnbroken},
	{name: "OpenAI-style API key", prefixes: "sk-", alphabet: isAlnum, min: 32, max: 128},
	{name: "Google API key", prefixes: "AIza", alphabet: isBase64URL, min: 32, max: 40},
	{name: "Google OAuth client secret", prefixes: "GOCSPX-", alphabet: isBase64URL, min: 24, max: 40},
	{name: "Google OAuth token", prefixes: "ya29.", alphabet: isDotted, min: 40, max: 2048, valid: isUnbroken},
	{name: "npm token", prefixes: "npm_", alphabet: isAlnum, min: 32, max: 64},
	{name: "PyPI token", prefixes: "pypi-AgE", alphabet: isBase64URL, min: 24, max: 2048},
	{name: "RubyGems API key", prefixes: "rubygems_", alphabet: isHex, min: 48, max: 48},
	{name: "Docker Hub token", prefixes: "dckr_pat_ dckr_oat_", alphabet: isBase64URL, min: 24, max: 64},
	{name: "Hugging Face token", prefixes: "hf_", alphabet: isAlnum, min: 34, max: 40},
	{name: "Groq API key", prefixes: "gsk_", alphabet: isAlnum, min: 48, max: 64},
	{name: "xAI API key", prefixes: "xai-", alphabet: isAlnum, min: 64, max: 96},
	{name: "Perplexity API key", prefixes: "pplx-", alphabet: isAlnum, min: 48, max: 48},
	{name: "Replicate token", prefixes: "r8_", alphabet: isAlnum, min: 37, max: 37},
	{name: "SendGrid API key", prefixes: "SG.", alphabet: isDotted, min: 60, max: 72, valid: func(body string) bool { return body[22] == '.' }},
	{name: "Shopify token", prefixes: "shpat_ shpca_ shppa_ shpss_", alphabet: isAlnum, min: 32, max: 38},
	{name: "Square token", prefixes: "sq0atp- sq0csp-", alphabet: isBase64URL, min: 22, max: 60},
	{name: "DigitalOcean token", prefixes: "dop_v1_ doo_v1_ dor_v1_", alphabet: isAlnum, min: 64, max: 64},
	{name: "Databricks token", prefixes: "dapi", alphabet: isHex, min: 32, max: 32},
	{name: "Vault token", prefixes: "hvs. hvb.", alphabet: isBase64URL, min: 24, max: 400, valid: looksRandom},
	{name: "Doppler token", prefixes: "dp.pt. dp.st. dp.sa. dp.ct.", alphabet: isDotted, min: 40, max: 100, valid: isUnbroken},
	{name: "Grafana token", prefixes: "glsa_ glc_eyJ", alphabet: isJoinedBase64, min: 40, max: 400, valid: isUnbroken},
	{name: "Sentry token", prefixes: "sntrys_ sntryu_", alphabet: isJoinedBase64, min: 60, max: 400},
	{name: "Linear API key", prefixes: "lin_api_", alphabet: isAlnum, min: 40, max: 40},
	{name: "Notion token", prefixes: "ntn_", alphabet: isAlnum, min: 46, max: 46},
	{name: "Postman API key", prefixes: "PMAK-", alphabet: isBase64URL, min: 59, max: 59},
	{name: "Pulumi token", prefixes: "pul-", alphabet: isHex, min: 40, max: 40},
	{name: "PlanetScale credential", prefixes: "pscale_tkn_ pscale_pw_ pscale_oauth_", alphabet: isBase64URL, min: 32, max: 64},
	{name: "Supabase secret", prefixes: "sbp_ sb_secret_", alphabet: isBase64URL, min: 30, max: 64, valid: looksRandom},
	{name: "Tailscale key", prefixes: "tskey-", alphabet: isBase64URL, min: 30, max: 100, valid: isUnbroken},
	{name: "Atlassian token", prefixes: "ATATT3", alphabet: isBase64URL, min: 100, max: 400},
	{name: "1Password service account token", prefixes: "ops_eyJ", alphabet: isBase64, min: 100, max: 2048},
	{name: "age secret key", prefixes: "AGE-SECRET-KEY-1", alphabet: isUpperOrDigit, min: 58, max: 58},
	{name: "private key in base64", prefixes: "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVkt LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0t LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0t LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUg", alphabet: isBase64, min: 64, max: maxKey},
	{name: "JSON Web Token", prefixes: "eyJ", alphabet: isDotted, min: 60, max: 16384, valid: isSignedJWT, evidence: doubtful},
}

func isJoinedBase64(c byte) bool { return isBase64(c) || c == '_' }
func isWebhook(c byte) bool      { return isBase64URL(c) || c == '/' }

// isUnbroken tells a token from a name such as sk-ant-key-from-the-environment.
func isUnbroken(body string) bool {
	return longestRun(body, isAlnum) >= 16 || looksRandom(body)
}

func isSignedJWT(body string) bool {
	parts := strings.Split(body, ".")
	return len(parts) == 3 && strings.HasPrefix(parts[1], "eyJ") && len(parts[2]) >= 20
}

type prefix struct {
	text   string
	format *format
}

// prefixIndex finds the prefixes that start with two given bytes.
type prefixIndex struct {
	pairs   [128][2]uint64
	byFirst [128][]prefix
}

var formatIndex = sync.OnceValue(func() *prefixIndex {
	index := new(prefixIndex)
	for i := range formats {
		for text := range strings.SplitSeq(formats[i].prefixes, " ") {
			index.pairs[text[0]][text[1]/64] |= 1 << (text[1] % 64)
			index.byFirst[text[0]] = append(index.byFirst[text[0]], prefix{text, &formats[i]})
		}
	}
	return index
})

func (x *prefixIndex) mayStart(first, second byte) bool {
	return x.pairs[first%128][second/64%2]>>(second%64)&1 != 0
}

// tokenAt returns the token that starts at i, or the zero secret.
func tokenAt(text string, i int) secret {
	for _, p := range formatIndex().byFirst[at(text, i)%128] {
		if !strings.HasPrefix(text[i:], p.text) {
			continue
		}
		f, from := p.format, i+len(p.text)
		if f.max > 1024 && strings.IndexByte("./+_-", at(text, i-1)) >= 0 && f.alphabet(text[i-1]) && f.alphabet(at(text, i-2)) {
			continue // Measuring a long run again from each of its joints would take quadratic time.
		}
		end := skip(text[:min(len(text), from+f.max+1)], from, f.alphabet)
		body := strings.TrimRight(text[from:end], ".") // A sentence may end after it.
		end = from + len(body)
		if len(body) < f.min || len(body) > f.max || isAlnum(at(text, end)) || f.valid != nil && !f.valid(body) {
			continue
		}
		if !isExample(body) && !isPublished(text[i:end]) && !inEncodedData(text, i, end) {
			return secret{start: i, end: end, name: f.name, evidence: f.evidence}
		}
	}
	return secret{}
}

// inEncodedData reports whether text[start:end] is a chance stretch of a long run of base64, such as an image.
func inEncodedData(text string, start, end int) bool {
	const margin = 60
	before, after := text[max(0, start-margin):start], text[end:min(len(text), end+margin)]
	around := before[skipBack(before, len(before), isBase64):] + after[:skip(after, 0, isBase64)]
	return len(around) >= margin && count(text[start:end], isBase64) == end-start && looksRandom(around) &&
		at(text, start-1) != '='
}
