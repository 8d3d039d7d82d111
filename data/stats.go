package data

import (
	"math"
	"slices"
)

// A Summary describes some numbers.
type Summary struct {
	Count int
	// Deviation is the standard deviation, with Count as its divisor.
	Mean, Deviation, Min, Max float64
}

// summarize takes nil for equal weights. It sums differences from the first number, which keeps the digits
// of a column near 1e11.
func summarize(numbers, weights []float64) Summary {
	if len(numbers) == 0 {
		return Summary{}
	}
	first := numbers[0]
	s := Summary{Count: len(numbers), Min: first, Max: first}
	var total, sum, squares float64
	for i, x := range numbers {
		w := weightAt(weights, i)
		total, sum = total+w, sum+w*(x-first)
		if x < s.Min {
			s.Min = x
		}
		if x > s.Max {
			s.Max = x
		}
	}
	s.Mean = first + sum/total
	for i, x := range numbers {
		squares += weightAt(weights, i) * (x - s.Mean) * (x - s.Mean)
	}
	s.Deviation = math.Sqrt(squares / total)
	return s
}

func weightAt(weights []float64, i int) float64 {
	if weights == nil {
		return 1
	}
	return weights[i]
}

// mostSorted numbers place a quantile to about 0.3% of the rows.
const mostSorted = 1 << 15

// sortedSample returns the numbers in order, or an even sample of them if they are many.
func sortedSample(numbers []float64) []float64 {
	sample := make([]float64, min(len(numbers), mostSorted))
	for i := range sample {
		// A fixed stride could fall in step with a cycle in the rows.
		from, to := i*len(numbers)/len(sample), (i+1)*len(numbers)/len(sample)
		sample[i] = numbers[from+int(mix(uint64(i))%uint64(to-from))]
	}
	slices.Sort(sample)
	return sample
}

// quantile interpolates between the sorted numbers, as NumPy does by default.
func quantile(sorted []float64, share float64) float64 {
	whole, fraction := math.Modf(share * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + fraction*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}

// mix scrambles bits as SplitMix64 does.
func mix(h uint64) uint64 {
	h += 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
