package simd

// Operator is an arithmetic operator that has a kernel.
type Operator uint8

// The operators. Divide is only for floats.
const (
	Plus Operator = iota
	Minus
	Times
	Divide
)

// Integers sets dst[i] to a[i] op b[i], which wraps. It returns the Magnitude of each operand, from which the
// caller can tell that nothing did. An operand is as long as dst, or one word that stands for every row.
// dst overlaps neither.
func (op Operator) Integers(dst, a, b []int64) (aMagnitude, bMagnitude int64) {
	done, aMagnitude, bMagnitude := integersFast(op, dst, a, b)
	if op == Times && (aMagnitude|bMagnitude)>>31 != 0 {
		operatePortable(op, dst[:done], a, b) // AVX2 multiplies only 32 bits by 32
	}
	a, b = operandFrom(a, done), operandFrom(b, done)
	operatePortable(op, dst[done:], a, b)
	return aMagnitude | magnitudePortable(a), bMagnitude | magnitudePortable(b)
}

// Floats is Integers for floats.
func (op Operator) Floats(dst, a, b []float64) {
	done := floatsFast(op, dst, a, b)
	operatePortable(op, dst[done:], operandFrom(a, done), operandFrom(b, done))
}

func operandFrom[T any](operand []T, start int) []T {
	if len(operand) == 1 {
		return operand
	}
	return operand[start:]
}

// indexMask is ANDed with a row to index an operand.
func indexMask[T any](operand []T) int {
	if len(operand) == 1 {
		return 0
	}
	return -1
}

func operatePortable[T int64 | float64](op Operator, dst, a, b []T) {
	aMask, bMask := indexMask(a), indexMask(b)
	switch op {
	case Plus:
		for i := range dst {
			dst[i] = a[i&aMask] + b[i&bMask]
		}
	case Minus:
		for i := range dst {
			dst[i] = a[i&aMask] - b[i&bMask]
		}
	case Times:
		for i := range dst {
			dst[i] = a[i&aMask] * b[i&bMask]
		}
	case Divide:
		for i := range dst {
			dst[i] = a[i&aMask] / b[i&bMask]
		}
	}
}
