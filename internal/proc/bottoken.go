package proc

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var telegramToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{5,}:[\w-]{30,}`) })

// BotTokens names the variables of env that hold a chat bot's token, by their name or by its shape.
func BotTokens(env []string) (names []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		words := strings.Split(strings.ToUpper(name), "_")
		ofBot := slices.ContainsFunc([]string{"BOT", "TG", "TELEGRAM", "DISCORD", "SLACK"}, func(word string) bool { return slices.Contains(words, word) })
		if ofBot && slices.Contains(words, "TOKEN") || telegramToken().MatchString(value) {
			names = append(names, name)
		}
	}
	return names
}
