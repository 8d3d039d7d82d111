package value

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestNumber(t *testing.T) {
	const refused = math.MaxFloat64
	for _, c := range []struct {
		text                   string
		point, comma, unstated float64
	}{
		{" 12 ", 12, 12, 12},
		{"+1.5", 1.5, refused, 1.5},
		{"-1,5", refused, -1.5, -1.5},
		{"1.234", 1.234, 1234, 1.234},
		{"1,234", 1234, 1.234, refused},
		{"0,234", refused, 0.234, 0.234},
		{"1,234,567.5", 1234567.5, refused, 1234567.5},
		{"1.234.567", refused, 1234567, 1234567},
		{"12,34,567", 1234567, refused, 1234567},
		{"1\u00a0234,5", refused, 1234.5, 1234.5},
		{"1'234.5", 1234.5, refused, 1234.5},
		{"1,5E-3", refused, 0.0015, 0.0015},
		{"1.234e3", 1234, refused, 1234},
		{"−2", -2, -2, -2},
		{"($1,200.50)", -1200.5, refused, -1200.5},
		{"-€3", -3, -3, -3},
		{"3,50 €", refused, 3.5, 3.5},
		{"0.7%", 0.007, refused, 0.007},
	} {
		for decimal, want := range map[string]float64{Point: c.point, Comma: c.comma, "": c.unstated} {
			if got, ok := Number(c.text, decimal); ok != (want != refused) || ok && got != want {
				t.Errorf("Number(%q, %q) = %v, %v; want %v", c.text, decimal, got, ok, want)
			}
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "1e", "0x10", "1_000", "NaN", "inf", "1e999", "1.2.3", "1 2", "--1", "(-1)", "$", "%", "12 kg"} {
		if got, ok := Number(text, ""); ok {
			t.Errorf("Number(%q) = %v, want a refusal", text, got)
		}
	}
}

func checkAsStrconv(t *testing.T, text string) {
	t.Helper()
	want, err := strconv.ParseFloat(text, 64)
	for mark, text := range map[byte]string{'.': text, ',': strings.ReplaceAll(text, ".", ",")} {
		if got, ok := Bare(text, mark); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("Bare(%q) = %v, %v; strconv gives %v, %v", text, got, ok, want, err)
		}
	}
}

func TestBareEqualsStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-20))
		checkAsStrconv(t, strconv.FormatFloat(x, "efg"[random.IntN(3)], random.IntN(24)-1, 64))
		// Rounding is hardest halfway between two floats.
		half := new(big.Float).SetPrec(64).SetFloat64(x)
		half.Add(half, big.NewFloat(math.Nextafter(x, 0))).Quo(half, big.NewFloat(2))
		checkAsStrconv(t, half.Text('e', 16+random.IntN(4)))
	}
	for _, text := range []string{"-0", "0e99999999999", "1e-99999999999", "9007199254740993", "9007199254740995", "4503599627370496.5",
		"9999999999999999999", "18446744073709551616", "0.000000000000000000000000001", "5.", ".5", "1e400"} {
		checkAsStrconv(t, text)
	}
	rapid.Check(t, func(r *rapid.T) { checkAsStrconv(t, rapid.StringMatching(`[-+0-9.eE]{0,6}`).Draw(r, "text")) })
}

func TestPackedEqualsStrconv(t *testing.T) {
	const letters = "01234567890123456789..,-/:\x00\xff\xb0"
	random := rand.New(rand.NewPCG(3, 4))
	for range 200_000 {
		var word [PackedBytes]byte
		for i := range word {
			word[i] = letters[random.IntN(len(letters))]
		}
		n, negative := 1+random.Uint32N(PackedBytes), random.Uint32N(2)
		text := "+-"[negative:negative+1] + string(word[:n])
		want, err := strconv.ParseFloat(text, 64)
		got, ok := Packed(binary.LittleEndian.Uint64(word[:]), n, negative, '.')
		if ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("Packed(%q) = %v, %v; strconv gives %v, %v", text, got, ok, want, err)
		}
	}
}

