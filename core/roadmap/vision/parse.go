// Package vision reads a VISION.md, and edits one without changing any other byte. It is pure.
package vision

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"orghub/core/graph"
	"orghub/core/managed"
)

// A Doc is what a VISION.md says.
type Doc struct {
	Name        string            `json:"name"`
	Meta        map[string]string `json:"meta" jsonschema:"By key in lower case, without spaces."`
	NorthStar   string            `json:"north_star"`
	Versions    []Version         `json:"versions"`
	Outcomes    []Item            `json:"outcomes"`
	Guardrails  []string          `json:"guardrails"`
	Aspirations []string          `json:"aspirations"`
}

// A Version is one heading of the roadmap, with its checklist.
type Version struct {
	Name      string      `json:"name"`
	Title     string      `json:"title,omitzero"`
	Stage     graph.Stage `json:"stage"`
	ShippedOn string      `json:"shipped_on,omitzero" jsonschema:"As written."`
	Items     []Item      `json:"items"`

	marker span // empty, after the name, if it has none
}

// An Item is one line of a checklist.
type Item struct {
	Title string `json:"title"`
	Done  bool   `json:"done"`

	box span
}

// A span is a stretch of the text, in bytes.
type span struct{ from, to int }

// A line has its comments blanked, so that its offsets are still the text's.
type line struct {
	text      string
	at, end   int
	level     int  // of a heading
	inComment bool // one is open at its end
}

// The sections, by their heading's letters.
const (
	roadmap = "roadmap"
	history = "changehistory"
)

const bom = "\ufeff"

var (
	heading  = regexp.MustCompile(`^ {0,3}(#{1,6})(?:[\s\p{Zs}]|$)`)
	bullet   = regexp.MustCompile(`^[\s\p{Zs}]*(?:[-*+]|\d+[.)])[\s\p{Zs}]+(.*)`)
	checkbox = regexp.MustCompile(`^[\s\p{Zs}]*(?:[-*+]|\d+[.)])[\s\p{Zs}]+\[([ xX\p{Zs}])\][\s\p{Zs}]+(\S.*)`)
	metaLine = regexp.MustCompile(`^([^:]+):(?:\*\*|__)?(.*)`)
	numbered = regexp.MustCompile(`^[^\pL\pN]*(?:[0-9#*]\x{FE0F}?\x{20E3}[^\pL\pN]*)?(?i:v|version\s+)?(\d+(?:\.\d+)*(?:-(?:alpha|beta|rc)[.\d]*)?)(?:[^\pL\pN]|$)`)
	marked   = regexp.MustCompile(`(?i)\(\s*(current|next|shipped)(?:[\s:,]+([^()]*))?\)`)
)

// linesOf returns the lines outside front matter and code fences.
func linesOf(text string) (lines []line) {
	bare := blankComments(text)
	body := strings.TrimPrefix(bare.text, bom)
	outline, at, i := managed.OutlineOf(body), len(text)-len(body), 0
	for raw := range strings.Lines(body) {
		l := line{text: outline[i].Text, at: at, end: at + len(raw), inComment: bare.open[at+len(raw)]}
		if m := heading.FindStringSubmatch(l.text); m != nil {
			l.level = len(m[1])
		}
		if !outline[i].Quoted {
			lines = append(lines, l)
		}
		at, i = l.end, i+1
	}
	return lines
}

type blanked struct {
	text string
	open map[int]bool // the ends of lines that lie inside a comment
}

// blankComments turns HTML comments into spaces. What opens one in code, or is never closed, is text.
func blankComments(text string) blanked {
	out, open := []byte(text), map[int]bool{}
	outline, at, i, resume := managed.OutlineOf(strings.TrimPrefix(text, bom)), 0, 0, 0
	for raw := range strings.Lines(text) {
		for from := max(at, resume); i < len(outline) && !outline[i].Quoted && from < at+len(raw); from = resume {
			start := strings.Index(text[from:at+len(raw)], "<!--")
			if start < 0 || strings.Count(text[from:from+start], "`")%2 == 1 {
				break
			}
			length := strings.Index(text[from+start:], "-->")
			if length < 0 {
				return blanked{string(out), open}
			}
			resume = from + start + length + len("-->")
			for j := from + start; j < resume; j++ {
				if open[j+1] = out[j] == '\n'; !open[j+1] {
					out[j] = ' '
					delete(open, j+1)
				}
			}
		}
		at, i = at+len(raw), i+1
	}
	return blanked{string(out), open}
}

// letters keeps a text's letters in lower case, so that emoji, case and emphasis do not count.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) || r == 'ℹ' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func (l line) title() string { return graph.OneLine(strings.Trim(l.text, " \t#")) }

