// Package browser owns a headless Chromium: finding it, starting it with a profile of its own, and leaving nothing behind.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"gitreview/internal/proc"
)

// Find returns the program of the user's setting, or else the first browser that is installed.
func Find(setting string) (string, error) {
	if setting != "" {
		program, err := proc.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("the browser %s cannot be run; correct browser in your config.toml", setting)
		}
		return filepath.Abs(program)
	}
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
	switch runtime.GOOS {
	case "darwin":
		names = append(names, "/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	case "windows":
		names = append(names, os.Getenv("ProgramFiles")+`\Google\Chrome\Application\chrome.exe`, os.Getenv("ProgramFiles(x86)")+`\Microsoft\Edge\Application\msedge.exe`)
	}
	for _, name := range names {
		if program, err := proc.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New(`no Chromium or Chrome is on PATH; install one, or set browser = "PATH" in your config.toml`)
}

// flags keep the browser from doing anything on its own account, and from slowing a page that is not in front. Without
// the last line of features, each window costs two more processes: one for a toolbar that nobody sees, and a spare.
const flags = `--headless --disable-gpu --disable-quic --no-first-run --no-default-browser-check --disable-background-networking
	--disable-component-update --disable-sync --disable-default-apps --disable-extensions --disable-breakpad --disable-domain-reliability
	--disable-client-side-phishing-detection --metrics-recording-only --no-pings --enable-automation --password-store=basic --use-mock-keychain
	--disable-background-timer-throttling --disable-backgrounding-occluded-windows --disable-renderer-backgrounding --disable-hang-monitor
	--disable-ipc-flooding-protection --disable-popup-blocking --disable-prompt-on-repost --disable-dev-shm-usage --force-color-profile=srgb --mute-audio
	--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying,` +
	`InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess`

const startLimit = time.Minute

// Start runs a browser with these flags added. The context is chromedp's, for its first tab. It ends if the browser
// does, and its cause then says so. stop returns once the processes and the profile are gone.
func Start(ctx context.Context, program string, more ...string) (tab context.Context, stop func(), err error) {
	profile, remove, err := proc.TempDir("browser")
	if err != nil {
		return nil, nil, err
	}
	args := append(strings.Fields(flags), "--user-data-dir="+profile)
	if os.Geteuid() == 0 { // Chromium's sandbox refuses root
		args = append(args, "--no-sandbox")
	}
	args = append(args, more...)

	life, end := context.WithCancelCause(ctx)
	allocated, release := allocate(life, end, program, profile, args)
	ignore := func(string, ...any) {}
	tab, _ = chromedp.NewContext(allocated, chromedp.WithLogf(ignore), chromedp.WithErrorf(ignore)) // life's end closes it
	stop = func() {
		end(nil)
		release()
		remove()
	}
	slow := time.AfterFunc(startLimit, func() { end(fmt.Errorf("%s did not start within %v", program, startLimit)) })
	defer slow.Stop()
	if err := chromedp.Do(tab); err != nil {
		err = cmp.Or(Lost(tab), err)
		stop()
		return nil, nil, err
	}
	return tab, stop, nil
}

// Lost returns why the browser of a context from Start has ended, or nil. A call fails a moment before the end is
// known, so it waits for that.
func Lost(tab context.Context) error {
	if b := chromedp.FromContext(tab).Browser; b != nil {
		select {
		case <-b.LostConnection:
		default:
			return context.Cause(tab)
		}
	}
	select {
	case <-tab.Done():
		return context.Cause(tab)
	case <-time.After(2 * time.Second):
		return errors.New("the browser has stopped answering")
	}
}