func TestDate(t *testing.T) {
	for _, c := range []struct{ text, order, want string }{
		{"2020-03-04", DMY, "2020-03-04T00:00:00Z"},
		{"2020/3/4 5:06", "", "2020-03-04T05:06:00Z"},
		{"2020-03-04T05:06:07.25+05:30", "", "2020-03-03T23:36:07.25Z"},
		{"2020-03-04 05:06:07 -0100", "", "2020-03-04T06:06:07Z"},
		{"03/04/2020", DMY, "2020-04-03T00:00:00Z"},
		{"03/04/2020 12:30 AM", MDY, "2020-03-04T00:30:00Z"},
		{"03/04/2020", "", ""},
		{"04.04.2020", "", "2020-04-04T00:00:00Z"},
		{"25.12.69", "", "1969-12-25T00:00:00Z"},
		{"12/25/68 1:00pm", "", "2068-12-25T13:00:00Z"},
		{"20-03-04", YMD, "2020-03-04T00:00:00Z"},
		{"Wed, 4 Mar 2020 05:06:07 GMT", "", "2020-03-04T05:06:07Z"},
		{"March 4th, 2020", DMY, "2020-03-04T00:00:00Z"},
		{"4 de marzo de 2020", "", "2020-03-04T00:00:00Z"},
		{"2020年3月4日", "", "2020-03-04T00:00:00Z"},
		{"2020-03", "", "2020-03-01T00:00:00Z"},
		{"20200304", "", "2020-03-04T00:00:00Z"},
		{"03/2021", "", "2021-03-01T00:00:00Z"},
		{"2021-02-29", "", ""},
		{"2020-03-04 25:00", "", ""},
		{"2020.05", "", ""},
		{"10-20", "", ""},
		{"March", "", ""},
	} {
		want, err := time.Parse(time.RFC3339, c.want)
		if got, ok := Date(c.text, c.order); ok != (err == nil) || ok && got != float64(want.UnixMilli())/1000 {
			t.Errorf("Date(%q, %q) = %v, %v; want %q", c.text, c.order, got, ok, c.want)
		}
	}
}

func TestDateReadsWhatTimeWrites(t *testing.T) {
	layouts := map[string]string{time.RFC3339: "", time.RFC1123Z: "", "02/01/2006 15:04:05": DMY, "1/2/2006 3:04:05 PM": MDY}
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.Int64Range(-4e9, 8e9).Draw(t, "seconds")
		for layout, order := range layouts {
			text := time.Unix(seconds, 0).UTC().Format(layout)
			if got, ok := Date(text, order); !ok || got != float64(seconds) {
				t.Fatalf("Date(%q) = %v, %v; want %d", text, got, ok, seconds)
			}
		}
		if got, _ := Date(string(AppendDate(nil, float64(seconds))), ""); got != float64(seconds) {
			t.Fatalf("%d came back as %v", seconds, got)
		}
	})
}

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{
		"1": "1", " 1.0\u00a0": "1", "01": "1", "+1": "1", "1.000e+00": "1", "-0.0": "0", "0.50": "0.5", "2E3": "2E3",
		"Yes": "Yes", "cafe\u0301": "café", "12345678901234567891": "12345678901234567891", "": "",
	} {
		if got := Label(text); got != want {
			t.Errorf("Label(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]bool{" ": true, "NA": true, " n/a ": true, "?": true, "#N/A": true, "None": false, "Na": false, "0": false} {
		if IsMissing(text) != want {
			t.Errorf("IsMissing(%q) = %v", text, !want)
		}
	}
	for text, want := range map[string][2]bool{"TRUE": {true, true}, " no": {false, true}, "1.0": {true, true}, "maybe": {}} {
		if v, ok := Bool(text); [2]bool{v, ok} != want {
			t.Errorf("Bool(%q) = %v, %v", text, v, ok)
		}
	}
	for text, want := range map[string]bool{"-Inf": true, "infinity": true, "1e999": true, "1e99": false, "info": false} {
		if IsInfinite(text) != want {
			t.Errorf("IsInfinite(%q) = %v", text, !want)
		}
	}
}

func TestPlainInputAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() {
		Number("-1234.5678", Point)
		Number("1.234,5", Comma)
		Date("2020-03-04 05:06:07", "")
		Label("setosa")
		Label("0.5")
		Bool("Yes")
		IsMissing("x")
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
