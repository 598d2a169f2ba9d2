package sparse

import "iter"

// Components returns the strongly connected components of the graph that has an edge i → j for
// each entry of the square matrix m, and the number of each row's component. Edges lead only to
// the same or an earlier component (Tarjan's algorithm).
func (m *Matrix) Components() (components [][]int, of []int) {
	n := m.rows
	space := make([]int, 7*n)
	of, found, low, cursor := space[:n:n], space[n:2*n], space[2*n:3*n], space[3*n:4*n]
	path, open, members := space[4*n:4*n:5*n], space[5*n:5*n:6*n], space[6*n:6*n]
	count := 0
	enter := func(i int) {
		count++
		found[i], low[i], cursor[i], of[i] = count, count, m.start[i], -1
		path, open = append(path, i), append(open, i)
	}
	for root := range n {
		if found[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			i := path[len(path)-1]
			if cursor[i] < m.start[i+1] {
				j := int(m.index[cursor[i]])
				if found[j] == 0 {
					enter(j)
					continue
				}
				if of[j] < 0 {
					low[i] = min(low[i], low[j])
				}
				cursor[i]++
				continue
			}
			path = path[:len(path)-1]
			if low[i] == found[i] {
				first := len(members)
				for of[i] < 0 {
					j := open[len(open)-1]
					open, members, of[j] = open[:len(open)-1], append(members, j), len(components)
				}
				components = append(components, members[first:len(members):len(members)])
			}
		}
	}
	return components, of
}

// Spread extends marked to every row that the edges of m lead to from a marked one.
func (m *Matrix) Spread(marked []bool) {
	queue := make([]int32, 0, m.rows)
	for i, is := range marked {
		if is {
			queue = append(queue, int32(i))
		}
	}
	for k := 0; k < len(queue); k++ {
		for _, j := range m.Row(int(queue[k])).Index() {
			if !marked[j] {
				marked[j], queue = true, append(queue, j)
			}
		}
	}
}

// Blocks yields the part of the square matrix m within each strongly connected component of its
// marked rows. The eigenvalues of the marked part of m are those of its blocks.
func (m *Matrix) Blocks(marked []bool) iter.Seq[*Matrix] {
	return func(yield func(*Matrix) bool) {
		c := Chain{Moves: m}
		var rows []int
		for i, is := range marked {
			if is {
				rows = append(rows, i)
			}
		}
		local := make([]int, m.rows)
		if len(rows) < m.rows {
			c = c.within(rows, local)
		}
		components, _ := c.Moves.Components()
		for _, states := range components {
			if !yield(c.within(states, local).Moves) {
				return
			}
		}
	}
}
