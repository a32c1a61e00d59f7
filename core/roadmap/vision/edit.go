package vision

import (
	"slices"
	"strings"

	"orghub/core/graph"
)

// Record makes a document say that a version is at a stage, and adds the version if it
// lacks it. Shipping also ticks its items and adds a row to the history, in the author's
// name. A version that the document has as shipped is left alone.
func Record(text string, v Version, author string) string {
	found, ok := find(text, v.Name)
	switch {
	case ok && (found.Stage == graph.Shipped || found.Stage == v.Stage):
		return text
	case ok:
		text = restage(text, found, v)
	default:
		added := appendTo(text, roadmap, "## Roadmap", v.lines()...)
		if _, ok := find(added, v.Name); !ok {
			return text // it would not read back, and so would be added again and again
		}
		text = added
	}
	if v.Stage != graph.Shipped {
		return text
	}
	cell := func(words string) string { return strings.ReplaceAll(plain(words), "|", `\|`) }
	return addRow(text, "| "+strings.Join([]string{cell(v.ShippedOn), cell(v.Name), cell(author), strings.TrimSuffix("Shipped: "+cell(v.Title), ": ")}, " | ")+" |")
}

func find(text, name string) (Version, bool) {
	versions := Parse(text).Versions
	if i := slices.IndexFunc(versions, func(v Version) bool { return v.Name == name }); i >= 0 {
		return versions[i], true
	}
	return Version{}, false
}

// restage edits from the end, so that earlier offsets hold.
func restage(text string, found, v Version) string {
	for _, item := range slices.Backward(found.Items) {
		if v.Stage == graph.Shipped && !item.Done {
			text = text[:item.box.from] + "x" + text[item.box.to:]
		}
	}
	marker := v.markerText()
	if found.marker.from == found.marker.to {
		marker = " " + marker
	} else if marker == "" {
		marker = "(next)"
	}
	return text[:found.marker.from] + marker + text[found.marker.to:]
}

func (v Version) markerText() string {
	switch v.Stage {
	case graph.Current:
		return "(current)"
	case graph.Shipped:
		return strings.TrimSpace("(shipped "+v.ShippedOn) + ")"
	default:
		return ""
	}
}

func (v Version) lines() []string {
	head := strings.TrimSpace("### v" + v.Name + " " + v.markerText())
	if v.Title != "" {
		head += ": " + marked.ReplaceAllStringFunc(plain(v.Title), func(m string) string { return strings.Trim(m, "()") })
	}
	lines := []string{"", head}
	for _, item := range v.Items {
		item.Done = item.Done || v.Stage == graph.Shipped
		lines = append(lines, item.line())
	}
	return lines
}

func (i Item) line() string {
	if i.Done {
		return "- [x] " + plain(i.Title)
	}
	return "- [ ] " + plain(i.Title)
}

// plain keeps someone's words from opening a line or a comment of their own.
func plain(words string) string {
	return strings.NewReplacer("<!--", "&lt;!--", "-->", "--&gt;").Replace(graph.OneLine(words))
}

var historyHead = []string{"| Date | Version | Author | Change |", "|------|---------|--------|--------|"}

func addRow(text, row string) string {
	for _, l := range slices.Backward(sectionsOf(linesOf(text))[history]) {
		if strings.Count(l.text, "|") >= 3 && !l.inComment {
			return insert(text, l.end, row)
		}
	}
	return appendTo(text, history, "## Change History", slices.Concat([]string{""}, historyHead, []string{row})...)
}

// appendTo adds lines after the last words of a section, which it adds if need be.
func appendTo(text, section, heading string, added ...string) string {
	lines := linesOf(text)
	within := sectionsOf(lines)[section]
	if within == nil {
		return insert(text, len(text), append([]string{"", heading}, added...)...)
	}
	at := within[0].end
	for i, l := range within {
		// A comment that a line opens is part of it.
		if !l.inComment && (strings.Trim(l.text, " \t-*_") != "" || i > 0 && within[i-1].inComment) {
			at = l.end
		}
	}
	return insert(text, at, added...)
}

// insert follows the text's line endings, and leaves an open last line open.
func insert(text string, at int, lines ...string) string {
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	block := strings.Join(lines, eol)
	if at > 0 && text[at-1] != '\n' {
		return text + eol + block
	}
	return text[:at] + block + eol + text[at:]
}

// Starter writes a first document. Its Meta is the keys and values given, in turn.
func Starter(d Doc, meta ...string) string {
	lines := []string{"# " + plain(d.Name), "", "## Meta"}
	for pair := range slices.Chunk(meta, 2) {
		if pair[1] != "" {
			lines = append(lines, "- **"+pair[0]+":** "+plain(pair[1]))
		}
	}
	lines = append(lines, "", "## North Star", "<!-- Who it is for, and what is true for them once it works. -->")
	if star := strings.TrimLeft(plain(d.NorthStar), "#`~ "); star != "" {
		lines = append(lines, star)
	}
	lines = append(lines, "", "## Roadmap", `<!-- One heading for each version, such as "### v0.1: Title", with items such as "- [ ] Item". -->`)
	for _, v := range d.Versions {
		lines = append(lines, v.lines()...)
	}
	lines = append(lines, "", "## Outcomes")
	for _, outcome := range d.Outcomes {
		lines = append(lines, outcome.line())
	}
	lines = append(lines, "", "## Guardrails")
	for _, rule := range d.Guardrails {
		lines = append(lines, "- "+plain(rule))
	}
	return strings.Join(slices.Concat(lines, []string{"", "## Aspirations", "", "## Change History"}, historyHead, []string{""}), "\n")
}
