package data

// Kind says what a column holds.
type Kind string

// The kinds of column. Identifier and Text columns teach a network nothing, and are left out.
const (
	Numeric     Kind = "numeric"
	Categorical Kind = "categorical"
	Boolean     Kind = "boolean"
	Date        Kind = "date"
	Identifier  Kind = "identifier"
	Text        Kind = "text"
)

// A Table is columns of equal length.
type Table struct {
	// Source names the table in messages, such as a file and its sheet.
	Source  string
	Columns []*Column
	// Format is how the file was read, with every guess filled in.
	Format Format
	// Notes are what a user should know about how the table was read.
	Notes []string
	// Lines holds each row's line in the file, from 1. It is nil for a table made in memory.
	Lines []int32
}

// A Column holds either Numbers, or Codes and Levels.
type Column struct {
	Name string
	Kind Kind
	// Numbers holds a numeric column, or dates in Unix seconds. NaN is a missing value.
	// An identifier column that is written in digits has them too.
	Numbers []float64
	// Codes index Levels. -1 is a missing value.
	Codes []int32
	// Levels are the distinct values, as first spelt in the file.
	Levels []string
	// Spellings says how the file wrote each number, where the column has few enough to be class labels.
	Spellings map[float64]string
	// Notation is how the column's numbers or dates were written.
	Notation Notation
	// Fault names a cell that stops the column from being used, such as a word among numbers.
	Fault error
	// Notes are what a user should know about the column. Each names it.
	Notes []string
}

// Notation settles text that can be read in two ways, such as 1,234 and 03/04/2020.
type Notation struct {
	Decimal   string `json:"decimal,omitempty" enum:"point,comma" doc:"the decimal mark; guessed if absent"`
	DateOrder string `json:"date_order,omitempty" enum:"dmy,mdy,ymd" doc:"the order of day, month and year; guessed if absent"`
}

// Format overrides the guesses made in reading a file. A zero field is guessed.
type Format struct {
	Sheet     string `json:"sheet,omitempty" doc:"the workbook's sheet; the first that holds a table if absent"`
	Encoding  string `json:"encoding,omitempty" doc:"the text encoding, such as windows-1252; UTF-8 if absent"`
	Separator string `json:"separator,omitempty" enum:"comma,semicolon,tab,bar,space" doc:"what separates cells; guessed if absent"`
	Header    *int   `json:"header,omitempty" min:"0" doc:"the line that names the columns, from 1, or 0 for none; guessed if absent"`
	Notation
	Kinds map[string]Kind `json:"kinds,omitempty" enum:"numeric,categorical,boolean,date,identifier,text" doc:"a kind for each named column; guessed if absent"`
}

// A Field is what a model remembers of a column, so that later files are read the same way.
type Field struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Notation
	// Use is what the model does with the column.
	Use Use `json:"use"`
}

// Use is a column's part in a model.
type Use string

// The uses of a column.
const (
	Input  Use = "input"
	Target Use = "target"
	Weight Use = "weight"
	Unused Use = "unused"
)

// Schema lists every column of the training file, in the file's order.
type Schema []Field

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// Len returns the number of rows.
func (c *Column) Len() int { return max(len(c.Numbers), len(c.Codes)) }

// Match returns where each field stands among a table's column names, or -1. The error names the first input
// that the table, called source, lacks.
func (s Schema) Match(source string, names []string) ([]int, error) {
	positions := s.positions(names)
	for i, field := range s {
		if field.Use == Input && positions[i] == notFound {
			return positions, s.lacking(source, field, names)
		}
	}
	return positions, nil
}
