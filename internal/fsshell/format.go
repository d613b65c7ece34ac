package fsshell

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// binaryPrefixes stand for the powers of 1024.
const binaryPrefixes = "KMGTPE"

// size prints a number, with -h as Hadoop abbreviates it: 1 K, 1.5 M.
func (sh *shell) size(n int64) string {
	if !sh.flags["h"] || n < 1024 {
		return strconv.FormatInt(n, 10)
	}
	power := 0
	for math.Round(float64(n)/float64(int64(1024)<<(10*power))*10) >= 10240 {
		power++
	}
	unit := int64(1024) << (10 * power)
	if n%unit == 0 {
		return fmt.Sprintf("%d %c", n/unit, binaryPrefixes[power])
	}
	return fmt.Sprintf("%.1f %c", math.Round(float64(n)/float64(unit)*10)/10, binaryPrefixes[power])
}

// parseSize reads 134217728 or 128m.
func parseSize(text string) (int64, error) {
	digits, shift := text, 0
	if last := len(text) - 1; last > 0 {
		if power := strings.Index(binaryPrefixes, strings.ToUpper(text[last:])); power >= 0 {
			digits, shift = text[:last], 10*(power+1)
		}
	}
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil && n > 0 && n <= math.MaxInt64>>shift {
		return n << shift, nil
	}
	return 0, fmt.Errorf("%q is not a size: write bytes, or a number and k, m or g", text)
}

// printTable sets columns two spaces apart: the first to the left, the others as asked.
func (sh *shell) printTable(rows [][]string, toTheRight bool) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			switch {
			case i > 0 && toTheRight:
				cell = fmt.Sprintf("%*s", widths[i], cell)
			case i < len(row)-1:
				cell = fmt.Sprintf("%-*s", widths[i], cell)
			}
			cells[i] = cell
		}
		sh.printf("%s\n", strings.Join(cells, "  "))
	}
}
