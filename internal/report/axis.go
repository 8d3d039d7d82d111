package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// widen gives an axis a range that can be divided, if it has no value or only one.
func widen(a *plot.Axis) {
	const negligible = 1e-100
	if a.Min > a.Max {
		a.Min, a.Max = 0, 1
	}
	if size := max(math.Abs(a.Min), math.Abs(a.Max)); a.Max-a.Min <= max(size*1e-12, negligible) {
		if size <= negligible {
			size = 10
		}
		a.Min, a.Max = a.Min-size/10, a.Max+size/10
	}
}

// pad leaves a share of the range free at each end.
func pad(a *plot.Axis, share float64) {
	widen(a)
	if _, logarithmic := a.Scale.(plot.LogScale); logarithmic {
		room := math.Pow(a.Max/a.Min, share)
		a.Min, a.Max = a.Min/room, a.Max*room
		return
	}
	room := (a.Max - a.Min) * share
	a.Min, a.Max = a.Min-room, a.Max+room
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least x.
func roundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x {
			return factor * power
		}
	}
	return 10 * power
}

// roundTicks marks up to 8 round numbers, and fewer if they are long.
func roundTicks(low, high float64) []plot.Tick {
	for most := 7.0; ; most-- {
		step := roundStep((high - low) / most)
		ticks, room := ticksEvery(step, low, high), lettersAcross*step/(high-low)
		if most == 3 || !slices.ContainsFunc(ticks, func(t plot.Tick) bool { return float64(len(t.Label)+1) > room }) {
			return ticks
		}
	}
}

func wholeTicks(low, high float64) []plot.Tick {
	return ticksEvery(max(1, roundStep((high-low)/6)), low, high)
}

func ticksEvery(step, low, high float64) (ticks []plot.Tick) {
	decimals := int(-math.Floor(math.Log10(step) + 1e-9))
	for i := range 12 {
		x := (math.Ceil(low/step) + float64(i)) * step
		tick := plot.Tick{Value: min(x, high), Label: tickLabel(x)}
		if x != 0 && 0 < decimals && decimals < 7 { // 0.10 beside 0.12
			tick.Label = strconv.FormatFloat(x, 'f', decimals, 64)
		}
		if x <= high+step*1e-9 {
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

func tickLabel(x float64) string {
	if x == math.Round(x) && math.Abs(x) < 1e15 {
		return grouped(int(x))
	}
	return strconv.FormatFloat(x, 'g', 14, 64) // 14 digits hide the error of i·step
}

func percentTicks(low, high float64) []plot.Tick {
	ticks := roundTicks(100*low, 100*high)
	for i, tick := range ticks {
		ticks[i] = plot.Tick{Value: min(max(tick.Value/100, low), high), Label: tick.Label + "%"}
	}
	return ticks
}

// useLog makes an axis logarithmic if its values are positive and far apart, and reports whether it did.
func useLog(a *plot.Axis) bool {
	if !(a.Min > 0 && a.Max >= 30*a.Min) {
		return false
	}
	a.Scale, a.Tick.Marker = plot.LogScale{}, plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
		decades, factors := math.Log10(high/low), []float64{1}
		if decades < 3 {
			factors = []float64{1, 3}
		}
		for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power += math.Ceil(decades / 6) {
			for _, factor := range factors {
				if x := factor * math.Pow(10, power); low <= x && x <= high {
					ticks = append(ticks, plot.Tick{Value: x, Label: tickLabel(x)})
				}
			}
		}
		return ticks
	})
	return true
}

// useNames puts names at 0, 1, 2 and so on, each cut to its share of a width in letters.
func useNames(a *plot.Axis, names []string, width int) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(name, max(width, 3))})
	}
	a.Min, a.Max, a.Tick.Marker = -0.5, float64(len(names))-0.5, ticks
}

// lettersAcross is about how many letters fit along a chart's horizontal axis.
const lettersAcross = 48

// scoreAxis readies an axis that holds all its values of a metric.
func scoreAxis(a *plot.Axis, metric string) {
	pad(a, 0.05)
	if strings.HasSuffix(score(metric, 1), "%") {
		a.Min, a.Max, a.Tick.Marker = max(a.Min, -0.005), min(a.Max, 1.005), plot.TickerFunc(percentTicks)
	}
}
