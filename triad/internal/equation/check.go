package equation

import (
	"go/token"
	"slices"

	"example.com/triadlab.git/internal/input"
)

// check sorts the names into settings, memory and what is learned, and into numbers and vectors.
func (r *Rule) check(own []string) *Error {
	given := slices.Concat(inputNames, vectorNames, SharedSettings)
	settings := map[string]string{} // from the name in the text to the setting's own spelling
	for _, name := range SharedSettings {
		settings[name] = name
	}
	for _, name := range own {
		switch {
		case !token.IsIdentifier(name):
			return errorAt(0, "the setting %q cannot stand in an equation: name it with letters, digits and _", name)
		case slices.Contains(given, canonical(name)):
			return errorAt(0, "%s is already given to every rule: take it out of settings, or choose another name", name)
		}
		given, settings[canonical(name)] = append(given, canonical(name)), name
	}
	if err := r.checkAssignments(given); err != nil {
		return err
	}
	if err := r.checkNames(given, settings); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.statements, func(s statement) bool { return s.name == "w" }) {
		line := 1
		if len(r.statements) > 0 {
			line = r.statements[len(r.statements)-1].line
		}
		return errorAt(line, "the rule learns nothing, because it never changes the weights w: add a line such as w += alpha*rho*delta*x")
	}
	for _, name := range own {
		if !slices.Contains(r.Settings, name) {
			return errorAt(0, "the setting %s is in no equation: use it, or take it out of settings", name)
		}
	}
	return r.checkTypes(given)
}

func (r *Rule) checkAssignments(given []string) *Error {
	r.learned = []string{"w"}
	learns := map[string]bool{"w": true}
	for _, s := range r.statements {
		before, seen := learns[s.name]
		switch {
		case s.name == "w" && !s.learns:
			return errorAt(s.line, "w is learned, so write its change alone: w += …")
		case seen && before != s.learns:
			return errorAt(s.line, "%s has both = and +=: keep += for what is learned, and write memory, such as a trace, as %s = %s + …", s.name, s.name, s.name)
		case s.learns && s.name != "w" && slices.Contains(given, s.name):
			return errorAt(s.line, "%s is given, so it cannot be learned: choose another name, or write %s = … to replace it for this step", s.name, s.name)
		case s.learns && !seen:
			r.learned = append(r.learned, s.name)
		}
		learns[s.name] = s.learns
	}
	return nil
}

// checkNames finds the memory, and refuses a name that nothing gives.
func (r *Rule) checkNames(given []string, settings map[string]string) (fault *Error) {
	known := slices.Clone(given)
	for _, s := range r.statements {
		if !slices.Contains(known, s.name) {
			known = append(known, s.name)
		}
	}
	assigned, read := map[string]bool{}, map[string]bool{}
	for _, s := range r.statements {
		s.value.walk(func(e *expression) {
			first := e.op == Variable && !read[e.name]
			read[e.name] = read[e.name] || e.op == Variable
			switch {
			case !first || assigned[e.name] || fault != nil:
			case !slices.Contains(known, e.name):
				fault = errorAt(e.line, "unknown name %s: the nearest is %s. Assign it with =, or declare it in settings", e.text, input.Nearest(e.name, known))
			case settings[e.name] != "":
				r.Settings = append(r.Settings, settings[e.name])
			case !slices.Contains(given, e.name) && !slices.Contains(r.learned, e.name):
				r.memory = append(r.memory, e.name)
			}
		})
		assigned[s.name] = assigned[s.name] || !s.learns
	}
	// A slip on the left of an equation would otherwise leave the intended name as it was.
	for _, s := range r.statements {
		if fault != nil || s.learns || read[s.name] || slices.Contains(given, s.name) {
			continue
		}
		s.value.walk(func(e *expression) {
			if e.op == Variable && !slices.Contains(given, e.name) && slices.Contains(r.memory, e.name) {
				fault = errorAt(s.line, "%s is assigned and never read: write %s if you meant that, or delete the line", s.name, e.text)
			}
		})
	}
	return fault
}

func (e *expression) walk(visit func(*expression)) {
	visit(e)
	for _, arg := range e.args {
		arg.walk(visit)
	}
}

// checkTypes takes a name for a vector once any of its equations gives one.
func (r *Rule) checkTypes(given []string) (fault *Error) {
	r.isVector = map[string]bool{"x": true, "x_next": true, "w": true}
	for changed := true; changed; {
		changed = false
		for _, s := range r.statements {
			if !r.isVector[s.name] && !slices.Contains(given, s.name) && r.givesVector(s.value) {
				r.isVector[s.name], changed = true, true
			}
		}
	}
	for _, s := range r.statements {
		vector, err := r.typeOf(s.value)
		switch {
		case err != nil:
			return err
		case vector && !r.isVector[s.name]:
			return errorAt(s.line, "%s is a number, and %s is a vector: make a number of it with dot", s.name, quote(s.value.text))
		case !vector && r.isVector[s.name] && !s.value.isZero():
			return errorAt(s.line, "%s is a vector, and %s is a number: multiply that by a vector, such as x", s.name, quote(s.value.text))
		}
	}
	return nil
}

func (r *Rule) givesVector(e *expression) bool {
	if e.op == Variable {
		return r.isVector[e.name]
	}
	return e.op != Dot && slices.ContainsFunc(e.args, r.givesVector)
}

// isZero reports a literal 0, which serves as a vector too.
func (e *expression) isZero() bool { return e.op == Constant && e.number == 0 }

func (r *Rule) typeOf(e *expression) (vector bool, fault *Error) {
	var vectors [2]bool
	for i, arg := range e.args {
		if vectors[i], fault = r.typeOf(arg); fault != nil {
			return false, fault
		}
	}
	if len(e.args) < 2 {
		return vectors[0] || e.op == Variable && r.isVector[e.name], nil
	}
	left, right := vectors[0], vectors[1]
	theVector, theNumber := e.args[0], e.args[1]
	if right {
		theVector, theNumber = theNumber, theVector
	}
	switch {
	case (e.op == Add || e.op == Sub) && left != right && !theNumber.isZero():
		fault = errorAt(e.line, "%s is a vector and %s is a number, so they cannot be added: multiply the number by a vector such as x, or make a number of the vector with dot",
			quote(theVector.text), quote(theNumber.text))
	case e.op == Mul && left && right:
		fault = errorAt(e.line, "%s multiplies two vectors: for their inner product write dot(a, b)", quote(e.text))
	case e.op == Div && right:
		fault = errorAt(e.line, "%s divides by a vector: divide by a number, such as dot(x, x)", quote(e.text))
	case e.op == Dot && (!left || !right):
		fault = errorAt(e.line, "%s needs two vectors: multiply by a number with *", quote(e.text))
	}
	return e.op != Dot && (left || right), fault
}
