package pages

import (
	"strings"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

func (x explanation) methods() reports.Document {
	t := reports.Table{
		Caption: "The same data and features, under each method with those of the settings that it takes",
		Header:  []string{"method", "mean update", "least real part", "largest α: mean", "mean square", "fixed-point error"},
	}
	var reasons, heavy []string
	unknown := map[string][]string{}
	for _, m := range x.Methods {
		if m.Theory.Verdict == result.Unknown {
			unknown[m.Theory.Reason] = append(unknown[m.Theory.Reason], m.Name)
			if len(unknown[m.Theory.Reason]) == 1 {
				reasons = append(reasons, m.Theory.Reason)
			}
			continue
		}
		verdict, limit, square := reports.Mark("stable", true), m.Theory.MaxAlpha, m.Theory.MaxAlphaMeanSquare
		if m.Direct {
			verdict = reports.Mark("solved directly", true)
		} else if m.Theory.Verdict == result.StepTooLarge {
			verdict = reports.Text("not at this α")
		} else if m.Theory.Verdict == result.Unstable {
			verdict, limit, square = reports.Mark("UNSTABLE", false), result.None, result.None
		}
		if m.InfiniteVariance {
			heavy = append(heavy, m.Name)
		}
		t.Rows = append(t.Rows, []reports.Cell{
			reports.Text(m.Name), verdict, reports.Num(float64(m.Theory.MinEigenvalue)),
			reports.Num(float64(limit)), reports.Num(float64(square)), x.value(m.Theory.FixedPointError),
		})
	}
	if t.Rows == nil {
		return nil
	}
	var list reports.List
	if heavy != nil {
		list = append(list, strings.Join(heavy, ", ")+": the trace has infinite variance, so sampled runs need not follow the mean.")
	}
	for _, reason := range reasons {
		list = append(list, strings.Join(unknown[reason], ", ")+": "+reason+".")
	}
	return reports.Document{reports.Heading("Other methods"), t, list}
}
