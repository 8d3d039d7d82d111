// Package numeric has the small functions on numbers that the standard library lacks.
package numeric

import (
	"math"
	"strconv"
)

// UpTo returns 0 to n-1.
func UpTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Finite reports whether none of the numbers is infinite or NaN.
func Finite[T float32 | float64](numbers ...T) bool {
	for _, x := range numbers {
		if !(math.Abs(float64(x)) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// Rounded keeps so many significant digits of x.
func Rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}
