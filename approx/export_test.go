package approx

// Checked is the list of admitted operations, for the test that keeps it true.
var Checked = checked
