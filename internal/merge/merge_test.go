package merge

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// blocker makes a finding on line 10 of a.go from "title" or "title | body".
func blocker(source, text string) Item {
	title, body, _ := strings.Cut(text, " | ")
	return Item{Source: source, File: "a.go", Start: 10, End: 10, Title: title, Body: body, Blocker: true}
}

// expect checks that Group and Match agree on a pair, in either order.
func expect(t *testing.T, same bool, a, b Item) {
	t.Helper()
	for _, items := range [][]Item{{a, b}, {b, a}} {
		if grouped, matched := len(Group(items)) == 1, Match(items[:1], items[1]) == 0; grouped != same || matched != same {
			t.Errorf("want same = %v, got Group %v and Match %v:\n%+v\n%+v", same, grouped, matched, items[0], items[1])
			return
		}
	}
}

func TestParaphrasesOnOneLineMerge(t *testing.T) {
	for _, pair := range [][2]string{
		{"BUG | planted", "bug. | planted"},
		{"Wrong total | One reason.", "Wrong total | Quite another explanation."},
		{"SQL injection", "Possible SQL injection vulnerability"},
		{"SQL injection in user lookup", "SQL injection via string concatenation"},
		{"SQL injection in user lookup | The name is concatenated into the query.", "User input concatenated into SQL query | This allows SQL injection in the lookup."},
		{"Division by zero when count is 0", "Possible divide-by-zero in average"},
		{"Off-by-one in loop bound", "Loop reads past the end of the slice"},
		{"Nil pointer dereference when user is missing", "Possible null dereference of user"},
		{"Missing nil check on config", "config may be nil"},
		{"Unchecked error from Close", "The error from Close is ignored"},
		{"File handle is never closed", "File handle leak"},
		{"Data race on counter", "counter is incremented without the lock | Two goroutines race on it."},
		{"Discount is applied twice | The discount is subtracted twice from the total.", "Total subtracts the discount two times | It is applied in the loop and again after it."},
		{"Password is written to the log", "Logging the plaintext password"},
		{"Token expiry is never checked | Expired tokens are accepted.", "Expired tokens are accepted | Nothing checks the expiry."},
		{"用户输入未经转义导致SQL注入", "存在SQL注入风险"},
		{"折扣被重复计算", "订单折扣重复计算了两次"},
		{"ファイルが閉じられていない", "ファイルを閉じていません"},
		{"Пароль записывается в журнал", "В журнал записывается пароль пользователя"},
	} {
		expect(t, true, blocker("one", pair[0]), blocker("two", pair[1]))
		expect(t, true, blocker("one", pair[0]), blocker("one", pair[1])) // one seat, in two rounds
	}
}

func TestDifferentBlockersOnOneLineStayApart(t *testing.T) {
	const quote = "`rows, _ := db.Query(\"SELECT * FROM users WHERE name = \" + user.Name)`"
	for _, pair := range [][2]string{
		{"SQL injection", "Nil dereference"},
		{"SQL injection", "Command injection"},
		{"Bug A", "Bug B"},
		{"Planted defect 1", "Planted defect 2"},
		{"First problem", "Second problem"},
		{"Missing authorization check", "Missing bounds check"},
		{"Missing input validation in the upload handler", "Missing rate limit in the upload handler"},
		{"Unchecked error from Close", "Unchecked error from Write"},
		{"SQL injection via the name parameter", "SQL injection via the sort parameter"},
		{"SQL injection in the user name field", "SQL injection in the sort order clause"},
		{"user may be nil", "Nil dereference of config"},
		{"Lock is not acquired", "Lock is not released"},
		{"Cache is read before the lock", "Cache is read after the lock"},
		{"Session token never expires", "Logs expose the session token"},
		{"parseConfigFile ignores the timeout", "Password printed by parseConfigFile"},
		{"Query error ignored", "Query selects all users"},
		{"读取错误未检查", "写入错误未检查"},
		{"SQL注入漏洞", "命令注入漏洞"},
		{"パスワードがログに出力される", "トークンの有効期限が検証されない"},
	} {
		for _, body := range []string{"", quote, strings.Trim(quote, "`"), "This line has a serious defect. Fix it before the query ships to users."} {
			expect(t, false, blocker("one", pair[0]+" | "+body), blocker("two", pair[1]+" | "+body))
		}
		expect(t, false, blocker("one", pair[0]+" | See "+quote), blocker("two", pair[1]+" | Look at "+quote))
	}
	expect(t, false, blocker("one", "Bug | The total is rounded down."), blocker("two", "Bug | The lock is held on return."))
	expect(t, false, blocker("one", " | Close is not checked"), blocker("two", " | Write is not checked"))
}

// The titles and fixes of the first two pairs are a model's, under the correctness and security lenses.
func TestOneRemedyIsOneIssue(t *testing.T) {
	const rel = `Use filepath.Rel(root, full) and reject an error, a result of "..", or one starting with ".." plus the path separator.`
	for _, c := range []struct {
		same                      bool
		title, fix, other, itsFix string
	}{
		{true, "FileArgs never validates the first argument", "Iterate with `for _, arg := range args`.",
			"First argument bypasses the root confinement check", "Validate every element with `for _, arg := range args`."},
		{true, "String prefix check misjudges whether a path is inside root", rel, "Prefix check allows traversal into sibling directories", rel},
		{false, "Session token never expires", "Correct this line before the session code ships.", "Logs expose the session token", "Correct this line before the session code ships."},
		{false, "SQL injection", rel, "Nil dereference", rel},
	} {
		a, b := blocker("one", c.title), blocker("two", c.other)
		a.Fix, b.Fix = c.fix, c.itsFix
		expect(t, c.same, a, b)
	}
}

