package data

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"

	"example.com/nnctl/data/internal/value"
)

// A Fingerprint remembers which rows a model was trained, validated and tested on, in five bytes a row.
type Fingerprint struct {
	// Hashes has four bytes for each row of the table, from its input values.
	Hashes []byte `json:"hashes"`
	// Roles has each row's Role.
	Roles []byte `json:"roles"`
}

// A Role is what a row was to a model.
type Role uint8

// The roles, from the least seen to the most. A row of a fold has a role above these.
const (
	Unseen Role = iota
	Tested
	Validated
	Trained
	firstFold
)

// Fold returns the fold that held a row out. The other folds trained on it.
func (r Role) Fold() (fold int, ok bool) { return int(r) - int(firstFold), r >= firstFold }

// Fingerprint records the parts. If the training rows were cut into folds, give those too.
func (p *Problem) Fingerprint(parts Parts, folds []Parts) *Fingerprint {
	f := &Fingerprint{Hashes: hashRows(p.Schema, p.Table.Columns, p.Table.Len()), Roles: make([]byte, p.Table.Len())}
	lists := [][]int{Tested: parts.Test, Validated: parts.Validation, Trained: parts.Train}
	for _, fold := range folds {
		lists = append(lists, fold.Validation)
	}
	for role, rows := range lists {
		for _, row := range rows {
			f.Roles[row] = byte(role)
		}
	}
	return f
}

// Repeats counts the rows that have the same inputs as one of some other rows.
func (p *Problem) Repeats(rows, others []int) (n int) {
	hashes, seen := hashRows(p.Schema, p.Table.Columns, p.Table.Len()), map[[4]byte]bool{}
	for _, row := range others {
		seen[[4]byte(hashes[4*row:])] = true
	}
	for _, row := range rows {
		if seen[[4]byte(hashes[4*row:])] {
			n++
		}
	}
	return n
}

// Match returns the role of each row of a table, and whether the table is the training table itself.
// In another table, rows are known by their inputs, and a row that had several roles gets the most seen.
// So a row that was trained on never passes as unseen, while an unseen row may pass as trained.
func (f *Fingerprint) Match(schema Schema, t *Table) (roles []Role, same bool, err error) {
	if len(f.Hashes) != 4*len(f.Roles) {
		return nil, false, errors.New("the model's fingerprint of its data is damaged")
	}
	columns, err := schema.columns(t, Input)
	if err != nil {
		return nil, false, err
	}
	hashes := hashRows(schema, columns, t.Len())
	roles = make([]Role, t.Len())
	if same = bytes.Equal(hashes, f.Hashes); same {
		for row, role := range f.Roles {
			roles[row] = Role(role)
		}
		return roles, true, nil
	}
	seen := make(map[[4]byte]Role, len(f.Roles))
	for row, role := range f.Roles {
		hash := [4]byte(f.Hashes[4*row:])
		seen[hash] = seen[hash].and(Role(role))
	}
	for row := range roles {
		roles[row] = seen[[4]byte(hashes[4*row:])]
	}
	return roles, false, nil
}

// and returns the role of a row that had two.
func (r Role) and(other Role) Role {
	if r != other && min(r, other) >= Trained {
		return Trained
	}
	return max(r, other)
}

// hashRows hashes what stays the same when a file is saved in another format: numbers as 32-bit floats,
// dates to the second, and labels in any letter case.
func hashRows(schema Schema, columns []*Column, rows int) []byte {
	sums := make([]uint64, rows)
	for i, field := range schema {
		switch {
		case field.Use != Input:
		case field.Kind == Date:
			columns[i].hashInto(sums, math.Round, nil)
		default:
			columns[i].hashInto(sums, func(x float64) float64 { return float64(float32(x)) }, plainest)
		}
	}
	hashes := make([]byte, 0, 4*rows)
	for _, sum := range sums {
		hashes = binary.LittleEndian.AppendUint32(hashes, uint32(sum))
	}
	return hashes
}

// plainest returns the text that all the spellings that could match a label share.
func plainest(label string) string {
	if truth, ok := value.Bool(label); ok {
		return fmt.Sprint(truth)
	}
	if x, ok := labelNumber(label); ok {
		return string(value.AppendNumber(nil, x))
	}
	return fold(label)
}

// hashInto mixes each row's value into its sum.
func (c *Column) hashInto(sums []uint64, round func(float64) float64, spell func(string) string) {
	if c.Numbers != nil {
		for row, x := range c.Numbers {
			if x = round(x); x == 0 {
				x = 0 // not -0
			}
			if math.IsNaN(x) {
				x = math.Inf(-1) // NaNs differ in their bits
			}
			sums[row] = mix(sums[row] ^ math.Float64bits(x))
		}
		return
	}
	levels := make([]uint64, len(c.Levels)+1)
	for i, label := range c.Levels {
		h := fnv.New64a()
		h.Write([]byte(spell(label)))
		levels[i+1] = h.Sum64()
	}
	for row, code := range c.Codes {
		sums[row] = mix(sums[row] ^ levels[code+1])
	}
}

// Digest returns a short text that changes with any value that training or splitting uses.
func (p *Problem) Digest() string {
	sums := make([]uint64, p.Table.Len())
	for i, c := range p.Table.Columns {
		if p.Schema[i].Use != Unused || c.Name == p.manner().Group {
			c.hashInto(sums, func(x float64) float64 { return x }, value.Label)
		}
	}
	var digest uint64
	for _, sum := range sums {
		digest = mix(digest ^ sum)
	}
	return fmt.Sprintf("%016x", digest)
}
