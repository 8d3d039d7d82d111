package kernel

var gather = gatherGo

// Gather fills dst with the chosen rows of a matrix, which are width ≥ 1 numbers long.
func Gather(dst, matrix []float32, rows []int, width int) {
	count := len(matrix) / width
	for _, row := range rows {
		if row < 0 || row >= count {
			panic("kernel: no such row")
		}
	}
	gather(dst[:len(rows)*width], matrix, rows, width)
}

// Its twins fetch rows ahead of time, since in a shuffled table each is a wait for memory.
func gatherGo(dst, matrix []float32, rows []int, width int) {
	for i, row := range rows {
		copy(dst[i*width:][:width], matrix[row*width:])
	}
}
