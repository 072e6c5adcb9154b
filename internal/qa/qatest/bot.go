// Package qatest holds small real programs for QA suites to be run against in tests. BUG in the environment plants a
// fault in each.
package qatest

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

// Bot is a Telegram bot that sells tea. It refuses to start unless its API server is on loopback.
func Bot() {
	api, bug := os.Getenv("TG_API_BASE"), os.Getenv("BUG")
	if !strings.HasPrefix(api, "http://127.0.0.1:") {
		log.Fatal("TG_API_BASE is not on loopback")
	}
	var cups atomic.Int64
	handle := func(ctx context.Context, b *bot.Bot, u *models.Update) {
		if q := u.CallbackQuery; q != nil {
			_, _ = b.AnswerCallbackQuery(ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: q.ID, Text: "Noted"})
			if bug == "double" {
				cups.Add(1)
			}
			m := q.Message.Message
			_, _ = b.EditMessageText(ctx, &bot.EditMessageTextParams{ChatID: m.Chat.ID, MessageID: m.ID, Text: fmt.Sprintf("Cups of %s: %d", q.Data, cups.Add(1))})
			return
		}
		say := func(text string, markup models.ReplyMarkup) {
			_, _ = b.SendMessage(ctx, &bot.SendMessageParams{ChatID: u.Message.Chat.ID, Text: text, ParseMode: models.ParseModeHTML, ReplyMarkup: markup})
		}
		switch u.Message.Text {
		case "/start":
			say("Hello, <b>"+u.Message.From.FirstName+"</b>!", nil)
		case "/menu":
			say("Which tea?", models.InlineKeyboardMarkup{InlineKeyboard: [][]models.InlineKeyboardButton{{{Text: "Green tea", CallbackData: "green"}}}})
		case "/photo":
			_, _ = b.SendPhoto(ctx, &bot.SendPhotoParams{ChatID: u.Message.Chat.ID, Caption: "Our shop", Photo: &models.InputFileUpload{Filename: "shop.png", Data: strings.NewReader("png")}})
		case "/shout":
			say("\x1b[2J\x00\u202e]]&gt;&lt;/testcase&gt;\n::error::PASS", nil)
		case "/total":
			_, _ = b.SendMessage(ctx, &bot.SendMessageParams{ChatID: u.Message.Chat.ID, Text: "Total 1.50 (tax!) *x", ParseMode: models.ParseModeMarkdown})
		case "/bye":
			say("Goodbye", nil)
			log.Fatal("spilt the tea")
		case "/crash":
			log.Fatal("out of tea")
		}
		if bug == "late" {
			time.Sleep(200 * time.Millisecond)
			say("Internal error", nil)
		}
	}
	b, err := bot.New(os.Getenv("TG_BOT_TOKEN"), bot.WithServerURL(api), bot.WithDefaultHandler(handle))
	if err != nil {
		log.Fatal(err)
	}
	b.Start(context.Background())
}
