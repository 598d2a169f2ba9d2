package chart

import (
	"image"
	"image/png"
	"io"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const dotsPerInch = 180

// WritePNG draws c as an image.
func (c *Chart) WritePNG(w io.Writer) error {
	s := c.measure(newTypesetter(false))
	canvas := vgimg.NewWith(vgimg.UseWH(s.size.X, s.size.Y), vgimg.UseDPI(dotsPerInch))
	s.draw(draw.New(canvas))
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, paletted(canvas.Image().(*image.RGBA)))
}

// WritePDF draws c as one page, with its fonts embedded.
func (c *Chart) WritePDF(w io.Writer) error {
	s := c.measure(newTypesetter(false))
	canvas := newPDF(s.size)
	s.draw(draw.NewCanvas(canvas, s.size.X, s.size.Y))
	return canvas.doc.Output(w)
}
