package trace

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"example.com/nnctl/internal/plain"
)

// WriteMarkdown writes the trace as Markdown, with its formulas in TeX between dollar signs.
func (t *Trace) WriteMarkdown(w io.Writer) { t.write(markdown{w}) }

type markdown struct{ io.Writer }

func (m markdown) heading(level int, title string) {
	if level > 1 {
		fmt.Fprintln(m)
	}
	fmt.Fprintln(m, strings.Repeat("#", level), escape(title))
}

func (m markdown) say(sentences ...string) {
	fmt.Fprintln(m)
	for _, sentence := range sentences {
		for i, piece := range strings.Split(sentence, "`") {
			if i%2 == 0 {
				fmt.Fprint(m, escape(piece))
			} else {
				fmt.Fprint(m, "$", tex(piece), "$")
			}
		}
		fmt.Fprintln(m)
	}
}

func (m markdown) table(align string, rows [][]string) {
	fmt.Fprintln(m)
	for r, row := range rows {
		for i, cell := range row {
			if r > 0 && align[i] == 'm' {
				fmt.Fprint(m, "| $", tex(cell), "$ ")
			} else {
				fmt.Fprint(m, "| ", escape(cell), " ")
			}
		}
		fmt.Fprintln(m, "|")
		if r == 0 {
			fmt.Fprintln(m, strings.NewReplacer("l", "| --- ", "m", "| --- ", "r", "| ---: ").Replace(align)+"|")
		}
	}
}

func (m markdown) formulas(formulas []string) {
	var lines []string
	for _, formula := range formulas {
		lines = append(lines, "& "+tex(formula))
	}
	m.display(lines)
}

func (m markdown) equations(groups []group) {
	for _, g := range groups {
		if len(groups) > 1 {
			m.say(g.label + ":")
		}
		var lines []string
		for _, e := range g.equations {
			between := " "
			if g.wide() {
				between = " \\\\\n&"
			}
			lines = append(lines, tex(e.Name)+" &"+tex(strings.Join(e.stack(), between)))
		}
		m.display(lines)
	}
}

func (m markdown) chain(w Weight) {
	var lines []string
	for _, factors := range w.lines() {
		lines = append(lines, "&= "+tex(strings.Join(factors, " · ")))
	}
	lines[0] = tex(partial("E", w.Name)) + " " + lines[0]
	m.display(append(lines, "&= "+tex(short(w.Gradient))))
}

func (m markdown) display(lines []string) {
	fmt.Fprintf(m, "\n$$\n\\begin{aligned}\n%s\n\\end{aligned}\n$$\n", strings.Join(lines, " \\\\\n"))
}

// markup matches the signs that Markdown, or HTML in it, could obey. A colon, a full stop or an @
// is one only where it could make a link.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|$&~!#@]|://|(?i:www)\\.")

// escape keeps a user's text text.
func escape(s string) string {
	return markup.ReplaceAllStringFunc(plain.Safe(s), func(sign string) string {
		last := len(sign) - 1
		return sign[:last] + `\` + sign[last:]
	})
}

var (
	texSigns = strings.NewReplacer("−", "-", " · ", ` \cdot `, "·", ` \cdot `, "²", "^2", "½", `\tfrac{1}{2}`, "←", `\leftarrow`, ">", `\gt`, "√", `\surd`)
	texWords = map[string]string{
		"ŷ": `\hat{y}`, "σ": `\sigma`, "δ": `\delta`, "η": `\eta`, "Φ": `\Phi`, "φ": `\varphi`, "if": `\text{ if }`, "else": `\text{ else }`,
	}
)

// tex turns a formula into TeX.
func tex(formula string) string {
	return texSigns.Replace(token.ReplaceAllStringFunc(formula, texToken))
}

func texToken(t string) string {
	if of, by, derivative := strings.Cut(strings.TrimPrefix(t, "∂"), "/∂"); derivative {
		return `\frac{\partial ` + texToken(of) + `}{\partial ` + texToken(by) + `}`
	}
	if t[0] == '.' || unicode.IsDigit(rune(t[0])) {
		if digits, exponent, found := strings.Cut(t, "e"); found {
			return "{" + digits + ` \times 10^{` + strings.NewReplacer("+0", "", "+", "", "-0", "-").Replace(exponent) + "}}"
		}
		return t
	}
	word := strings.TrimRightFunc(t, unicode.IsDigit)
	name, known := texWords[word]
	if !known {
		name = word
		if len([]rune(word)) > 1 {
			name = `{\mathrm{` + word + `}}`
		}
	}
	if number := t[len(word):]; number != "" {
		name += "_{" + number + "}"
	}
	return name
}
