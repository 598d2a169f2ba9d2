package learn

// A sumTree holds positive numbers, and finds where their running sum passes a value, in a time
// that grows with the logarithm of their count. Node i is the sum of nodes 2i and 2i + 1, and the
// numbers are the second half.
type sumTree []float64

func (t sumTree) total() float64 { return t[1] }

// set replaces a number, or adds the next one.
func (t *sumTree) set(at int, value float64) {
	if at >= len(*t)/2 {
		t.grow()
	}
	nodes := *t
	i := len(nodes)/2 + at
	nodes[i] = value
	for i /= 2; i > 0; i /= 2 {
		nodes[i] = nodes[2*i] + nodes[2*i+1]
	}
}

// grow doubles the room for numbers.
func (t *sumTree) grow() {
	room := max(len(*t), 1)
	nodes := make(sumTree, 2*room)
	copy(nodes[room:], (*t)[len(*t)/2:])
	for i := room - 1; i > 0; i-- {
		nodes[i] = nodes[2*i] + nodes[2*i+1]
	}
	*t = nodes
}

// find returns the first number at which the running sum passes u, and its place.
func (t sumTree) find(u float64) (at int, value float64) {
	i := 1
	for i < len(t)/2 {
		i *= 2
		if u >= t[i] && t[i+1] > 0 { // rounding must not lead into the empty part
			u -= t[i]
			i++
		}
	}
	return i - len(t)/2, t[i]
}
