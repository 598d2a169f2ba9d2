// Command gen writes the amd64 kernels with avo. Each kernel is written once, against a vector
// width, and comes out for AVX2 and for AVX-512. Run it with go generate.
//
// Operands follow Go's assembler: sources first, in the reverse of Intel's order, then the destination.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	build.Package("example.com/triadlab.git/internal/kernel")
	walk()
	width{"", 8}.walkLockstep()
	for _, w := range []width{{"AVX2", 4}, {"AVX512", 8}} {
		for vectors := 8 / w.lanes; vectors <= tile; vectors *= 2 {
			w.machine(vectors)
		}
		w.dot()
		w.axpySquares()
		w.axpby()
		w.scale()
		w.maxAbs()
		w.order()
		w.adam()
		w.sumRows()
		w.dotRows()
		w.addOuter()
		w.entrywise()
		w.tanh()
	}
	build.Generate()
}
