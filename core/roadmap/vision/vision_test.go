package vision_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"orghub/core/graph"
	"orghub/core/roadmap/vision"
)

func TestParse(t *testing.T) {
	d := vision.Parse(strings.ReplaceAll("\ufeff# Tidewatch\n"+`## 📋 META
* **Owner:** Marisol
+ **Dev Owner**: Quill
- **Version:** v0.2
## North Star ⭐
Safe crossings. <!-- say more -->
## Roadmap
### 🚀 V0.10: Offline (Next)
  + [X] Cache tides
<!-- ### v0.11 (current)
- [ ] Hidden -->
~~~
- [ ] Fenced
~~~
#### Stretch
- [ ] Spoken <!-- maybe -->
### 2027 ideas
- [ ] Not in a version
### v0.1 (shipped 2026-05-05): First
## Boundaries
- No adverts,
  ever.
`, "\n", "\r\n"))
	got := fmt.Sprintln(d.Name, d.Meta["visionowner"], d.Meta["devowner"], d.Current(), d.NorthStar, d.Guardrails)
	for _, v := range d.Versions {
		got += fmt.Sprintf("%s|%s|%s|%s", v.Name, v.Title, v.Stage, v.ShippedOn)
		for _, item := range v.Items {
			got += fmt.Sprintf("|%s=%v", item.Title, item.Done)
		}
		got += "\n"
	}
	const want = "Tidewatch Marisol Quill 0.2 Safe crossings. [No adverts, ever.]\n0.10|Offline|planned||Cache tides=true|Spoken=false\n0.1|First|shipped|2026-05-05\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestCovers(t *testing.T) {
	finished := vision.NewFinished([]string{"Cache seven days of predictions", "Show the banner", "UI", "A page for each harbour"})
	for item, want := range map[string]bool{
		"cache PREDICTIONS": true, "Cache seven days offline, compressed": true, "ui": true,
		"Cache seven harbours for offline": false, "Caches prediction": false, "Banner": false, "Show predictions": false, "Tides for each harbour": false,
	} {
		if finished.Covers(item) != want {
			t.Errorf("%q: want %v", item, want)
		}
	}
}

// Each document is made along with what shipping v0.2 must turn it into.
func TestShippingChangesNoOtherByte(t *testing.T) {
	shipped := vision.Version{Name: "0.2", Title: "A | B", Stage: graph.Shipped, ShippedOn: "2027-01-08"}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		eol, before := pick("\n", "\r\n"), pick("", "\ufeff")
		after := before
		add := func(was, is string) {
			before, after = before+strings.ReplaceAll(was+"\n", "\n", eol), after+strings.ReplaceAll(is+"\n", "\n", eol)
		}
		keep := func(choices ...string) {
			line := pick(choices...)
			add(line, line)
		}
		noise := func() {
			keep("", "Prose, é  ", "```\n### v0.2 (current)\n- [ ] code\n```", "<!--\n## Other\n- [ ] é\n-->", "<!-- ``` -->", "Use `<!--` freely")
		}
		keep("# Name", "---\ntitle: x\n---")
		keep("## Roadmap", "## 🗺️ ROADMAP  ")
		keep("### v0.20 (current)\n- [ ] Another's", "### v0.2.1\n- [ ] Another's")
		noise()
		heading := pick("### v0.2%s", "### v0.2%s: Title ", "### ✨ V0.2%s <!-- (next) -->")
		marker := pick("", " (current)", " (Next)")
		if marker != "" {
			heading = pick(heading, "### v0.2: Title%s")
		}
		add(fmt.Sprintf(heading, marker), fmt.Sprintf(heading, " (shipped 2027-01-08)"))
		for range random.IntN(4) {
			noise()
			item := pick("- ", "* ", "  + ", "\t- ") + "[%s] Item [ ] é"
			add(fmt.Sprintf(item, " "), fmt.Sprintf(item, "x"))
			keep("- [X] Done", "- plain")
		}
		keep("## Outcomes\n- [ ] Open")
		keep("## Change History\n| Date | Version | Author | Change |\n|-|-|-|-|")
		after += `| 2027-01-08 | 0.2 | Quill | Shipped: A \| B |` + eol
		if random.IntN(2) == 0 {
			noise()
		} else {
			before, after = strings.TrimSuffix(before, eol), strings.TrimSuffix(after, eol)
		}
		got := vision.Record(before, shipped, "Quill")
		if again := vision.Record(got, shipped, "Quill"); got != after || again != got {
			t.Fatalf("seed %d: from\n%q\ngot\n%q\nthen\n%q\nwant\n%q", seed, before, got, again, after)
		}
	}
}

func TestAMissingVersionIsAddedAsText(t *testing.T) {
	v := vision.Version{Name: "0.3", Title: "Odd (current)\n## Guardrails", Stage: graph.Shipped, ShippedOn: "2027-01-08", Items: []vision.Item{{Title: "a <!-- b"}}}
	for _, before := range []string{"", "# Name", "## Roadmap\n### v0.1\n- [ ] Old <!-- a\nb -->\n\n---\n## Guardrails\n- Kept\n", vision.Starter(vision.Doc{Name: "New"})} {
		after := vision.Record(before, v, "Quill")
		d := vision.Parse(after)
		last := d.Versions[len(d.Versions)-1]
		if last.Name != "0.3" || last.Stage != graph.Shipped || len(last.Items) != 1 || !last.Items[0].Done || strings.Count(after, "| 0.3 |") != 1 ||
			!slices.Equal(d.Guardrails, vision.Parse(before).Guardrails) || vision.Record(after, v, "Quill") != after {
			t.Errorf("from %q got %q", before, after)
		}
	}
}
