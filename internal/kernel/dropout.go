package kernel

var dropout = dropoutGo

// The factors of the hash lowbias32.
const scrambleFirst, scrambleSecond = 0x7feb352d, 0x846ca68b

// Dropout multiplies each element of x by 0, with the chance rate, or else by
// 1/(1-rate). The choice depends on the seed and on the element's position
// alone, so the same seed drops the same elements again.
func Dropout(y, x []float32, seed uint32, rate float64) {
	dropout(y, x[:len(y)], seed, float32(rate*(1<<24)), float32(1/(1-rate)))
}

// dropoutGo draws a number below 2²⁴ for each element, and drops it if that is below limit.
func dropoutGo(y, x []float32, seed uint32, limit, factor float32) {
	for i, v := range x {
		h := seed + uint32(i)
		h = (h ^ h>>16) * scrambleFirst
		h = (h ^ h>>15) * scrambleSecond
		var kept int // an index, since a branch would be mispredicted
		if float32(h>>8) >= limit {
			kept = 1
		}
		y[i] = v * [2]float32{0, factor}[kept]
	}
}