func TestPlaces(t *testing.T) {
	a := blocker("one", "Unchecked error | It is dropped.")
	for _, e := range []struct {
		same         bool
		source, file string
		start, end   int
	}{
		{true, "two", "a.go", 12, 0},
		{true, "one", "a.go", 2, 30},
		{true, "two", "a.go", 0, 0},
		{true, "two", "", 0, 0},
		{false, "one", "a.go", 11, 11},
		{false, "two", "a.go", 20, 20},
		{false, "two", "b.go", 10, 10},
	} {
		b := a
		b.Source, b.File, b.Start, b.End = e.source, e.file, e.start, e.end
		expect(t, e.same, a, b)
	}
}

func TestTextAlone(t *testing.T) {
	got := Group([]Item{
		{Source: "one", Body: "retryUpload sleeps while holding the queue mutex, stalling every worker"},
		{Source: "one", Body: "The invoice date is formatted in local time rather than UTC"},
		{Source: "two", Body: "Workers stall because the mutex is held during the sleep in retry_upload"},
		{Source: "two", Body: "缓存过期后没有重新加载配置"},
		{Source: "three", Body: "配置在缓存过期时不会重新加载"},
		{Source: "three"},
		{Source: "four"},
	})
	if want := [][]int{{0, 2}, {1}, {3, 4}, {5}, {6}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAVagueFindingDoesNotBridgeTwoBlockers(t *testing.T) {
	items := []Item{blocker("one", "Unchecked error from Close"), blocker("two", "Unchecked error"), blocker("three", "Unchecked error from Write")}
	if got := Group(items); len(got) != 2 || slices.Contains(got[0], 2) {
		t.Errorf("Group = %v", got)
	}
	if got := Match(items[:2], items[2]); got != -1 {
		t.Errorf("Match = %d", got)
	}
}

func TestMatchPrefersTheTwin(t *testing.T) {
	known := many(3 * neighbours)
	for _, i := range []int{0, 150, len(known) - 1} {
		if got := Match(known, known[i]); got != i {
			t.Errorf("Match = %d, want %d", got, i)
		}
	}
	near, exact := blocker("one", "Unchecked error"), blocker("one", "Unchecked error")
	near.Start, near.End = 9, 9
	if got := Match([]Item{near, exact}, blocker("two", "Unchecked error")); got != 1 {
		t.Errorf("Match = %d, want the one on the same line", got)
	}
}

// many makes findings with no place from a small vocabulary: the slowest case.
func many(n int) []Item {
	r := rand.New(rand.NewPCG(1, 1))
	items := make([]Item, n)
	for i := range items {
		items[i].Source = fmt.Sprint("seat", i%10)
		for range 30 {
			items[i].Body += fmt.Sprintf("%c%c%c ", 'b'+r.IntN(8), 'k'+r.IntN(8), 'k'+r.IntN(8))
		}
	}
	return items
}

func FuzzGroup(f *testing.F) {
	f.Add("SQL injection|a\nSQL injection in b|`c`\nparseHTTP_2s|缓存。\nBug|\n|\xff", uint64(1))
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 1))
		var items []Item
		for line := range strings.Lines(strings.Repeat(text[:min(len(text), 300)]+"\n", 3)) {
			title, body, _ := strings.Cut(line, "|")
			items = append(items, Item{fmt.Sprint(r.IntN(3)), []string{"", "a", "b"}[r.IntN(3)], r.IntN(8), r.IntN(8), title, body, "", r.IntN(2) == 0})
		}
		groups := Group(items)
		all := slices.Concat(groups...)
		slices.Sort(all)
		if len(all) != len(items) || len(slices.Compact(all)) != len(items) || !reflect.DeepEqual(groups, Group(items)) {
			t.Fatalf("not one partition: %v", groups)
		}
		for _, group := range groups {
			for _, i := range group {
				if slices.ContainsFunc(group, func(j int) bool { return elsewhere(&items[i], &items[j]) }) {
					t.Errorf("group %v spans two places", group)
				}
			}
		}
	})
}

func benchmarkCases(b *testing.B, run func(items []Item)) {
	placed := many(3000)
	for i := range placed {
		placed[i].File, placed[i].Start, placed[i].Title = fmt.Sprint(i%100, ".go"), 1+i/1000*50, placed[i].Body[:24]
	}
	for name, items := range map[string][]Item{"placed": placed, "unplaced": many(3000)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(items)
			}
		})
	}
}

func BenchmarkGroup3000(b *testing.B) { benchmarkCases(b, func(items []Item) { Group(items) }) }
func BenchmarkMatch3000(b *testing.B) {
	benchmarkCases(b, func(items []Item) { Match(items[1:], items[0]) })
}
