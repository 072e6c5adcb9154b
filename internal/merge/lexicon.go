package merge

import (
	"slices"
	"strings"
	"sync"
)

// class is how much a word says about which issue is meant.
type class int

const (
	specific class = iota
	filler         // grammar and hedging
	generic        // found in any finding
	symptom        // a kind of defect that one line can have for several things: two values may be nil
	defect         // a kind of defect that a line has once
)

func (c class) weight() float64 {
	return [...]float64{specific: 1, filler: 0, generic: 0.5, symptom: 1, defect: 1}[c]
}

type word struct {
	stem  string
	class class
}

const (
	fillers = `a about again all also an and any are as at be because been being both but by can cannot could did do does
		doesn don due e each eg etc even for from g had has have here how i ie if in instead into is isn it its just like may
		might more must no not now of on once one only or other our rather s should since so some still such t than that the
		their them then there these they this those though through thus to until up upon us very via was we were what when
		where whether which while who why will with within without won would yet you
		possible possibly potential potentially likely risk vulnerability vulnerable critical serious severe
		的 了 在 是 会 被 将 时 中 和 与 可 能 未 没 有 不`
	generics = `actual add after allow before behavior break bug call cause change check code consider correct defect ensure error
		exist fail failure file finding flaw function incorrect issue lead line logic make method missing need never new problem
		proper result return security unexpected use value wrong`
)

// The phrases on each line mean the same, and are read as one word.
const (
	synonyms = `unchecked, not checked, never checked, unhandled, not handled, ignored, discarded, swallowed
		twice, two times, double
		unvalidated, not validated, never validated, missing validation, no validation, without validation`
	defects = `sql injection, sqli, inject sql, sql 注入, sql インジェクション
		command injection, shell injection, 命令注入, コマンドインジェクション
		xss, cross site scripting, html injection, script injection, 跨站脚本
		csrf, cross site request forgery
		ssrf, server side request forgery
		path traversal, directory traversal, zip slip, 路径遍历, パストラバーサル
		open redirect
		division by zero, divide by zero, zero division, zerodivisionerror, zero divisor, 除零, 除以零, ゼロ除算
		off by one, out of bounds, out of range, past the end, beyond the end, indexerror, 越界, 範囲外
		deadlock, 死锁, デッドロック
		infinite loop, endless loop, loops forever, never terminates, 死循环, 無限ループ
		data race, race condition, race, racy, unsynchronized, unsynchronised, 竞态, 数据竞争, 競合
		timing attack, constant time, timing side channel
		use after free
		double free`
	symptoms = `nil, null, npe, nullpointerexception, nil pointer, null pointer, nil dereference, null dereference, nil deref, ` +
		`nil pointer dereference, null pointer dereference, null pointer exception, 空指针, ヌルポインタ
		leak, resource leak, never closed, not closed, unclosed, 泄漏
		overflow, 溢出, オーバーフロー
		hardcoded, hard coded, 硬编码, ハードコード
		authorization, authorisation, unauthorized, access control, permission check`
)

type phrase struct {
	stems []string
	means word
}

var classes = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	for text := range strings.FieldsSeq(generics) {
		classes[stem(text)] = generic
	}
	for text := range strings.FieldsSeq(fillers) {
		classes[text] = filler
	}
	return classes
})

// phrases lists the phrases that start with each stem, longest first.
var phrases = sync.OnceValue(func() map[string][]phrase {
	index := map[string][]phrase{}
	for kind, table := range [...]string{specific: synonyms, symptom: symptoms, defect: defects} {
		for line := range strings.Lines(table) {
			names := strings.Split(strings.TrimSpace(line), ", ")
			for _, name := range names {
				p := phrase{means: word{"=" + names[0], class(kind)}}
				for _, w := range plainWords(name) {
					p.stems = append(p.stems, w.stem)
				}
				index[p.stems[0]] = append(index[p.stems[0]], p)
			}
		}
	}
	for _, list := range index {
		slices.SortStableFunc(list, func(a, b phrase) int { return len(b.stems) - len(a.stems) })
	}
	return index
})

// readWord stems and classes a lower-case word.
func readWord(text string) word {
	if classes()[text] == filler {
		return word{text, filler}
	}
	if root := stem(text); classes()[root] != generic {
		return word{root, specific}
	}
	return word{stem(text), generic}
}

// plainWords returns the words of a text in order. An identifier is one word.
func plainWords(text string) []word {
	var out []word
	for run, script := range runs(text) {
		switch script {
		case unspaced:
			for char := range strings.SplitSeq(run, "") {
				out = append(out, readWord(char))
			}
		case hiragana:
			out = append(out, word{run, filler})
		default:
			out = append(out, readWord(strings.ToLower(run)))
		}
	}
	return out
}

// wordsOf is plainWords with each phrase that names a kind of defect read as one word.
func wordsOf(text string) []word {
	var out []word
	for rest := plainWords(text); len(rest) > 0; {
		next, length := rest[0], 1
		for _, p := range phrases()[next.stem] {
			if slices.EqualFunc(p.stems, rest[:min(len(rest), len(p.stems))], func(s string, w word) bool { return s == w.stem }) {
				next, length = p.means, len(p.stems)
				break
			}
		}
		out, rest = append(out, next), rest[length:]
	}
	return out
}
