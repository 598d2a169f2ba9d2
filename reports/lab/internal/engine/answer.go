package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

// An answer is the work on one request.
type answer struct {
	*Engine
	Request
	*setup
	ctx context.Context

	mu      sync.Mutex // training calls pause from several goroutines
	yielded time.Time
}

// parts holds what to show, by the id of an element.
type parts map[string]markup

func (a *answer) give() error {
	if a.Want == "" || a.ctx.Err() != nil {
		return nil
	}
	l, err := parseLink(a.Link)
	if err != nil {
		return err
	}
	if a.Want == Step && a.player != nil && a.player.link == l.run().String() {
		a.setup = a.player.setup
		a.link = l
		return a.showStep()
	}
	if a.setup, err = open(l); err != nil {
		return err
	}
	if a.Want != Page && a.Want != Step {
		return a.download()
	}
	// What the eye is on comes first.
	for _, stage := range []func() error{a.showControls, a.showChosen, a.showOthers, a.showStep, a.showEdges} {
		if err := a.pause(); err != nil {
			return err
		}
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// pause lets a newer request in, and returns an error once there is one.
func (a *answer) pause() error {
	const between = 25 * time.Millisecond
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.yielded) > between {
		a.yield()
		a.yielded = time.Now()
	}
	return a.ctx.Err()
}

func (a *answer) show(p parts) error {
	html := map[string]string{}
	for id, m := range p {
		html[id] = string(m)
	}
	a.reply(Reply{Parts: html})
	return a.ctx.Err()
}

func (a *answer) reply(r Reply) {
	r.ID = a.ID
	if a.ctx.Err() == nil {
		a.send(r)
	}
}

func (a *answer) showControls() error {
	rule := a.ruleText()
	texts := map[string]string{textKey: a.environmentText(), ruleKey: rule.Update, ownKey: rule.Own}
	if len(texts[textKey]) > MaxLink/3 && !a.has(textKey) { // as escaped in a link, it may not fit
		texts[textKey] = ""
	}
	a.reply(Reply{Texts: texts})
	return a.show(parts{
		"problem": a.problemView(), "switches": a.switchesView(), "controls": a.controlsView(), "tour": a.tourView(),
		"equation": a.equationView(), "rule-status": rule.view(), "table": a.tableView(), "take": a.takeView(),
	})
}

func (a *answer) showChosen() error {
	live := &liveCurve{answer: a, shown: time.Now()}
	if err := a.train(a.setup, a.chosen, live.add); err != nil {
		return err
	}
	pin := a.pinned()
	return a.show(parts{
		"verdict": a.verdictView(), "notes": a.notesView(), "cells": a.cellsView(), "pin": a.pinView(pin),
		"curve": a.curveView(pin.row), "spectrum": a.spectrumView(pin.row),
	})
}

func (a *answer) showOthers() error {
	shown := time.Now()
	for i := len(a.cells) - 1; i >= 0; i-- {
		if err := a.train(a.setup, i, nil); err != nil {
			return err
		}
		if i == 0 || time.Since(shown) > frame {
			shown = time.Now()
			if err := a.show(parts{"cells": a.cellsView()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// frame is the time between two drawings of work under way.
const frame = 150 * time.Millisecond

// train fills in a row of s, from the cache if it can.
func (a *answer) train(s *setup, i int, watch func(triad.Checkpoint)) error {
	if s.rows[i].Verdict != "" {
		return nil
	}
	row, known := a.cache.find(s.cells[i].Key())
	if !known {
		var err error
		row, err = s.cells[i].Run(a.ctx, func(c triad.Checkpoint) {
			if a.pause() == nil && watch != nil {
				watch(c)
			}
		})
		if err != nil {
			return err
		}
		a.cache.keep(s.cells[i].Key(), row)
	}
	s.rows[i] = row
	return nil
}

// A pin is the run to compare with. It has a row or else a fault, or neither if nothing is pinned.
type pin struct {
	link  link
	row   *result.Row
	fault string
}

func (a *answer) pinned() pin {
	if !a.has(pinKey) {
		return pin{}
	}
	if a.file != "" {
		defer a.useFile(a.file)
	}
	l, err := parseLink(a.link[pinKey])
	var s *setup
	if err == nil {
		s, err = open(l)
	}
	if err == nil {
		err = a.train(s, s.chosen, nil)
	}
	if err != nil {
		return pin{fault: faults(err)[0].Message}
	}
	return pin{link: l, row: s.row()}
}

// showEdges marks on each slider where theory puts the edge of stability.
func (a *answer) showEdges() error {
	sliders, blank := a.sliders(), parts{}
	var theory *explain.Study
	if len(a.row().Theory.Eigenvalues) > 0 && study.Predicted(a.row()) {
		var err error
		if theory, err = explain.Open(a.ofChosen()); err != nil {
			return err
		}
	}
	for _, c := range sliders {
		e := edge{}
		switch {
		case theory == nil || c.Unused:
		case c.Key == "alpha":
			e = stepEdge(c, a.row())
		default:
			if err := a.pause(); err != nil {
				return err
			}
			scanned, err := theory.Edges(a.ctx, c.Key)
			if err != nil {
				return err
			}
			if len(scanned) == 1 {
				e = scannedEdge(c, scanned[0])
			}
		}
		if e.Text == "" {
			blank[c.edgeID()] = ""
		} else if err := a.show(parts{c.edgeID(): e.view()}); err != nil {
			return err
		}
	}
	return a.show(blank)
}

// A rowCache keeps the rows that were used last, so that a switch or a pin costs no training.
type rowCache []cachedRow

type cachedRow struct {
	key string
	row result.Row
}

const cachedRows = 48

func (c *rowCache) find(key string) (result.Row, bool) {
	i := slices.IndexFunc(*c, func(r cachedRow) bool { return r.key == key })
	if i < 0 {
		return result.Row{}, false
	}
	found := (*c)[i]
	*c = append(slices.Delete(*c, i, i+1), found)
	return found.row, true
}

func (c *rowCache) keep(key string, row result.Row) {
	if len(*c) == cachedRows {
		*c = slices.Delete(*c, 0, 1)
	}
	*c = append(*c, cachedRow{key, row})
}
