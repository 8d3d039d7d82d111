package grid_test

import (
	"testing"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/grid/gridtest"
)

func TestFormatCodesThatShowDates(t *testing.T) {
	for want, codes := range map[grid.Type][]string{
		grid.Date: {
			`yyyy\-mm\-dd`, `DD/MM/YY`, `mmm`, `[$-409]d-mmm-yy;@`, `m/d/yy h:mm AM/PM`,
			`yyyy-mm-dd hh:mm:ss.000`, `d "de" mmmm`, `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, `dd.mm.yyyy`,
		},
		grid.Number: {
			``, `@`, `General`, `Standard`, `0.00E+00`, `[Red]General`, `0.0 "days"`, `General\ \m`, `#,##0 USD`,
			`General" yd"`, `h:mm`, `mm:ss.0`, `h:mm AM/PM`, `[h]:mm`, `[mm]`, `_-* #,##0\ _D_M_-`,
		},
	} {
		for _, code := range codes {
			// The workbook's own definition overrides the built-in one, which is a date.
			styles := grid.NewStyles([]int{14}, map[int]string{14: code}, false)
			if got := styles.Cell(0, 45000).Type; got != want {
				t.Errorf("format %s gives type %d, want %d", code, got, want)
			}
		}
	}
}

func TestSerialDates(t *testing.T) {
	for _, c := range []struct {
		serial   float64
		from1904 bool
		want     string
	}{
		{1, false, "1900-01-01 00:00:00"},
		{59, false, "1900-02-28 00:00:00"},
		{61, false, "1900-03-01 00:00:00"},
		{39268.3333333333, false, "2007-07-05 08:00:00"},
		{2958465, false, "9999-12-31 00:00:00"},
		{0, true, "1904-01-01 00:00:00"},
		{37806, true, "2007-07-05 00:00:00"},
	} {
		if got := grid.NewStyles([]int{22}, nil, c.from1904).Cell(0, c.serial); got != gridtest.Date(t, c.want) {
			t.Errorf("day %v (from 1904: %v) = %v, want %s", c.serial, c.from1904, got, c.want)
		}
	}
}

func TestNumbersThatAreNoDates(t *testing.T) {
	styles := grid.NewStyles([]int{0, 21, 14}, nil, false)
	for style, number := range map[int]float64{0: 45000, 1: 0.25, 2: 20240131, 3: 7} {
		if got := styles.Cell(style, number); got != gridtest.Number(number) {
			t.Errorf("%v in style %d = %v, want the number", number, style, got)
		}
	}
}
