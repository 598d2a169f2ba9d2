package pages

import (
	"math"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad"
)

// Settings lists the settings that an experiment takes, by what they belong to.
func Settings(style reports.Style) Page {
	var all []listedSetting
	var tables reports.Document
	for _, role := range []string{"problem", "data", "learner", "run"} {
		var list []listedSetting
		for _, s := range triad.Settings() {
			if s.Role == role {
				list = append(list, listedSetting{Name: s.Name, Default: s.Default, Doc: s.Doc + numberRange(s), Role: role})
			}
		}
		all, tables = append(all, list...), append(tables, settingsTable(role+" setting", list))
	}
	if !style.ForReading() {
		tables = reports.Document{settingsTable("setting", all)}
	}
	return Page{Data: all, Document: append(tables, reports.Paragraph(
		"Any setting but "+notation.List(single())+" may be a list, or a range such as "+
			"{ from = 1e-4, to = 0.1, count = 16, log = true }; these multiply out. "+
			"An environment may bring its own defaults."))}
}

func single() (names []string) {
	for _, s := range triad.Settings() {
		if s.Single {
			names = append(names, s.Name)
		}
	}
	return names
}

// numberRange gives the range of a number, if it has an upper end.
func numberRange(s triad.Setting) string {
	if !s.Numeric || math.IsInf(s.Max, 1) {
		return ""
	}
	return " (" + notation.Number(s.Min) + " to " + notation.Number(s.Max) + ")"
}

// typed writes a default as a user would.
func typed(value any) string {
	if word, isWord := value.(string); isWord || value == nil {
		return word
	}
	return input.Of(value).TOML()
}

// A listedSetting is a setting, a method's own setting or an environment's parameter.
type listedSetting struct {
	Name    string `json:"name"`
	Default any    `json:"default"`
	Doc     string `json:"doc"`
	Role    string `json:"role,omitempty"`
}

func settingsTable(kind string, settings []listedSetting) reports.Table {
	table := reports.Table{Header: []string{kind, "default", "meaning"}}
	for _, s := range settings {
		table.Rows = append(table.Rows, texts(s.Name, typed(s.Default), s.Doc))
	}
	return table
}