// sectionsOf returns the lines of each section, its heading first, by that heading's letters.
func sectionsOf(lines []line) map[string][]line {
	sections, name := map[string][]line{}, ""
	for _, l := range lines {
		switch l.level {
		case 1:
			name = ""
		case 2:
			words, _, _ := strings.Cut(l.text, "(")
			name = letters(words)
		}
		sections[name] = append(sections[name], l)
	}
	return sections
}

// Parse reads a document. What it does not know, it passes over.
func Parse(text string) Doc {
	sections := sectionsOf(linesOf(text))
	d := Doc{
		Meta: metaOf(sections["meta"]), Versions: versionsOf(sections[roadmap]), Outcomes: itemsOf(sections["outcomes"]),
		Guardrails: append(bulletsOf(sections["guardrails"]), bulletsOf(sections["boundaries"])...), Aspirations: bulletsOf(sections["aspirations"]),
	}
	for _, l := range sections[""] {
		if l.level == 1 {
			d.Name = cmp.Or(d.Name, l.title())
		}
	}
	var prose []string
	for _, l := range sections["northstar"] {
		if l.level != 2 {
			prose = append(prose, l.text)
		}
	}
	d.NorthStar = strings.TrimSpace(strings.Join(prose, "\n"))
	return d
}

// Current names the version that is marked so, or else the one in Meta.
func (d Doc) Current() string {
	for _, v := range d.Versions {
		if v.Stage == graph.Current {
			return v.Name
		}
	}
	return Name(d.Meta["version"])
}

// Name returns a version's name without the v that people write before it.
func Name(text string) string {
	text = strings.TrimSpace(text)
	if len(text) > 1 && (text[0] == 'v' || text[0] == 'V') && unicode.IsDigit(rune(text[1])) {
		return text[1:]
	}
	return text
}

func metaOf(lines []line) map[string]string {
	meta := map[string]string{}
	for _, text := range bulletsOf(lines) {
		if m := metaLine.FindStringSubmatch(text); m != nil {
			meta[letters(m[1])] = strings.TrimSpace(m[2])
		}
	}
	if owner := meta["owner"]; owner != "" {
		meta["visionowner"] = cmp.Or(meta["visionowner"], owner)
	}
	return meta
}

// bulletsOf joins a bullet that was wrapped over several lines.
func bulletsOf(lines []line) (bullets []string) {
	open := false
	for _, l := range lines {
		m := bullet.FindStringSubmatch(l.text)
		switch {
		case m != nil:
			bullets, open = append(bullets, graph.OneLine(m[1])), true
		case open && strings.HasPrefix(l.text, " "):
			bullets[len(bullets)-1] += " " + graph.OneLine(l.text)
		default:
			open = false
		}
	}
	return bullets
}

func itemsOf(lines []line) (items []Item) {
	for _, l := range lines {
		if m := checkbox.FindStringSubmatchIndex(l.text); m != nil {
			items = append(items, Item{Title: graph.OneLine(l.text[m[4]:]), Done: strings.EqualFold(l.text[m[2]:m[3]], "x"), box: span{l.at + m[2], l.at + m[3]}})
		}
	}
	return items
}

func versionsOf(lines []line) (versions []Version) {
	for i, l := range lines {
		if l.level != 3 {
			continue
		}
		v, ok := versionIn(l)
		if !ok {
			continue
		}
		end := i + 1
		for end < len(lines) && (lines[end].level == 0 || lines[end].level > 3) {
			end++
		}
		v.Items = itemsOf(lines[i:end])
		versions = append(versions, v)
	}
	return versions
}

func versionIn(l line) (v Version, ok bool) {
	m := numbered.FindStringSubmatchIndex(l.text)
	// A bare number, as in "2027 ideas", is no version.
	if m == nil || !strings.ContainsAny(l.text[:m[3]], "vV.") {
		return v, false
	}
	rest, at := l.text[m[3]:], l.at+m[3]
	v = Version{Name: l.text[m[2]:m[3]], Stage: graph.Planned, marker: span{at, at}}
	if m := marked.FindStringSubmatchIndex(rest); m != nil {
		switch strings.ToLower(rest[m[2]:m[3]]) {
		case "current":
			v.Stage = graph.Current
		case "shipped":
			v.Stage, v.ShippedOn = graph.Shipped, strings.TrimSpace(rest[max(m[4], 0):max(m[5], 0)])
		}
		v.marker, rest = span{at + m[0], at + m[1]}, rest[:m[0]]+rest[m[1]:]
	}
	v.Title = strings.Trim(graph.OneLine(rest), " :*#-–—")
	return v, true
}
