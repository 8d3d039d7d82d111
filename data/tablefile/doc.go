// Package tablefile reads tables from text, Excel and Parquet files, and writes them as CSV or xlsx.
//
// A file's content decides its format. Its first rows decide its layout: separator, header and columns. Its rows
// are then cut into blocks that all cores parse at once, while a tally counts what each column's cells could be.
// Kinds, decimal marks and date orders follow from the tallies of the whole file, and a column whose first rows
// misled is read again.
package tablefile
