package kernel

import "golang.org/x/sys/cpu"

// supported returns the sets that this processor runs, indexed by InstructionSet.
func supported() []set {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return []set{plain}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL:
		return []set{plain, avx2}
	}
	return []set{plain, avx2, avx512}
}

var avx2 = set{
	dotAVX2, axpySquaresAVX2, axpbyAVX2, scaleAVX2, maxAbsAVX2, orderAVX2, adamAVX2, walkBMI2,
	OpSet{
		sumRowsAVX2, dotRowsAVX2, addOuterAVX2,
		addAVX2, subAVX2, mulAVX2, divAVX2, gateAVX2, coSquareAVX2, tanhAVX2,
	},
	[]machineKernel{{8, machine8AVX2}, {16, machine16AVX2}},
}

var avx512 = set{
	dotAVX512, axpySquaresAVX512, axpbyAVX512, scaleAVX512, maxAbsAVX512, orderAVX512, adamAVX512, walkBMI2,
	OpSet{
		sumRowsAVX512, dotRowsAVX512, addOuterAVX512,
		addAVX512, subAVX512, mulAVX512, divAVX512, gateAVX512, coSquareAVX512, tanhAVX512,
	},
	[]machineKernel{{8, machine8AVX512}, {16, machine16AVX512}, {32, machine32AVX512}},
}
