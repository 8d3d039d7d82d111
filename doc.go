// Package nnctl is a neural-network framework with pluggable layers, and its command line. The
// code is in the packages below this one.
//
//   - [example.com/nnctl/model] trains, saves, loads and predicts. Start there.
//   - [example.com/nnctl/layer], [example.com/nnctl/loss] and [example.com/nnctl/optim] hold the
//     parts of a network, and take new ones.
//   - [example.com/nnctl/data] turns columns into tensors, and [example.com/nnctl/data/tablefile]
//     reads them from files.
//   - [example.com/nnctl/cli] is the nnctl command, for programs that add parts of their own.
package nnctl
