// Package data turns the columns of a table into a network's inputs and targets. It reads no files.
//
// Data takes one way through it:
//
//   - [NewProblem] settles what a [Table] is for: its targets, task, classes and usable rows.
//   - [Problem.Split] and [Problem.Folds] share out the rows.
//   - [FitInputs] and [Encoding.FitTargets] fit an [Encoding] on the training rows alone. It is plain data,
//     which a model saves as JSON.
//   - [Encoding.Bind] applies it to any table with the same columns, and [Encoding.Row] to one row of Go values.
//     [Encoding.Truth] finds a table's right answers.
//
// A [Fingerprint] tells later which rows a model has seen.
package data
