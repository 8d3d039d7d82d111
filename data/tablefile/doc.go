// Package tablefile reads tables from text, Excel and Parquet files, and writes them as CSV or xlsx.
//
// [Read] takes a file through these steps:
//
//   - Its content decides its format (file.go), and a source cuts it into blocks of rows (text.go, book.go).
//   - Its first rows decide its layout: separator, header and columns (separator.go, header.go, layout.go).
//   - All cores split blocks into cells (scan.go, split.go), drop what is no data (tidy.go, footer.go), and parse
//     each column (numbers.go, labels.go), while a tally counts what its cells could be (shape.go, tally.go).
//   - Decimal marks, date orders, kinds and faults follow from the tallies of the whole file (settle.go, kind.go,
//     faults.go). A column whose first rows misled is read again.
//
// [Transform] takes the same steps for a model's columns, but writes out each block and keeps none.
package tablefile
