package document

import (
	"cmp"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
)

func (b *builder) inline(node ast.Node) {
	switch n := node.(type) {
	case *ast.Text:
		b.write(n.Value.Value(b.source))
		if n.HardLineBreak() {
			b.tag("<br>")
		}
		if n.HardLineBreak() || n.SoftLineBreak() { // a space, so that wrapping a paragraph anew leaves its text alone
			b.write(" ")
		}
	case *ast.Emphasis:
		b.wrap(n, "em", "")
	case *ast.Strong:
		b.wrap(n, "strong", "")
	case *gfm.Strikethrough:
		b.wrap(n, "del", "")
	case *ast.CodeSpan:
		b.tag("<code>")
		if lines := n.Value.Indices(); len(lines) > 1 {
			for _, line := range lines {
				b.writeLines(string(b.source[line.Start:line.Stop]), " ")
			}
		} else {
			b.write(n.Value.Value(b.source))
		}
		b.tag("</code>")
	case *ast.RawHTML:
		b.tag(`<code class="raw">`)
		b.writeLines(n.Value.Str(b.source), " ")
		b.tag("</code>")
	case *ast.Link:
		b.link(n.Destination.Value(b.source), func() { b.children(n) })
	case *ast.AutoLink:
		b.link(n.Destination.Value(b.source), func() { b.write(n.Label.Value(b.source)) })
	case *ast.Image:
		b.image(n)
	case *gfm.FootnoteReference:
		b.tag(`<sup><a href="#note:%s">`, n.Label.Value(b.source))
		b.write("[" + n.Label.Value(b.source) + "]")
		b.tag("</a></sup>")
	}
}

// link makes a link of a web or mail address, or of a place in this file. Any other is text, with its target in a tooltip.
func (b *builder) link(target string, content func()) {
	u, err := url.Parse(target)
	end := "</a>"
	switch outside := err == nil && !b.inLink; {
	case outside && slices.Contains([]string{"http", "https", "mailto"}, u.Scheme):
		b.tag(`<a href="%s" target="_blank" rel="noreferrer">`, u.String())
	case outside && strings.HasPrefix(target, "#"):
		b.tag(`<a href="#%s">`, headingPrefix+strings.ToLower(u.Fragment))
	default:
		b.tag(`<span class="unlinked" title="%s">`, target)
		end = "</span>"
	}
	outer := b.inLink
	b.inLink = true
	content()
	b.inLink = outer
	b.tag(end)
}

// image shows a picture from the file's folder, at the address "image?path=PATH" beside the page. Any other is only named.
func (b *builder) image(n *ast.Image) {
	target, alt := n.Destination.Value(b.source), b.plain(n)
	u, err := url.Parse(target)
	if err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" || !fs.ValidPath(path.Clean(u.Path)) {
		b.tag(`<span class="withheld">`)
		b.link(target, func() { b.write(cmp.Or(alt, "image")) })
		b.tag("</span>")
		return
	}
	name := path.Clean(u.Path)
	b.doc.Images = append(b.doc.Images, name)
	b.tag(`<img src="image?path=%s" alt="%s">`, url.QueryEscape(name), cmp.Or(alt, name))
	// A caption gives a reviewer something to select.
	if p, ok := n.Parent().(*ast.Paragraph); ok && p.ChildCount() == 1 {
		b.tag(`<span class="caption" aria-hidden="true">`)
		b.write(cmp.Or(alt, name))
		b.tag("</span>")
	}
}
