package chart

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// paletted reduces an opaque image to its 256 commonest colours, which a chart hardly exceeds but at
// its edges. Such a PNG is encoded in a fraction of the time. Colours that agree in the first five
// bits of each channel count as one, their mean.
func paletted(from *image.RGBA) *image.Paletted {
	type bin struct{ r, g, b, count int }
	binOf := func(pixel []uint8) int { return int(pixel[0]>>3)<<10 | int(pixel[1]>>3)<<5 | int(pixel[2]>>3) }
	bins := make([]bin, 1<<15)
	for i := 0; i < len(from.Pix); i += 4 {
		pixel := from.Pix[i : i+3]
		b := &bins[binOf(pixel)]
		b.r, b.g, b.b, b.count = b.r+int(pixel[0]), b.g+int(pixel[1]), b.b+int(pixel[2]), b.count+1
	}
	var used []int
	for i, b := range bins {
		if b.count > 0 {
			used = append(used, i)
		}
	}
	slices.SortStableFunc(used, func(i, j int) int { return cmp.Compare(bins[j].count, bins[i].count) })

	var palette color.Palette
	index := make([]uint8, len(bins))
	for _, i := range used {
		b := bins[i]
		mean := func(sum int) uint8 { return uint8((sum + b.count/2) / b.count) }
		c := color.RGBA{mean(b.r), mean(b.g), mean(b.b), 0xff}
		if len(palette) < 256 {
			palette = append(palette, c)
		}
		index[i] = uint8(palette.Index(c))
	}
	to := image.NewPaletted(from.Rect, palette)
	for i := range to.Pix {
		to.Pix[i] = index[binOf(from.Pix[4*i:4*i+3])]
	}
	return to
}
