package kernel

var (
	add        = addGo
	sub        = subGo
	mul        = mulGo
	mulAdd     = mulAddGo
	scale      = scaleGo
	addScaled  = addScaledGo
	sum        = sumGo
	dot        = dotGo
	sumSquares = sumSquaresGo
)

// Add sets dst = a + b.
func Add(dst, a, b []float32) { add(dst, a[:len(dst)], b[:len(dst)]) }

func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Sub sets dst = a - b.
func Sub(dst, a, b []float32) { sub(dst, a[:len(dst)], b[:len(dst)]) }

func subGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// Mul sets dst = a·b, element by element.
func Mul(dst, a, b []float32) { mul(dst, a[:len(dst)], b[:len(dst)]) }

func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// MulAdd adds a·b to dst, element by element.
func MulAdd(dst, a, b []float32) { mulAdd(dst, a[:len(dst)], b[:len(dst)]) }

func mulAddGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Scale sets dst = k·a.
func Scale(dst, a []float32, k float32) { scale(dst, a[:len(dst)], k) }

func scaleGo(dst, a []float32, k float32) {
	for i := range dst {
		dst[i] = k * a[i]
	}
}

// AddScaled adds k·a to dst.
func AddScaled(dst, a []float32, k float32) { addScaled(dst, a[:len(dst)], k) }

func addScaledGo(dst, a []float32, k float32) {
	for i := range dst {
		dst[i] += k * a[i]
	}
}

// Sum returns the sum of a.
func Sum(a []float32) float32 { return sum(a) }

func sumGo(a []float32) float32 {
	var total float64
	for _, v := range a {
		total += float64(v)
	}
	return float32(total)
}

// Dot returns the sum of a·b.
func Dot(a, b []float32) float32 { return dot(a, b[:len(a)]) }

func dotGo(a, b []float32) float32 {
	var total float64
	for i, v := range a {
		total += float64(v) * float64(b[i])
	}
	return float32(total)
}

// SumSquares returns the sum of a², in float64 so that it cannot overflow.
func SumSquares(a []float32) float64 { return sumSquares(a) }

func sumSquaresGo(a []float32) float64 {
	var total float64
	for _, v := range a {
		total += float64(v) * float64(v)
	}
	return total
}
