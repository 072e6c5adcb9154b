package document

import (
	"hash/crc32"

	"github.com/yuin/goldmark/v2/ast"
)

// In bytes: of a source that is shown in parts, and of a part's text.
const (
	longSource = 128 << 10
	leastPart  = 2 << 10
	mostPart   = 64 << 10
)

// parts writes a long document's blocks in groups, so that a browser can lay out only those in view. A block's own
// text says whether a group ends with it, so an edit leaves the groups around it as they were.
func (b *builder) parts(root ast.Node) {
	const open = `<div class="part">`
	b.tag(open)
	part := b.text.Len()
	for child := range root.Children() {
		block := b.text.Len()
		b.seek(child.Pos())
		b.block(child)
		size, chosen := b.text.Len()-part, crc32.ChecksumIEEE([]byte(b.text.String()[block:]))%64 == 0
		if child.NextSibling() != nil && (size >= mostPart || size >= leastPart && chosen) {
			b.tag("</div>" + open)
			part = b.text.Len()
		}
	}
	b.tag("</div>")
}
